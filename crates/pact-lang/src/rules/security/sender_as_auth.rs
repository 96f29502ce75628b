use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "SENDER_AS_AUTH",
    title: "Gas payer taken for the caller",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "The only check before a write is on the `sender` of `(chain-data)`. That is who \
        pays the gas, not who approved this call: a gas station, or a signature scoped \
        to gas alone, passes.",
    fix: "Enforce the account's guard in a capability.",
    bad: r#"(defun close (id)
  (enforce (= id (at "sender" (chain-data))) "not yours")
  (update accounts id {"balance": 0.0}))"#,
    good: r#"(defun close (id)
  (with-capability (OWNER id) (update accounts id {"balance": 0.0})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for found in exposed(scan.unit, |it| it.is_write() && trusts_sender(&it.checks)) {
        found.report(
            scan,
            format_args!(
                "checks only who pays the gas before it writes to {}",
                found.table()
            ),
        );
    }
}

fn trusts_sender(checks: &Checks) -> bool {
    checks.admits_anyone() && !checks.paid && (checks.enforced & checks.tied).has(Flow::SENDER)
}
