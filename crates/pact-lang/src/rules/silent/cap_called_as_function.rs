use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "CAP_CALLED_AS_FUNCTION",
    title: "Capability called like a function",
    category: Category::Silent,
    severity: Severity::Critical,
    severity_note: Some("Medium when the capability checks nothing, as with a lost event."),
    description: "Calling a capability only builds a token. Its body does not run, nothing is \
        checked, and no event is emitted.",
    fix: "Use `with-capability` or `require-capability`, `compose-capability` inside a \
        `defcap`, or `emit-event` for an event.",
    bad: r#"(defun close (id) (OWNER id) (update accounts id {"balance": 0.0}))"#,
    good: r#"(defun close (id) (with-capability (OWNER id) (update accounts id {"balance": 0.0})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.group(Group::Members).filter(|it| it.is_call()) {
        let is_dropped = call.usage() == Usage::Statement
            || (call.usage() == Usage::Result && call.owner().is_capability());
        if let Some(cap) = call.member().filter(|it| is_dropped && it.is_capability())
            && cap.params().len() == call.children().len()
        {
            let checks = cap.effects().has(Effects::REFUSALS | Effects::OPAQUE);
            report!(
                scan,
                call.span(),
                "this only builds a token: `{}` is not acquired and its body does not run",
                call.label()
            )
            .severity_if(!checks, Severity::Medium);
        }
    }
}
