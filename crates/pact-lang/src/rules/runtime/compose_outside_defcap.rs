use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "COMPOSE_OUTSIDE_DEFCAP",
    title: "`compose-capability` outside a capability",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "`compose-capability` and `enforce-verifier` work only in the body of a `defcap` \
        itself. They fail in a function, even in one that a `defcap` calls.",
    fix: "Use `with-capability` or `require-capability` in a function, or move the call \
        into a `defcap`.",
    bad: r#"(defun pause () (compose-capability (ADMIN)) "paused")"#,
    good: r#"(defun pause () (with-capability (ADMIN) "paused"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan
        .unit
        .calls(&[Native::ComposeCapability, Native::EnforceVerifier])
    {
        if !call.owner().is_capability() {
            report!(
                scan,
                call.span(),
                "`{}` fails outside the body of a `defcap`",
                call.label()
            );
        }
    }
}
