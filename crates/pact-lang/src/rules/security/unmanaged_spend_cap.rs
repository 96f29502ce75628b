use crate::rules::prelude::*;
use crate::syntax::Param;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "UNMANAGED_SPEND_CAP",
    title: "Signed amount that is not managed",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "A capability enforces a guard and names an amount, but is not `@managed`. A \
        signature for that amount then covers any number of uses in the transaction.",
    fix: "Add `@managed amount manager`, or acquire it under a managed capability.",
    bad: "(defcap SPEND (id amount:decimal) (compose-capability (OWNER id)))
(defun spend (id amount:decimal) (with-capability (SPEND id amount) amount))",
    good: "(defcap SPEND (id amount:decimal) @managed (compose-capability (OWNER id)))
(defun spend (id amount:decimal) (with-capability (SPEND id amount) amount))",
    check,
};

fn check(scan: &mut Scan) {
    let mut seen = HashSet::default();
    for call in scan.unit.calls(&[Native::WithCapability]) {
        let is_managed = |node: Node| {
            node.is(Native::WithCapability) && node.capability().is_none_or(Member::is_managed)
        };
        if let Some(cap) = call
            .capability()
            .filter(|it| !it.is_managed() && it.is_beside(call.owner()))
            && cap.checks().trusted_guard
// An event that only an administrator can emit spends nothing.
&& !(cap.meta().is_some() && cap.checks().fixed_guard)
            && !cap.checks().is_private()
            && call.owner().is_function()
            && !call.owner().checks().is_private()
            && !call.ancestors().any(is_managed)
            && seen.insert(cap.id)
            && let Some(amount) = cap.params().iter().find(|it| is_amount(it))
            && !cap.trails().any(|it| {
                it.effect() == Effect::Compose
                    && it.site.capability().is_none_or(Member::is_managed)
            })
        {
            report!(
                scan,
                cap.span(),
                "one signature for `{}` covers `{}` any number of times",
                cap.name(),
                amount.name.text
            );
        }
    }
}

fn is_amount(param: &Param) -> bool {
    let name = param.name.text;
    param.ty.as_ref().is_some_and(|ty| Ty::of(ty).is_number())
        && (matches!(name, "n" | "amt" | "qty" | "quantity") || name.contains("amount"))
}
