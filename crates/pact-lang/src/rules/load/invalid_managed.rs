use crate::rules::prelude::*;
use crate::syntax::CapabilityMeta;

pub const RULE: Rule = Rule {
    id: "INVALID_MANAGED",
    title: "`@managed` with a wrong name",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "`@managed` names a parameter of the capability and then a function. Pact does \
        not load the module otherwise.",
    fix: "Write `@managed parameter manager-function`.",
    bad: r#"(defcap SPEND (amount) @managed amt draw true)
(defun draw (left used) (enforce (<= used left) "spent") (- left used))"#,
    good: r#"(defcap SPEND (amount) @managed amount draw true)
(defun draw (left used) (enforce (<= used left) "spent") (- left used))"#,
    check,
};

fn check(scan: &mut Scan) {
    for cap in scan.unit.members() {
        let Some(CapabilityMeta::Managed { param, manager }) = cap.meta() else {
            continue;
        };
        let is_function = match cap.module().filter(|module| module.syntax().is_interface()) {
            Some(interface) => interface
                .member(manager.member())
                .map_or(interface.defines(manager.member()), Member::is_function),
            None => cap
                .manager()
                .map_or(cap.partner() == Some(Target::Unseen), Member::is_function),
        };
        if cap.params().iter().all(|it| it.name.text != param.text) {
            report!(
                scan,
                param.span,
                "`{}` is not a parameter of `{}`",
                param.text,
                cap.name()
            );
        } else if !is_function {
            report!(scan, param.span, "the manager `{manager}` is not a `defun`");
        }
    }
}
