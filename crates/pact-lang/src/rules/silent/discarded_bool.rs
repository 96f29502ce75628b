use crate::rules::prelude::*;
use Native::{And, Contains, Equal, Not, NotEqual, Or, ValidatePrincipal};
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "DISCARDED_BOOL",
    title: "Test whose result is ignored",
    category: Category::Silent,
    severity: Severity::High,
    severity_note: Some("Critical in a capability or a user guard."),
    description: "A comparison or another test is a statement, or the result of a capability or of \
        a user guard. Only an error denies: `false` is ignored, and the capability or \
        guard is granted.",
    fix: "Wrap it in `(enforce ... \"why\")`.",
    bad: "(defcap SMALL (amount) (< amount 100.0))",
    good: r#"(defcap SMALL (amount) (enforce (< amount 100.0) "too large"))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let guards = unit
        .calls(&[Native::CreateUserGuard])
        .filter_map(|call| call.child(0)?.member());
    let guards: HashSet<_> = guards.map(Member::key).collect();
    for member in unit.members() {
        let decides = member.is_capability() || guards.contains(&member.key());
        for node in member
            .nodes()
            .filter(|it| it.usage() == Usage::Statement || (decides && it.usage() == Usage::Result))
        {
            let is_false = node.as_bool() == Some(false)
                && (node.usage() == Usage::Result || !is_branch(node));
            if (is_false || is_test(node)) && !member.always_fails() {
                let outcome = if decides {
                    "and `false` does not deny"
                } else {
                    "so it checks nothing"
                };
                report!(
                    scan,
                    node.span(),
                    "the result of this test is ignored, {outcome}"
                )
                .severity_if(decides, Severity::Critical);
            }
        }
    }
}

/// `(if ok (act) false)` needs some value for its other branch.
fn is_branch(node: Node) -> bool {
    node.parent().is_some_and(|it| {
        it.op() == Op::Clause || it.is_any(&[Native::If, Native::Cond, Native::Try])
    })
}

fn is_test(node: Node) -> bool {
    match node
        .callee()
        .filter(|it| it.is_function() && node.is_call())
    {
        Some(callee) => {
            !acts(node)
                && node.ty() == Some(Ty::Bool)
                && callee
                    .result()
                    .is_some_and(|it| is_native_test(it.outcome()))
        }
        None => is_native_test(node),
    }
}

fn is_native_test(node: Node) -> bool {
    let is_complete = node.ty() == Some(Ty::Bool);
    // `(or done (act))` is a way to write `if`.
    is_complete
        && (node.is_any(Native::ORDERINGS)
            || node.is_any(&[Equal, NotEqual, Contains, ValidatePrincipal])
            || (node.is_any(&[And, Or, Not]) && !acts(node)))
}

fn acts(node: Node) -> bool {
    node.effects().has(
        Effects::REFUSALS
            | Effects::OPAQUE
            | Effect::Write
            | Effect::Emit
            | Effect::Compose
            | Effect::Install,
    )
}
