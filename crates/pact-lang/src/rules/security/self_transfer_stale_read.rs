use crate::rules::prelude::*;
use crate::syntax::Param;
use foldhash::HashMap;

pub const RULE: Rule = Rule {
    id: "SELF_TRANSFER_STALE_READ",
    title: "Transfer to oneself creates funds",
    category: Category::Security,
    severity: Severity::Critical,
    severity_note: Some("Medium when the amount is not a parameter."),
    description: "Two rows of one table are read under two parameters and then both written, and \
        nothing checks that the keys differ. With equal keys the second write starts \
        from the old value and undoes the first.",
    fix: "Add `(enforce (!= sender receiver) \"...\")`, or read the second row after \
        writing the first.",
    bad: r#"(defun move (from to amount:decimal)
  (with-read accounts from {"balance" := a}
    (with-read accounts to {"balance" := b}
      (update accounts from {"balance": (- a amount)})
      (update accounts to {"balance": (+ b amount)}))))"#,
    good: r#"(defun move (from to amount:decimal)
  (with-read accounts from {"balance" := a}
    (update accounts from {"balance": (- a amount)}))
  (with-read accounts to {"balance" := b}
    (update accounts to {"balance": (+ b amount)})))"#,
    check,
};

fn check(scan: &mut Scan) {
    for function in scan.unit.public_functions() {
        let mut latest = HashMap::default();
        for action in function.actions().iter().filter(|it| {
            it.kind == ActionKind::Overwrite && it.is_direct() && !it.checks.is_private()
        }) {
            let write = scan.unit.node(action.site);
            let Some((table, key)) = row_of(write) else {
                continue;
            };
            for (field, value) in write.child(2).into_iter().flat_map(Node::fields) {
                let Some(read) = read_behind(value, table, key) else {
                    continue;
                };
                if let Some((first, first_key)) =
                    latest.insert((table.key(), field.raw), (write, key))
                    && first_key != key
                    && read.id < first.id
                    && !first.excludes(write)
                    && ![key, first_key]
                        .iter()
                        .all(|&it| action.checks.distinct.has(Flow::parameter(it)))
                {
                    let name = |index| {
                        function
                            .params()
                            .get(index)
                            .map_or("", |it: &Param| it.name.text)
                    };
                    report!(
                        scan,
                        write.span(),
                        "when `{}` equals `{}`, this write undoes the one before it",
                        name(key),
                        name(first_key)
                    )
                    .severity_if(action.amounts == Flow::NONE, Severity::Medium);
                }
            }
        }
    }
}

/// The table of a read or write, and the position of the parameter that is its key.
fn row_of(call: Node<'_>) -> Option<(Member<'_>, usize)> {
    call.table().zip(call.child(1)?.parameter())
}

/// For a sum or difference, the point at which an operand was read from the same row.
fn read_behind<'m>(value: Node<'m>, table: Member, key: usize) -> Option<Node<'m>> {
    let (left, right) = Some(value.value())
        .filter(|it| it.is_any(&[Native::Add, Native::Subtract]))?
        .operands()?;
    [left, right].into_iter().find_map(|operand| {
        let operand = operand.value();
        let read = match operand.variable() {
            Some(variable) => variable.field()?.0,
            None if operand.is(Native::At) => operand.child(1)?.value(),
            None => return getter(operand, table, key),
        };
        let (read_table, read_key) =
            row_of(read).filter(|_| read.own_effect() == Some(Effect::Read))?;
        read.child(1)
            .filter(|_| read_table.key() == table.key() && read_key == key)
    })
}

/// `(get-balance key)`
fn getter<'m>(call: Node<'m>, table: Member, key: usize) -> Option<Node<'m>> {
    let read = call.callee()?.trail(Effect::Read)?.site;
    (read.table()?.key() == table.key() && call.child(0)?.parameter() == Some(key)).then_some(call)
}
