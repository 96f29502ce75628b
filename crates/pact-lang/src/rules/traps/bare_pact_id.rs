use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "BARE_PACT_ID",
    title: "`pact-id` as the only check",
    category: Category::Trap,
    severity: Severity::High,
    severity_note: None,
    description: "A comparison of `(pact-id)` is all that protects a write. Every defpact of every \
        module has a pact id, so anyone can pass the check from a defpact of their own. \
        Comparing it with `(tx-hash)`, which only rules out nesting, is not reported.",
    fix: "Acquire a capability in the step, and `require-capability` it here.",
    bad: r#"(defun release (id)
  (enforce (!= "" (pact-id)) "only in an escrow")
  (update accounts id {"balance": 0.0}))"#,
    good: r#"(defun release (id)
  (require-capability (OWNER id))
  (update accounts id {"balance": 0.0}))"#,
    check,
};

fn check(scan: &mut Scan) {
    let mut reported = None;
    for enforce in scan.unit.calls(&[Native::Enforce]) {
        let function = enforce.owner();
        if function.is_function()
            && enforce.child(0).is_some_and(compares_pact_id)
            && reported.replace(function) != Some(function)
            && function
                .actions()
                .iter()
                .any(|it| it.is_write() && it.checks.admits_anyone())
        {
            report!(
                scan,
                enforce.span(),
                "only the pact id protects the write in `{}`, and any defpact has one",
                function.name()
            );
        }
    }
}

fn compares_pact_id(condition: Node) -> bool {
    let condition = condition.value();
    condition.is_any(&[Native::Equal, Native::NotEqual])
        && condition
            .children()
            .any(|side| side.value().is(Native::PactId))
        && !condition.flow().has(Flow::TX_HASH)
}
