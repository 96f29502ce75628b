use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "LET_SEQUENTIAL_SCOPE",
    title: "`let` binder sees an earlier one",
    category: Category::Migration,
    severity: Severity::Medium,
    severity_note: None,
    description: "Pact 5 runs `let` like `let*`. A binder that uses a name which an earlier binder \
        of the same `let` has rebound gets the new value, where Pact 4 gave it the outer \
        one.",
    fix: "Give the earlier binder another name, or write `let*` if the new value is meant.",
    bad: "(defun net (amount) (let ((amount (* amount 0.9)) (fee (* amount 0.1))) [amount fee]))",
    good: "(defun net (amount) (let ((rest (* amount 0.9)) (fee (* amount 0.1))) [rest fee]))",
    check,
};

fn check(scan: &mut Scan) {
    for node in scan.unit.group(Group::Variables) {
        if let Some(variable) = node.variable().filter(|it| it.rebinds())
            && let Origin::Let(value) = variable.origin()
            && let Some(form) = scan.unit.node(value).parent()
            && let ExprKind::Let {
                starred: false,
                binders,
                ..
            } = &form.expr().kind
            && binders
                .last()
                .is_some_and(|last| node.span().end <= last.value.span.end)
        {
            report!(
                scan,
                node.span(),
                "`{}` is the value bound just before in Pact 5, and was the outer one in Pact 4",
                node.label()
            );
        }
    }
}
