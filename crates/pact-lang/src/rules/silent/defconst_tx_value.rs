use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "DEFCONST_TX_VALUE",
    title: "Constant frozen at deployment",
    category: Category::Silent,
    severity: Severity::Medium,
    severity_note: None,
    description: "A constant is computed once, when the module is deployed or upgraded. One made \
        from the block time, height or hash, or from `tx-hash`, keeps the value of that \
        moment.",
    fix: "Make it a function, or write the intended value as a literal.",
    bad: r#"(defconst NOW (at "block-time" (chain-data)))"#,
    good: r#"(defun now () (at "block-time" (chain-data)))"#,
    check,
};

fn check(scan: &mut Scan) {
    for constant in scan
        .unit
        .members()
        .filter(|it| it.is_constant() && it.module().is_some())
    {
        if constant
            .result()
            .is_some_and(|value| value.flow().has(Flow::BLOCK | Flow::TX_HASH))
        {
            report!(
                scan,
                constant.span(),
                "`{}` keeps the value that it had in the deploying transaction",
                constant.name()
            );
        }
    }
}
