use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "MODREF_WRITE_AFTER_CALL",
    title: "Stale value written after a module reference call",
    category: Category::Security,
    severity: Severity::Low,
    severity_note: Some("High before Pact 5.3."),
    description: "A value is read, a module reference is called, and a write then uses the old \
        value. Before Pact 5.3 the callee could come back in and change the row in \
        between. From 5.3 on it cannot write, but it still sees the row before the \
        update.",
    fix: "Write first, and call the reference last.",
    bad: r#"(defun charge (id hook:module{listener})
  (with-read accounts id {"balance" := balance}
    (hook::on-charge)
    (update accounts id {"balance": (- balance 1.0)})))"#,
    good: r#"(defun charge (id hook:module{listener})
  (with-read accounts id {"balance" := balance}
    (update accounts id {"balance": (- balance 1.0)})
    (hook::on-charge)))"#,
    check,
};

fn check(scan: &mut Scan) {
    let severity = if scan.version < PactVersion::V5_3 {
        Severity::High
    } else {
        Severity::Low
    };
    let wanted = |it: &Member| {
        it.effects().has(Effect::ModuleReferenceCall) && it.effects().has(Effect::Write)
    };
    for function in scan.unit.public_functions().filter(wanted) {
        let mut latest_call = None;
        for node in function.nodes() {
            if node.own_effect() == Some(Effect::ModuleReferenceCall) {
                latest_call = Some(node);
            } else if let Some(call) =
                latest_call.filter(|_| node.is_any(&[Native::Update, Native::Write]))
                && let Some(stale) = node
                    .child(2)
                    .and_then(|row| row.subtree().find(|&it| was_read_before(it, call, node)))
                && !call.excludes(node)
            {
                report!(
                    scan,
                    node.span(),
                    "`{}` was read before the call of `{}`, and is written after it",
                    stale.label(),
                    call.label()
                )
                .severity(severity);
                break;
            }
        }
    }
}

/// Whether `node` is a variable that got its value, before `call`, from the table of `write`.
fn was_read_before(node: Node, call: Node, write: Node) -> bool {
    let Some(variable) = node.variable() else {
        return false;
    };
    let (read, moment) = match (variable.origin(), variable.field()) {
        (Origin::Let(value), _) => (read_in(node.unit.node(value)), Some(value)),
        (_, Some((read, _))) => (Some(read), read.child(0).map(|table| table.id)),
        _ => return false,
    };
    let table = |it: Node| it.table().map(Member::key);
    moment.is_some_and(|it| it < call.id)
        && read
            .and_then(table)
            .is_some_and(|it| Some(it) == table(write))
}

/// The read that gives `value`: itself, the object of an `at`, or one in a function that it calls.
fn read_in(value: Node<'_>) -> Option<Node<'_>> {
    let source = if value.is(Native::At) {
        value.child(1)?.value()
    } else {
        value
    };
    match source.callee() {
        Some(getter) => getter.trail(Effect::Read).map(|trail| trail.site),
        None => Some(source).filter(|it| it.own_effect() == Some(Effect::Read)),
    }
}
