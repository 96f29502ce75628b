use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "XCHAIN_YIELD_ROLLBACK",
    title: "Cross-chain `yield` in a step with a rollback",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "A step that yields to another chain cannot have a rollback. The step fails when \
        it runs.",
    fix: "Make it a plain `step`.",
    bad: r#"(defpact send (chain)
  (step-with-rollback (yield {"ok": true} chain) "undone")
  (step (resume {"ok" := ok} ok)))"#,
    good: r#"(defpact send (chain)
  (step (yield {"ok": true} chain))
  (step (resume {"ok" := ok} ok)))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan
        .unit
        .calls(&[Native::Yield])
        .filter(|it| it.children().len() == 2)
    {
        let steps = call.owner().steps();
        let step = steps.get(steps.partition_point(|step| step.span.end <= call.span().start));
        if step.is_some_and(|step| step.rollback.is_some()) {
            report!(
                scan,
                call.span(),
                "a step with a rollback cannot yield to another chain"
            );
        }
    }
}
