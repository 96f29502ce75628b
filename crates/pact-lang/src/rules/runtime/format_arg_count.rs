use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "FORMAT_ARG_COUNT",
    title: "`format` with the wrong values",
    category: Category::Runtime,
    severity: Severity::High,
    severity_note: Some("Low for surplus items."),
    description: "`format` fails when its template has more `{}` than the list has items, or when \
        it gets something other than a list. Surplus items are dropped without a word.",
    fix: "Pass a list with one item for each `{}`.",
    bad: r#"(defun receipt (id amount) (format "{} paid {}" [amount]))"#,
    good: r#"(defun receipt (id amount) (format "{} paid {}" [id amount]))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::Format]) {
        let Some((template, values)) = call.operands() else {
            continue;
        };
        if let Some(ty) = values.ty().filter(|&ty| ty != Ty::List) {
            report!(
                scan,
                call.span(),
                "`format` takes a list of values, and gets {ty}"
            );
        } else if let Some(template) = template.as_string().filter(|_| values.op() == Op::List) {
            let (holes, items) = (template.matches("{}").count(), values.children().len());
            if holes != items {
                report!(
                    scan,
                    call.span(),
                    "the template has {holes} `{{}}`, and the list has {items}"
                )
                .severity_if(holes < items, Severity::Low);
            }
        }
    }
}
