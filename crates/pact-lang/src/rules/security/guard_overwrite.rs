use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "GUARD_OVERWRITE",
    title: "Guard that anyone can replace",
    category: Category::Security,
    severity: Severity::Critical,
    severity_note: None,
    description: "`write` or `update` stores the caller's guard under the caller's key, without \
        enforcing or comparing the guard that is there. Anyone can take over an existing \
        row.",
    fix: "Use `insert` for a new row. To rotate a guard, enforce the stored one first.",
    bad: r#"(defun rotate (id guard) (update accounts id {"guard": guard}))"#,
    good: r#"(defun rotate (id guard)
  (with-capability (OWNER id) (update accounts id {"guard": guard})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for found in exposed(scan.unit, takes_over) {
        found.report(
            scan,
            format_args!(
                "lets anyone replace the guard of a row of {}",
                found.table()
            ),
        );
    }
}

fn takes_over(action: &Action) -> bool {
    let checks = &action.checks;
    action.kind == ActionKind::Overwrite
        && action.guard.is_callers() && action.subject.is_callers() && !action.subject.has(action.guard | Flow::BLOCK | Flow::TX_HASH | Flow::PACT_ID)
        && !checks.restricts_caller()
        && !action.guard.has(checks.tied | checks.principal)
        // A test of stored state may be one that the row is new.
        && !checks.enforced.has(Flow::STATE | Flow::SENDER)
}
