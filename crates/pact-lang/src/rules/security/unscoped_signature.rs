use crate::model::{MemberId, Unit};
use crate::rules::prelude::*;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "UNSCOPED_SIGNATURE",
    title: "Guard enforced outside any capability",
    category: Category::Security,
    severity: Severity::Low,
    severity_note: None,
    description: "With no capability in scope, only a signature without a capability list \
        satisfies a keyset. Such a signature approves everything else in the transaction \
        too.",
    fix: "Move the check into a capability, so that signers can scope to it.",
    bad: r#"(defun pause () (enforce-keyset "admin") "paused")"#,
    good: r#"(defun pause () (with-capability (ADMIN) "paused"))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let mut scoped = None;
    for call in unit.calls(&[Native::EnforceGuard, Native::EnforceKeyset]) {
        let function = call.owner();
        if function.module().is_some()
            && (function.is_function() || function.is_pact())
            && !function.checks().is_private()
            && !is_under_capability(call)
            && call
                .child(0)
                .is_some_and(|guard| !guard.flow().has(Flow::UNKNOWN))
            && !scoped
                .get_or_insert_with(|| run_under_capabilities(unit))
                .contains(&function.id)
        {
            report!(
                scan,
                call.span(),
                "only an unscoped signature satisfies this check in `{}`",
                function.name()
            );
        }
    }
}

fn is_under_capability(node: Node) -> bool {
    node.ancestors().any(|it| it.is(Native::WithCapability))
}

/// The functions that a capability, the body of `with-capability` or a user guard leads to.
fn run_under_capabilities(unit: &Unit) -> HashSet<MemberId> {
    let uses = unit
        .group(Group::Members)
        .filter(|it| it.member().is_some_and(Member::is_function));
    let scoped = uses.filter(|&it| {
        it.owner().is_capability() || it.usage() == Usage::Deferred || is_under_capability(it)
    });
    let mut pending: Vec<_> = scoped.filter_map(Node::member).collect();
    let mut found = HashSet::default();
    while let Some(function) = pending.pop() {
        if function.unit.file == unit.file && found.insert(function.id) {
            pending.extend(function.nodes().filter_map(Node::callee));
        }
    }
    found
}
