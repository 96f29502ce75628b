use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "ORDERING_TYPE_MIX",
    title: "Ordering of different types",
    category: Category::Runtime,
    severity: Severity::High,
    severity_note: None,
    description: "Arithmetic mixes integers and decimals, but `<`, `<=`, `>` and `>=` fail on \
        them. `round`, `floor` and `ceiling` fail on an integer.",
    fix: "Write the literal as `0.0`, or convert the integer with `dec`.",
    bad: "(defun is-positive (amount:decimal) (> amount 0))",
    good: "(defun is-positive (amount:decimal) (> amount 0.0))",
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(Native::ORDERINGS) {
        if let Some((left, right)) = call.operand_types().filter(|(left, right)| left != right) {
            report!(
                scan,
                call.span(),
                "`{}` cannot compare {left} with {right}",
                call.label()
            );
        }
    }
    for call in scan.unit.calls(Native::ROUNDINGS) {
        if call.child(0).and_then(Node::ty) == Some(Ty::Integer) {
            report!(
                scan,
                call.span(),
                "`{}` takes a decimal, and gets an integer",
                call.label()
            );
        }
    }
}
