use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "GAS_STATION_UNBOUNDED",
    title: "Gas station that pays any price",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Medium when the price is bounded, but neither the code nor a guard is checked.",
    ),
    description: "`GAS_PAYER` does not bound the `gas-price` of `(chain-data)`, so a miner can \
        empty the station in one transaction. Its `price` parameter is only what the \
        signer claims.",
    fix: "Enforce limits on `gas-price` and `gas-limit` of `(chain-data)`, and on \
        `exec-code`.",
    bad: r#"(defcap GAS_PAYER (user limit price)
  (enforce (= 1 (length (read-msg "exec-code"))) "one call only"))"#,
    good: r#"(defcap GAS_PAYER (user limit price)
  (enforce (= 1 (length (read-msg "exec-code"))) "one call only")
  (enforce (<= (at "gas-price" (chain-data)) 0.00000001) "price too high"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for module in scan.unit.modules().filter(|it| !it.syntax().is_interface()) {
        let Some(cap) = module.member("GAS_PAYER").filter(|it| it.is_capability()) else {
            continue;
        };
        let checks = cap.checks();
        if cap.always_fails() || checks.restricts_caller() {
            continue;
        }
        // The bound may be part of the guard of the station's account.
        if !module
            .members()
            .flat_map(Member::nodes)
            .any(concerns_gas_price)
        {
            report!(scan, cap.span(), "`GAS_PAYER` accepts any gas price");
        } else if !checks
            .enforced
            .has(Flow::EXEC_CODE | Flow::MESSAGE | Flow::STATE)
        {
            report!(
                scan,
                cap.span(),
                "`GAS_PAYER` pays for any code, from anyone"
            )
            .severity(Severity::Medium);
        }
    }
}

fn concerns_gas_price(node: Node) -> bool {
    let is_named_so = |name: &str| name.contains("gas-price") || name.contains("gas-notional");
    node.flow().has(Flow::GAS_PRICE) || (node.is_call() && is_named_so(node.label().member()))
}
