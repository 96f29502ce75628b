use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "AMBIGUOUS_ROW_KEY",
    title: "Row key that two pairs can share",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "A key joins two strings of the caller's with nothing between them, so `\"ab\"` \
        and `\"c\"` get the row of `\"a\"` and `\"bc\"`. A separator is taken on trust, \
        though it helps only if the parts cannot hold it.",
    fix: "Use `(hash [a b])`, or a separator that the parts are checked not to hold.",
    bad: "(defun holding (token:string owner:string) (read accounts (+ token owner)))",
    good: "(defun holding (token:string owner:string) (read accounts (hash [token owner])))",
    check,
};

fn check(scan: &mut Scan) {
    for key in scan
        .unit
        .calls(Native::KEYED)
        .filter_map(|call| call.child(1))
    {
        let key = key.value();
        let join = key
            .callee()
            .and_then(Member::result)
            .map_or(key, |it| it.outcome().value());
        if key.flow().has(Flow::CALLER) && join.unit.file == scan.unit.file && joins_directly(join)
        {
            report!(
                scan,
                join.span(),
                "this row key joins two strings with nothing between them"
            );
        }
    }
}

/// How many parts, and bytes of a template, are looked at.
const MAX_PARTS: usize = 16;
const MAX_TEMPLATE: usize = 256;

fn joins_directly(join: Node) -> bool {
    let is_free =
        |part: Node| part.parameter().is_some() && part.ty().is_none_or(|ty| ty == Ty::String);
    let is_free_pair = |list: Node, index| {
        [index, index + 1]
            .iter()
            .all(|&it| list.child(it).is_some_and(is_free))
    };
    match (join.native(), join.last_child()) {
        (Some(Native::Add), _) => is_free_pair(join, 0),
        (Some(Native::Concat), Some(list)) if list.op() == Op::List => {
            (0..MAX_PARTS).any(|index| is_free_pair(list, index))
        }
        (Some(Native::Format), Some(list)) if list.op() == Op::List => {
            match join.child(0).map(|it| &it.expr().kind) {
                Some(ExprKind::String(template)) if template.raw.len() <= MAX_TEMPLATE => {
                    let separators = template.raw.split("{}").skip(1).enumerate();
                    separators
                        .take(template.raw.matches("{}").count().saturating_sub(1))
                        .any(|(index, it)| it.is_empty() && is_free_pair(list, index))
                }
                _ => false,
            }
        }
        _ => false,
    }
}
