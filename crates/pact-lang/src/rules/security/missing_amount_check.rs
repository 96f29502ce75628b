use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "MISSING_AMOUNT_CHECK",
    title: "Amount that may be negative",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Low when the path also enforces a fixed guard, or calls code that is out of \
        sight.",
    ),
    description: "A parameter is added to or taken from a stored number, and nothing on the path \
        bounds it from below, so a negative amount turns a debit into a credit. `@model` \
        does not count: Pact 5 never checks it.",
    fix: "Add `(enforce (> amount 0.0) \"...\")`.",
    bad: r#"(defun spend (id amount:decimal)
  (with-capability (OWNER id)
    (with-read accounts id {"balance" := balance}
      (update accounts id {"balance": (- balance amount)}))))"#,
    good: r#"(defun spend (id amount:decimal)
  (enforce (> amount 0.0) "not positive")
  (with-capability (OWNER id)
    (with-read accounts id {"balance" := balance}
      (update accounts id {"balance": (- balance amount)}))))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unbounded = |action: &Action| action.amounts.without(action.checks.bounded);
    for found in exposed(scan.unit, |it| {
        unbounded(it) != Flow::NONE && !it.checks.is_private()
    }) {
        let checks = &found.action.checks;
        let is_admin = checks.fixed_guard || checks.delegated;
        let amount = found.parameter(unbounded(found.action));
        found
            .report(
                scan,
                format_args!(
                    "changes {} by `{amount}`, which may be negative",
                    found.table()
                ),
            )
            .severity_if(is_admin, Severity::Low);
    }
}
