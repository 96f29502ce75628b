use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "STEP_ENTITY",
    title: "Step with one expression too many",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact reads the first of two expressions in `step`, or of three in \
        `step-with-rollback`, as the entity of a private pact. Pact 5 has none, and does \
        not load the module.",
    fix: "Wrap the expressions in `(do ...)`, or drop the entity.",
    bad: r#"(defpact settle (id) (step (read accounts id) "settled"))"#,
    good: r#"(defpact settle (id) (step (do (read accounts id) "settled")))"#,
    check,
};

fn check(scan: &mut Scan) {
    let steps = scan.unit.members().flat_map(Member::steps);
    for entity in steps.filter_map(|step| step.entity.as_ref()) {
        report!(
            scan,
            entity.span,
            "Pact takes this for the entity of the step, and refuses it"
        );
    }
}
