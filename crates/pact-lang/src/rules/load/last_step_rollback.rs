use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "LAST_STEP_ROLLBACK",
    title: "Rollback on the last step",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "Nothing follows the last step of a defpact, so it cannot be rolled back. Pact \
        does not load the module.",
    fix: "Make it a plain `step`.",
    bad: r#"(defpact order () (step "placed") (step-with-rollback "sent" "recalled"))"#,
    good: r#"(defpact order () (step-with-rollback "placed" "withdrawn") (step "sent"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for pact in scan.unit.members() {
        if let Some(last) = pact.steps().last().filter(|step| step.rollback.is_some()) {
            report!(
                scan,
                last.span,
                "the last step of `{}` has a rollback",
                pact.name()
            );
        }
    }
}
