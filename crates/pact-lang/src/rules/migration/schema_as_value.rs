use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "SCHEMA_AS_VALUE",
    title: "Schema used as a value",
    category: Category::Migration,
    severity: Severity::Critical,
    severity_note: None,
    description: "The name of a schema stands where a value belongs, most often in place of its \
        table. Pact 5 does not load the module.",
    fix: "Use the table, or the variable that was meant.",
    bad: "(defun details (id) (read account id))",
    good: "(defun details (id) (read accounts id))",
    check,
};

fn check(scan: &mut Scan) {
    for node in scan.unit.group(Group::Members) {
        if node.member().is_some_and(Member::is_schema) {
            report!(
                scan,
                node.span(),
                "`{}` is a schema, not a value",
                node.label()
            );
        }
    }
}
