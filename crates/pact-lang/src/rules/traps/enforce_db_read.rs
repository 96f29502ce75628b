use crate::rules::prelude::*;
use crate::rules::read_only::{self, Place};

pub const RULE: Rule = Rule {
    id: "ENFORCE_DB_READ",
    title: "Row read inside `enforce`",
    category: Category::Trap,
    severity: Severity::Info,
    severity_note: Some("Critical before Pact 5.3."),
    description: "Before Pact 5.3, neither the condition of `enforce` nor a user guard could read \
        a table. From 5.3 on they may read rows. Listing rows there still fails: see \
        READONLY_SCAN.",
    fix: "To run on Pact 5.2 or older, read the row into a `let` before the check.",
    bad: r#"(defun check-funded (id) (enforce (> (at "balance" (read accounts id)) 0.0) "empty"))"#,
    good: r#"(defun check-funded (id)
  (with-read accounts id {"balance" := balance}
    (enforce (> balance 0.0) "empty")))"#,
    check,
};

fn check(scan: &mut Scan) {
    let fails = scan.version < PactVersion::V5_3;
    for breach in read_only::breaches(scan.unit, &[Place::Enforce, Place::UserGuard], Effect::Read)
    {
        breach
            .report(scan, "which fails before Pact 5.3")
            .severity_if(fails, Severity::Critical);
    }
}
