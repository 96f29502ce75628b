use crate::rules::prelude::*;
use crate::syntax::ErrorKind;

pub const RULE: Rule = Rule {
    id: "SYNTAX_ERROR",
    title: "File does not parse",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact refuses the whole file. The other definitions are still scanned. Easy to \
        miss: a byte-order mark, a keyword such as `step` used as a name, and a string \
        right after the parameters, which is the doc string and not the body.",
    fix: "Mend the syntax at this place.",
    bad: r#"(defun symbol () "KDA")"#,
    good: r#"(defun symbol () @doc "The ticker." "KDA")"#,
    check,
};

fn check(scan: &mut Scan) {
    use ErrorKind::{LegacyBindingComma, LegacyLetExtraExpr, LegacyObjectType};
    report_errors(scan, |kind| {
        !matches!(
            kind,
            LegacyBindingComma | LegacyLetExtraExpr | LegacyObjectType
        )
    });
}

/// Reports the parser's errors of the `wanted` kinds.
pub fn report_errors(scan: &mut Scan, wanted: fn(ErrorKind) -> bool) {
    for error in scan
        .unit
        .source
        .syntax()
        .errors
        .iter()
        .filter(|error| wanted(error.kind))
    {
        let reported = report!(scan, error.span, "{error}");
        match error.kind {
            ErrorKind::ByteOrderMark => {
                reported.fix("Save the file as UTF-8 without a byte-order mark.")
            }
            ErrorKind::Unclosed => {
                reported.fix("Add the closing bracket where this form should end.")
            }
            ErrorKind::Limit => reported.fix("Move the inner part into a definition of its own."),
            _ => reported,
        };
    }
}
