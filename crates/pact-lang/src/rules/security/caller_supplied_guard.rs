use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "CALLER_SUPPLIED_GUARD",
    title: "Guard that the caller chooses",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Critical in the governance. Lower in the cases listed under UNGUARDED_WRITE.",
    ),
    description: "The only guard before an overwrite, or in the governance, comes from a parameter \
        or from the data of the transaction, and nothing ties it to stored state or to a \
        principal. Callers pass one that they can satisfy.",
    fix: "Enforce a stored guard or a named keyset, or check the guard with \
        `validate-principal`.",
    bad: r#"(defun close (id guard)
  (enforce-guard guard)
  (update accounts id {"balance": 0.0}))"#,
    good: r#"(defun close (id)
  (with-capability (OWNER id) (update accounts id {"balance": 0.0})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for cap in scan.unit.modules().filter_map(|module| module.governance()) {
        if relies_on_caller(cap.checks()) && !cap.checks().enforced.has(Flow::STATE) {
            report!(scan, cap.span(), "`{}` enforces only a guard from the transaction's data, so anyone can upgrade the module", cap.name()).severity(Severity::Critical);
        }
    }
    // A row whose key is made from the guard belongs to whoever satisfies it.
    let is_open = |it: &Action| {
        it.kind == ActionKind::Overwrite
            && relies_on_caller(&it.checks)
            && !it.subject.has(it.checks.guards)
    };
    for found in exposed(scan.unit, is_open) {
        let severity = found.severity_of_open_write();
        found
            .report(
                scan,
                format_args!(
                    "checks only a guard that its caller chooses before it changes {}",
                    found.table()
                ),
            )
            .severity(severity);
    }
}

fn relies_on_caller(checks: &Checks) -> bool {
    checks.guards != Flow::NONE
        && !checks.restricts_caller()
        && !checks.guards.has(checks.tied | checks.principal)
}
