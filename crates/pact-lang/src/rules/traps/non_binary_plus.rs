use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "NON_BINARY_PLUS",
    title: "`+` with more than two arguments",
    category: Category::Trap,
    severity: Severity::Critical,
    severity_note: None,
    description: "`+` takes exactly two arguments. The module still loads, and the call fails each \
        time it runs.",
    fix: "Nest the additions, or use `(fold (+) 0 [...])` for numbers and `(concat [...])` \
        for strings.",
    bad: "(defun total (price fee tip) (+ price fee tip))",
    good: "(defun total (price fee tip) (+ price (+ fee tip)))",
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::Add]) {
        let count = call.argument_count();
        if count > 2 {
            report!(
                scan,
                call.span(),
                "`+` takes two arguments, and gets {count}"
            );
        }
    }
}
