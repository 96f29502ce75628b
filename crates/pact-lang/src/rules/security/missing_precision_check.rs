use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "MISSING_PRECISION_CHECK",
    title: "Amount of any precision",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "A decimal parameter changes a `balance` with no check of its decimal places. \
        Callers can leave dust that no transfer can move.",
    fix: "Call `enforce-unit`, or compare the amount with `(floor amount precision)`.",
    bad: r#"(defun add (id amount:decimal)
  (with-read accounts id {"balance" := balance}
    (update accounts id {"balance": (+ balance amount)})))"#,
    good: r#"(defun add (id amount:decimal)
  (enforce (= amount (floor amount 12)) "too many places")
  (with-read accounts id {"balance" := balance}
    (update accounts id {"balance": (+ balance amount)})))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unchecked = |action: &Action| action.balance_amounts.without(action.checks.precise);
    for found in exposed(scan.unit, |it| {
        unchecked(it) != Flow::NONE && !it.checks.is_private()
    }) {
        let amount = found.parameter(unchecked(found.action));
        found.report(
            scan,
            format_args!("changes a balance by `{amount}` without checking its decimal places"),
        );
    }
}
