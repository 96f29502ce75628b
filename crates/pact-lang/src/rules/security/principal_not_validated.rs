use crate::rules::exposure::exposed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "PRINCIPAL_NOT_VALIDATED",
    title: "Account name not tied to its guard",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "An account is created from a name and a guard that the caller chooses, with no \
        `validate-principal`. Anyone can register another person's `k:` name under their \
        own guard, and receive what is sent to it.",
    fix: "Enforce `(validate-principal guard name)`, at least for names that are \
        principals.",
    bad: r#"(defun open (id guard) (insert accounts id {"balance": 0.0, "guard": guard}))"#,
    good: r#"(defun open (id guard)
  (enforce (validate-principal guard id) "not the name of this guard")
  (insert accounts id {"balance": 0.0, "guard": guard}))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let opens_account = |action: &Action| {
        let (write, checks) = (unit.node(action.site), &action.checks);
        action.guard.is_callers()
            && action.subject.is_callers()
            && !action.subject.has(action.guard | checks.principal)
            // Older tokens compare the text of the guard with the name.
&& !action.guard.has(checks.distinct)
 && !checks.is_private()
            && !write.is(Native::Update)
            && write
                .table()
                .and_then(Member::schema)
                .is_some_and(|it| it.field("balance").is_some())
    };
    for found in exposed(unit, opens_account) {
        found.report(
            scan,
            format_args!(
                "creates an account in {} without checking its name against its guard",
                found.table()
            ),
        );
    }
}
