use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "REMOVED_NATIVE",
    title: "Native that Pact 5 removed",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "`list`, `txlog`, `txids`, `keylog`, `decrypt-cc20p1305`, `validate-keypair` and \
        `verify` are gone. Pact reports a use as a missing module.",
    fix: "Write a list as `[a b]`. Replace the transaction logs by events; the others have \
        no successor.",
    bad: "(defun pair (a b) (list a b))",
    good: "(defun pair (a b) [a b])",
    check,
};

const REMOVED: [&str; 7] = [
    "list",
    "txlog",
    "txids",
    "keylog",
    "decrypt-cc20p1305",
    "validate-keypair",
    "verify",
];

pub fn is_removed(name: Name) -> bool {
    matches!(name, Name::Bare(name) if REMOVED.contains(&name))
}

fn check(scan: &mut Scan) {
    for node in scan.unit.group(Group::Unresolved) {
        // An unseen module may well define a `verify`, but hardly one of the other names.
        let is_unbound =
            node.target() == Some(Target::Unbound) || node.label() != Name::Bare("verify");
        if is_removed(node.label()) && is_unbound {
            report!(scan, node.span(), "Pact 5 has no native `{}`", node.label());
        }
    }
}
