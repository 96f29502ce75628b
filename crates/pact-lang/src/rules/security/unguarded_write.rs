use crate::rules::exposure::{exposed, is_open_write};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "UNGUARDED_WRITE",
    title: "Write that anyone can make",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Medium when the caller does not choose what is written. Low for an `insert`, or \
        when the caller pays with a transfer.",
    ),
    description: "Every `defun` is public. This one writes to a table on a path that enforces no \
        guard and requires no capability.",
    fix: "Acquire a capability that enforces a guard, or `require-capability` one if the \
        function is internal.",
    bad: r#"(defun set-balance (id amount) (update accounts id {"balance": amount}))"#,
    good: r#"(defun set-balance (id amount)
  (with-capability (ADMIN) (update accounts id {"balance": amount})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for kind in [ActionKind::Overwrite, ActionKind::Insert] {
        for found in exposed(scan.unit, |it| {
            it.kind == kind && is_open_write(it) && it.held == Caps::NONE
        }) {
            let severity = found.severity_of_open_write();
            found
                .report(scan, format_args!("lets anyone write to {}", found.table()))
                .severity(severity);
        }
    }
}
