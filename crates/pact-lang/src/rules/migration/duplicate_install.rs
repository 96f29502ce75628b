use crate::rules::prelude::*;
use crate::syntax::CapabilityMeta;
use foldhash::HashMap;

pub const RULE: Rule = Rule {
    id: "DUPLICATE_INSTALL",
    title: "Capability installed twice",
    category: Category::Migration,
    severity: Severity::High,
    severity_note: None,
    description: "A managed capability can be installed once per transaction for the same \
        arguments, the managed amount aside. The second `install-capability` fails.",
    fix: "Install it once, for the sum of the amounts.",
    bad: r#"(defun pay (to price tip)
  (install-capability (coin.TRANSFER "shop" to price))
  (install-capability (coin.TRANSFER "shop" to tip)))"#,
    good: r#"(defun pay (to price tip)
  (install-capability (coin.TRANSFER "shop" to (+ price tip))))"#,
    check,
};

fn check(scan: &mut Scan) {
    let mut latest = HashMap::default();
    for call in scan.unit.calls(&[Native::InstallCapability]) {
        let Some(token) = call.child(0).filter(|token| names_capability(*token)) else {
            continue;
        };
        let managed = managed_position(token);
        let fixed = token
            .children()
            .enumerate()
            .filter(|&(index, _)| Some(index) != managed);
        let shape: Vec<_> = fixed
            .flat_map(|(_, argument)| argument.subtree())
            .map(atom)
            .collect();
        // Each step of a defpact is a transaction of its own.
        let step = call
            .ancestors()
            .last()
            .filter(|_| call.owner().is_pact())
            .map(|root| root.id);
        if let Some(earlier) = latest.insert((call.owner().id, step, token.name(), shape), call)
            && !earlier.excludes(call)
            && (step.is_some() || !call.owner().is_pact())
        {
            let line = scan.unit.source.lines().line(earlier.span().start);
            report!(
                scan,
                call.span(),
                "`{}` was installed with the same arguments on line {line}",
                token.label()
            );
        }
    }
}

fn names_capability(token: Node) -> bool {
    token.is_call()
        && !token.effects().has(Effect::Install)
        && token.variable().is_none()
        && token.member().is_none_or(Member::is_managed)
}

fn managed_position(token: Node) -> Option<usize> {
    let Some(cap) = token.member() else {
        // The token interfaces manage the last argument of `TRANSFER`.
        return token
            .children()
            .len()
            .checked_sub(1)
            .filter(|_| token.label().member() == "TRANSFER");
    };
    let CapabilityMeta::Managed { param, .. } = cap.meta()? else {
        return None;
    };
    cap.params()
        .iter()
        .take(token.children().len())
        .position(|it| it.name.text == param.text)
}

/// What makes two nodes the same, their children aside.
fn atom(node: Node<'_>) -> (Op, Option<Name<'_>>, &str) {
    let source = node.unit.source.syntax().source;
    (
        node.op(),
        node.name(),
        if node.op() == Op::Literal {
            node.span().text(source)
        } else {
            ""
        },
    )
}
