use crate::rules::load::syntax_error::report_errors;
use crate::rules::prelude::*;
use crate::syntax::ErrorKind;

pub const RULE: Rule = Rule {
    id: "LEGACY_LET_EXTRA_EXPR",
    title: "Several expressions in one `let` binder",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact 5 does not parse a binder with more than one expression. Pact 4 dropped all \
        but the first, so a check that stood there has never run.",
    fix: "Move the extra expressions into the body of the `let`, or mend the parentheses.",
    bad: r#"(defun half (n) (let ((h (/ n 2) (enforce (> n 1) "too small"))) h))"#,
    good: r#"(defun half (n) (let ((h (/ n 2))) (enforce (> n 1) "too small") h))"#,
    check,
};

fn check(scan: &mut Scan) {
    report_errors(scan, |kind| kind == ErrorKind::LegacyLetExtraExpr);
}
