use crate::model::is_repl_native;
use crate::rules::prelude::*;
use crate::syntax::{Dialect, Ident};

pub const RULE: Rule = Rule {
    id: "BUILTIN_SHADOW",
    title: "Name of a native reused",
    category: Category::Trap,
    severity: Severity::Critical,
    severity_note: None,
    description: "A module, definition, parameter or `let` binder is named like one of Pact's \
        natives. The REPL refuses to load the file. A node loads it, and there every use \
        of the name means the native. Schema fields and object keys are free to use \
        these names.",
    fix: "Rename it.",
    bad: "(defun interest (rate days) (* rate days))",
    good: "(defun interest (rate day-count) (* rate day-count))",
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let modules = unit.modules().map(|module| module.syntax().name);
    let definitions = unit
        .members()
        .filter_map(|member| Some(member.syntax()?.name));
    let variables = unit
        .variables()
        .filter(|it| it.field().is_none())
        .map(|it| it.param().name);
    let in_script = unit.source.syntax().dialect == Dialect::Repl;
    for Ident { text, span } in modules.chain(definitions).chain(variables) {
        if Native::reserving(text).is_some() || (in_script && is_repl_native(text)) {
            report!(
                scan,
                span,
                "`{text}` is the name of a native, which wins wherever it is used"
            );
        }
    }
}
