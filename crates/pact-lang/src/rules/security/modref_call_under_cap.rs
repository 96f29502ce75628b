use crate::rules::exposure::exposed_in;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "MODREF_CALL_UNDER_CAP",
    title: "Module reference called under a capability",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some(
        "Medium when the reference is a stored one. Low from Pact 5.3 on when the \
        capability backs no guard.",
    ),
    description: "Code behind a module reference inherits the capabilities in scope. If one of \
        them backs a capability guard, that code can spend what the guard holds in any \
        other module. If one is required by internal functions, that code can call them, \
        though from Pact 5.3 on it cannot write to this module's tables.",
    fix: "Call the reference outside `with-capability`, or accept only references from a \
        list that you control.",
    bad: "(defcap VAULT () (compose-capability (ADMIN)))
(defun vault-guard () (create-capability-guard (VAULT)))
(defun notify (hook:module{listener}) (with-capability (VAULT) (hook::on-payout)))",
    good: "(defcap VAULT () (compose-capability (ADMIN)))
(defun vault-guard () (create-capability-guard (VAULT)))
(defun notify (hook:module{listener}) (hook::on-payout))",
    check,
};

fn check(scan: &mut Scan) {
    for module in scan.unit.modules() {
        let calls_under = |caps: Caps| {
            move |it: &Action| {
                it.kind == ActionKind::ModuleReferenceCall
                    && it.held.has(caps)
                    && it.subject != Flow::NONE
// A reference that is compared with a fixed or stored one is known.
&& !it.subject.has(it.checks.enforced & it.checks.tied & Flow::CALLER)
            }
        };
        for found in exposed_in(module, calls_under(module.guarding())) {
            let action = found.action;
            let is_chosen = action.subject.is_callers() && !action.checks.is_private();
            found
                .report(
                    scan,
                    format_args!(
                        "calls `{}` while a capability that backs a guard is in scope",
                        found.site().label()
                    ),
                )
                .severity_if(!is_chosen, Severity::Medium);
        }
        for found in exposed_in(
            module,
            calls_under(module.required().without(module.guarding())),
        ) {
            let severity = if scan.version < PactVersion::V5_3 {
                Severity::High
            } else {
                Severity::Low
            };
            found
                .report(
                    scan,
                    format_args!(
                        "calls `{}` while a capability that other functions require is in scope",
                        found.site().label()
                    ),
                )
                .severity(severity);
        }
    }
}
