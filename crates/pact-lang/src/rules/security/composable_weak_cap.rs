use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "COMPOSABLE_WEAK_CAP",
    title: "Private capability that other modules can compose",
    category: Category::Security,
    severity: Severity::High,
    severity_note: Some("Info from Pact 5.4.1 on."),
    description: "Up to Pact 5.4.0, a capability of any module can `compose-capability` one of \
        another. A capability that enforces no guard is therefore not private, and the \
        writes and accounts that it protects are open. Pact 5.4.1 is reported to close \
        this. There is one finding per module.",
    fix: "Have the capability enforce a guard, or require one that does.",
    bad: r#"(defcap INTERNAL () true)
(defun store (id amount)
  (require-capability (INTERNAL))
  (update accounts id {"balance": amount}))"#,
    good: r#"(defcap INTERNAL () (require-capability (ADMIN)))
(defun store (id amount)
  (require-capability (INTERNAL))
  (update accounts id {"balance": amount}))"#,
    check,
};

fn check(scan: &mut Scan) {
    for module in scan.unit.modules() {
        let mut weak = Caps::NONE;
        for cap in module.members().filter(|&it| is_weak(it)) {
            weak |= cap.cap().own();
        }
        let mut at_stake = module.guarding();
        for action in module
            .members()
            .filter(|it| it.is_function())
            .flat_map(Member::actions)
        {
            let checks = &action.checks;
            if action.is_write()
                && !checks.trusted_guard
                && !checks.delegated
                && checks.required.without(weak) == Caps::NONE
            {
                at_stake |= checks.required;
            }
        }
        let open = module
            .members()
            .filter(|it| it.cap().has(weak) && it.cap().has(at_stake));
        if let Some(first) = open.clone().next() {
            let is_closed = scan.version > PactVersion::V5_4;
            report!(
                scan,
                first.span(),
                "up to Pact 5.4.0, any module can compose {} and so pass for this one",
                Names(open.map(Member::name))
            )
            .severity_if(is_closed, Severity::Info);
        }
    }
}

fn is_weak(member: Member) -> bool {
    let checks = member.checks();
    member.is_capability()
        && !member.always_fails()
        && checks.admits_anyone()
        && !checks
            .enforced
            .has(Flow::STATE | Flow::PACT_ID | Flow::SENDER)
}
