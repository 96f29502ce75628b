use crate::rules::load::syntax_error::report_errors;
use crate::rules::prelude::*;
use crate::syntax::ErrorKind;

pub const RULE: Rule = Rule {
    id: "LEGACY_OBJECT_TYPE",
    title: "Pact 4 spelling of an object type",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact 5 does not parse `object:{schema}`, or a bare `{schema}` anywhere but in \
        `deftable`.",
    fix: "Write `object{schema}`.",
    bad: r#"(defun balance-of (row:object:{account}) (at "balance" row))"#,
    good: r#"(defun balance-of (row:object{account}) (at "balance" row))"#,
    check,
};

fn check(scan: &mut Scan) {
    report_errors(scan, |kind| kind == ErrorKind::LegacyObjectType);
}
