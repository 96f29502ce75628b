use crate::rules::prelude::*;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "WEAK_MANAGER",
    title: "Manager that does not draw down the amount",
    category: Category::Security,
    severity: Severity::High,
    severity_note: None,
    description: "The manager of a `@managed` amount must refuse a request above what is left, and \
        return the rest. Otherwise one signature can be spent over and over. Returning \
        zero, for a single use, is fine.",
    fix: "Enforce that the request is at most what is left, and return the difference.",
    bad: "(defcap SPEND (amount:decimal) @managed amount draw (compose-capability (ADMIN)))
(defun draw (left:decimal used:decimal) (- left used))",
    good: r#"(defcap SPEND (amount:decimal) @managed amount draw (compose-capability (ADMIN)))
(defun draw (left:decimal used:decimal)
  (enforce (<= used left) "over the signed amount")
  (- left used))"#,
    check,
};

fn check(scan: &mut Scan) {
    let mut seen = HashSet::default();
    for manager in scan
        .unit
        .members()
        .filter_map(Member::manager)
        .filter(|it| seen.insert(it.key()))
    {
        let ([left, used], Some(result)) = (manager.params(), manager.result()) else {
            continue;
        };
        let is_amount = left.ty.as_ref().is_some_and(|ty| Ty::of(ty).is_number())
            || result.ty().is_some_and(Ty::is_number);
        if !is_amount
            || manager.unit.file != scan.unit.file
            || manager.always_fails()
            || manager.effects().has(Effects::OPAQUE)
        {
            continue;
        }
        let has_both = |flow: Flow| flow.has(Flow::parameter(0)) && flow.has(Flow::parameter(1));
        let (name, left, used) = (manager.name(), left.name.text, used.name.text);
        let result = result.outcome().value();
        if !has_both(manager.checks().enforced) {
            report!(
                scan,
                manager.span(),
                "`{name}` never checks `{used}` against `{left}`"
            );
        } else if !result.constant().is_zero() && (!has_both(result.flow()) || is_wrong_sum(result))
        {
            report!(
                scan,
                manager.span(),
                "`{name}` does not return `{left}` minus `{used}`"
            );
        }
    }
}

fn is_wrong_sum(result: Node) -> bool {
    let order = result
        .operands()
        .and_then(|(a, b)| a.parameter().zip(b.parameter()));
    order.is_some_and(|order| !result.is(Native::Subtract) || order != (0, 1))
        && result.native().is_some()
}
