use crate::rules::prelude::*;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "DEPRECATED_GUARD",
    title: "Module guard or pact guard",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: Some("High when the module calls a module reference."),
    description: "`create-module-guard` and `create-pact-guard` are deprecated. A module guard \
        passes whenever its module is anywhere on the call stack, so code behind a \
        module reference passes it too.",
    fix: "Use `create-capability-guard` or `create-capability-pact-guard`, with a \
        capability that enforces a guard.",
    bad: r#"(defun vault-guard () (create-module-guard "vault"))"#,
    good: "(defun vault-guard () (create-capability-guard (ADMIN)))",
    check,
};

fn check(scan: &mut Scan) {
    let module_of = |node: Node| node.owner().module().map(|module| module.id);
    let with_references: HashSet<_> = scan.unit.group(Group::Dynamic).map(module_of).collect();
    for call in scan
        .unit
        .calls(&[Native::CreateModuleGuard, Native::CreatePactGuard])
    {
        if with_references.contains(&module_of(call)) {
            report!(
                scan,
                call.span(),
                "`{}` is deprecated, and the module references that this module calls can pass it",
                call.label()
            )
            .severity(Severity::High);
        } else {
            report!(scan, call.span(), "`{}` is deprecated", call.label());
        }
    }
}
