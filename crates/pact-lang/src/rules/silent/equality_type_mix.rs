use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "EQUALITY_TYPE_MIX",
    title: "Equality of different types",
    category: Category::Silent,
    severity: Severity::High,
    severity_note: None,
    description: "Values of different types are never equal, not even `0` and `0.0`. Such an `=` \
        is always false, and such a `!=` always passes.",
    fix: "Compare values of one type: write `0.0` for a decimal.",
    bad: r#"(defun check-amount (amount:decimal) (enforce (!= amount 0) "nothing to send"))"#,
    good: r#"(defun check-amount (amount:decimal) (enforce (!= amount 0.0) "nothing to send"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::Equal, Native::NotEqual]) {
        if let Some((left, right)) = call.operand_types().filter(|(left, right)| left != right) {
            report!(
                scan,
                call.span(),
                "{left} never equals {right}, so this is always {}",
                call.is(Native::NotEqual)
            );
        }
    }
}
