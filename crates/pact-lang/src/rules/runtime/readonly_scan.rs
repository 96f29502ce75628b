use crate::rules::prelude::*;
use crate::rules::read_only::{self, Place};

pub const RULE: Rule = Rule {
    id: "READONLY_SCAN",
    title: "Table scan in read-only code",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "Read-only code may read a row but not list rows: `keys`, `select` and `fold-db` \
        fail in the condition of `enforce`, a branch of `enforce-one`, the body of \
        `try`, `pure` and user guards. The REPL lets the `enforce-one` case through.",
    fix: "Run the scan first, and bind its result with `let`.",
    bad: r#"(defun check-known (id) (enforce (contains id (keys accounts)) "unknown"))"#,
    good: r#"(defun check-known (id)
  (let ((ids (keys accounts))) (enforce (contains id ids) "unknown")))"#,
    check,
};

fn check(scan: &mut Scan) {
    let places = [
        Place::Enforce,
        Place::EnforceOne,
        Place::Try,
        Place::Pure,
        Place::UserGuard,
    ];
    for breach in read_only::breaches(scan.unit, &places, Effect::Scan) {
        breach.report(scan, "which cannot list rows");
    }
}
