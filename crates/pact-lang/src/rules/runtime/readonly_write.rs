use crate::rules::prelude::*;
use crate::rules::read_only::{self, Place};

pub const RULE: Rule = Rule {
    id: "READONLY_WRITE",
    title: "Table write in read-only code",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "The condition of `enforce`, the branches of `enforce-one`, `pure` and user \
        guards run read-only, so a write there fails. The REPL lets the `enforce-one` \
        case through, so only a node shows it.",
    fix: "Do the write before the check, and test its result.",
    bad: r#"(defun reset (id) (enforce (= "Write succeeded" (update accounts id {"balance": 0.0})) "failed"))"#,
    good: r#"(defun reset (id) (update accounts id {"balance": 0.0}))"#,
    check,
};

fn check(scan: &mut Scan) {
    let places = [
        Place::Enforce,
        Place::EnforceOne,
        Place::Pure,
        Place::UserGuard,
    ];
    for breach in read_only::breaches(scan.unit, &places, Effect::Write) {
        breach.report(scan, "which is read-only");
    }
}
