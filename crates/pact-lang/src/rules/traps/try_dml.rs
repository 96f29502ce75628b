use crate::rules::prelude::*;
use crate::rules::read_only::{self, Place};

pub const RULE: Rule = Rule {
    id: "TRY_DML",
    title: "Table write inside `try`",
    category: Category::Trap,
    severity: Severity::Critical,
    severity_note: None,
    description: "The second argument of `try` runs read-only, in every function that it calls \
        too. A write there fails the transaction, and `try` does not catch that. The \
        first argument, the fallback, may write.",
    fix: "Move the write out of `try`. To test for a row first, use `with-default-read`.",
    bad: r#"(defun clear (id) (try "no account" (update accounts id {"balance": 0.0})))"#,
    good: r#"(defun clear (id)
  (if (try false (do (read accounts id) true))
    (update accounts id {"balance": 0.0})
    "no account"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for breach in read_only::breaches(scan.unit, &[Place::Try], Effect::Write) {
        breach.report(scan, "which is read-only");
    }
}
