use crate::rules::load::syntax_error::report_errors;
use crate::rules::prelude::*;
use crate::syntax::ErrorKind;

pub const RULE: Rule = Rule {
    id: "LEGACY_BINDING_COMMA",
    title: "Binding without commas",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact 5 does not parse a binding whose fields have no commas between them.",
    fix: "Put a comma between the fields.",
    bad: r#"(defun details (id) (with-read accounts id {"balance" := b "guard" := g} [b g]))"#,
    good: r#"(defun details (id) (with-read accounts id {"balance" := b, "guard" := g} [b g]))"#,
    check,
};

fn check(scan: &mut Scan) {
    report_errors(scan, |kind| kind == ErrorKind::LegacyBindingComma);
}
