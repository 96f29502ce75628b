use crate::rules::prelude::*;
use crate::syntax::Str;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "UNKNOWN_FIELD",
    title: "Field that the row does not have",
    category: Category::Runtime,
    severity: Severity::High,
    severity_note: None,
    description: "A binding or `at` asks for a key that the schema of the table, the default of \
        `with-default-read` or `(chain-data)` does not have. The call fails, and `try` \
        does not catch it.",
    fix: "Correct the key, or add it to the schema or the default.",
    bad: r#"(defun funds (id) (at "amount" (read accounts id)))"#,
    good: r#"(defun funds (id) (at "balance" (read accounts id)))"#,
    check,
};

fn check(scan: &mut Scan) {
    for binding in scan.unit.group(Group::Bindings) {
        let (Some(call), ExprKind::Binding(fields)) = (binding.parent(), &binding.expr().kind)
        else {
            continue;
        };
        let source = if call.is(Native::Bind) {
            call.child(0).map_or(call, Node::value)
        } else {
            call
        };
        let defaults: Option<HashSet<_>> = call
            .child(2)
            .filter(|it| call.is(Native::WithDefaultRead) && it.op() == Op::Object)
            .map(|defaults| defaults.fields().map(|(key, _)| key.raw).collect());
        for key in fields.iter().map(|field| &field.key) {
            check_key(scan, source, key);
            if defaults
                .as_ref()
                .is_some_and(|defaults| !defaults.contains(key.raw))
            {
                report!(
                    scan,
                    key.span,
                    "the default has no field `{}`, so a missing row fails",
                    key.raw
                );
            }
        }
    }
    for (key, object) in scan.unit.calls(&[Native::At]).filter_map(Node::operands) {
        if let ExprKind::String(key) = &key.expr().kind {
            check_key(scan, object.value(), key);
        }
    }
}

fn check_key<'m>(scan: &mut Scan, source: Node<'m>, key: &Str<'m>) {
    if source.is(Native::ChainData) && Ty::of_chain_field(key.raw).is_none() {
        report!(scan, key.span, "`(chain-data)` has no field `{}`", key.raw);
    } else if source.own_effect() == Some(Effect::Read)
        && source
            .tail()
            .is_none_or(|binding| binding.span().contains(key.span))
        && let Some(schema) = source.table().and_then(Member::schema)
        && schema.field(key.raw).is_none()
    {
        report!(
            scan,
            key.span,
            "the schema `{}` has no field `{}`",
            schema.name(),
            key.raw
        );
    }
}
