use crate::rules::exposure::{exposed, open_writes};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "WEAK_CAP_PUBLIC",
    title: "Capability that anyone can acquire",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some("Lower in the cases listed under UNGUARDED_WRITE."),
    description: "A public function acquires a capability that enforces no guard, and nothing else \
        on the path asks who is calling. The write or the funds behind the capability \
        are open to all.",
    fix: "Enforce a guard in the capability, or acquire it only under one that does.",
    bad: r#"(defcap MINT () true)
(defun mint (id amount)
  (with-capability (MINT) (update accounts id {"balance": amount})))"#,
    good: r#"(defcap MINT () (compose-capability (ADMIN)))
(defun mint (id amount)
  (with-capability (MINT) (update accounts id {"balance": amount})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for found in open_writes(scan.unit).filter(|it| it.action.held != Caps::NONE) {
        let severity = found.severity_of_open_write();
        found
            .report(
                scan,
                format_args!(
                    "writes to {} under a capability that enforces no guard",
                    found.table()
                ),
            )
            .severity(severity);
    }
    for found in exposed(scan.unit, is_open_payout) {
        if found
            .function
            .module()
            .is_some_and(|module| module.guarding().has(found.action.held))
        {
            found.report(scan, format_args!("lets anyone choose the receiver and amount of a transfer from the module's account"));
        }
    }
}

fn is_open_payout(action: &Action) -> bool {
    action.kind == ActionKind::Transfer
        && action.held != Caps::NONE
        && action.checks.admits_anyone()
        && !action.checks.paid
        && action.subject.is_callers()
        && action.value.is_callers()
}
