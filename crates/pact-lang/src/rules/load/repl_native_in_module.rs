use crate::model::is_repl_native;
use crate::rules::prelude::*;
use crate::syntax::Dialect;

pub const RULE: Rule = Rule {
    id: "REPL_NATIVE_IN_MODULE",
    title: "REPL native in a `.pact` file",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "`print`, `expect`, the `env-` functions and their like exist only in the REPL. A \
        node does not load code that uses them.",
    fix: "Remove the call, or move it to a `.repl` script.",
    bad: "(defun fee (amount) (print amount) (* amount 0.01))",
    good: "(defun fee (amount) (* amount 0.01))",
    check,
};

fn check(scan: &mut Scan) {
    if scan.unit.source.syntax().dialect == Dialect::Repl {
        return;
    }
    for node in scan
        .unit
        .group(Group::Builtins)
        .filter(|it| is_repl_native(it.label().member()))
    {
        report!(
            scan,
            node.span(),
            "`{}` exists only in the REPL",
            node.label()
        );
    }
}
