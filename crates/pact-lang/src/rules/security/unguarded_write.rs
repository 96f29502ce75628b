use crate::rules::exposure::open_writes;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "UNGUARDED_WRITE",
    title: "Write that anyone can make",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Medium when the caller chooses at most the key. Low for an `insert`, for the gas \
        payer's own row, and when the path transfers tokens or can run only once.",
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
    for found in open_writes(scan.unit).filter(|it| it.action.held == Caps::NONE) {
        let severity = found.severity_of_open_write();
        found
            .report(scan, format_args!("lets anyone write to {}", found.table()))
            .severity(severity);
    }
}
