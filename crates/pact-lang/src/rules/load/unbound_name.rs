use crate::rules::migration::removed_native::is_removed;
use crate::rules::prelude::*;
use crate::syntax::ErrorKind;

pub const RULE: Rule = Rule {
    id: "UNBOUND_NAME",
    title: "Name that nothing defines",
    category: Category::Load,
    severity: Severity::High,
    severity_note: None,
    description: "The name is no variable, definition, native or import, and Pact reports it as a \
        missing module. Nothing is reported if a `use` of a module that is out of sight \
        could supply the name, or if it could be a module passed as a reference.",
    fix: "Correct the spelling, or define or import the name.",
    bad: "(defun fee (amount) (* amout 0.01))",
    good: "(defun fee (amount) (* amount 0.01))",
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    // What a broken form would have defined is not known.
    let may_hide = |kind| {
        matches!(
            kind,
            ErrorKind::Lexical | ErrorKind::Unclosed | ErrorKind::Unexpected | ErrorKind::Limit
        )
    };
    if unit
        .source
        .syntax()
        .errors
        .iter()
        .any(|error| may_hide(error.kind))
    {
        return;
    }
    for node in unit
        .group(Group::Unresolved)
        .filter(|it| it.target() == Some(Target::Unbound))
    {
        match node.label() {
            Name::Qualified { module, member } => {
                report!(scan, node.span(), "`{module}` has no member `{member}`")
            }
            Name::Dynamic { reference, .. } => report!(
                scan,
                node.span(),
                "`{reference}` is not a variable, which `::` needs"
            ),
            name if is_removed(name) || may_be_module(node) => continue,
            name => report!(scan, node.span(), "`{name}` is not defined"),
        };
    }
    for table in unit
        .members()
        .filter(|it| it.partner() == Some(Target::Unbound))
    {
        if let Some(DefKind::Table { schema }) = table.kind() {
            report!(scan, table.span(), "the schema `{schema}` is not defined");
        }
    }
}

/// Whether a reference to a module in the root namespace would make sense here.
fn may_be_module(node: Node) -> bool {
    use Native::{AcquireModuleAdmin, Contains, Equal, Hash, MakeList, NotEqual, Show};
    if node.is_call() || matches!(node.usage(), Usage::Function | Usage::Statement) {
        return false;
    }
    let Some(parent) = node.parent().filter(|_| node.usage() == Usage::Value) else {
        return true;
    };
    match (parent.native(), parent.member()) {
        (Some(Equal | NotEqual), _) => parent
            .children()
            .take(2)
            .filter_map(Node::ty)
            .all(|ty| ty == Ty::Module),
        (Some(native), _) => {
            let is_branch = matches!(
                native,
                Native::If | Native::Try | Native::Cond | Native::Fold
            ) || parent.tail() == Some(node);
            is_branch
                || matches!(
                    native,
                    AcquireModuleAdmin | Contains | Hash | MakeList | Show
                )
        }
        (None, Some(callee)) => {
            let mut pairs = parent.children().zip(callee.params()).take(64);
            let declared = pairs
                .find(|&(argument, _)| argument == node)
                .and_then(|(_, it)| it.ty.as_ref());
            declared.is_none_or(|ty| Ty::of(ty) == Ty::Module)
        }
        (None, None) => true,
    }
}
