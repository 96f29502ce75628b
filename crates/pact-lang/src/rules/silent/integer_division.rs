use crate::rules::prelude::*;
use Native::{Add, Divide, Multiply, Subtract};

pub const RULE: Rule = Rule {
    id: "INTEGER_DIVISION",
    title: "Integer division inside decimal arithmetic",
    category: Category::Silent,
    severity: Severity::Medium,
    severity_note: None,
    description: "Dividing two integers rounds down, and only then does the result meet the \
        decimal: `(/ 3 100)` is 0.",
    fix: "Make one operand a decimal, with `3.0` or `dec`.",
    bad: "(defun fee (price:decimal) (* price (/ 25 1000)))",
    good: "(defun fee (price:decimal) (* price (/ 25.0 1000.0)))",
    check,
};

fn check(scan: &mut Scan) {
    let sums = scan
        .unit
        .calls(&[Multiply, Divide, Add, Subtract])
        .filter(|it| it.ty() == Some(Ty::Decimal))
        // Adding `0.0` is the old way to convert a quotient that is meant to be whole.
        .filter(|it| !it.children().any(Node::is_zero));
    for operand in sums
        .chain(scan.unit.calls(&[Native::Dec]))
        .flat_map(Node::children)
    {
        let division = operand.constant();
        if division.is(Divide)
            && division.ty() == Some(Ty::Integer)
            && division.unit.file == scan.unit.file
        {
            report!(
                scan,
                division.span(),
                "this quotient is rounded down before it is used as a decimal"
            );
        }
    }
}
