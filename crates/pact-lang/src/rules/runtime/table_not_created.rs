use crate::rules::prelude::*;
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "TABLE_NOT_CREATED",
    title: "Table that is never created",
    category: Category::Runtime,
    severity: Severity::Low,
    severity_note: None,
    description: "The file creates some of a module's tables but not this one, and no other file \
        in sight does. Any use of it fails. A file that creates none is taken for an \
        upgrade.",
    fix: "Add `(create-table ...)` after the module, unless an earlier deployment has \
        created it.",
    bad: r#"(module bank "admin"
  (defschema entry amount:decimal)
  (deftable credits:{entry})
  (deftable debits:{entry}))
(create-table credits)"#,
    good: r#"(module bank "admin"
  (defschema entry amount:decimal)
  (deftable credits:{entry})
  (deftable debits:{entry}))
(create-table credits)
(create-table debits)"#,
    check,
};

fn check(scan: &mut Scan) {
    let tables = scan
        .unit
        .calls(&[Native::CreateTable])
        .filter_map(Node::table);
    let created: HashSet<_> = tables
        .filter(|it| it.unit.file == scan.unit.file)
        .map(|it| it.id)
        .collect();
    for module in scan
        .unit
        .modules()
        .filter(|it| it.members().any(|it| created.contains(&it.id)))
    {
        for table in module
            .members()
            .filter(|it| it.is_table() && !created.contains(&it.id))
        {
            if !(scan.creates_table)(table.name()) {
                report!(
                    scan,
                    table.span(),
                    "the table `{}` is never created",
                    table.name()
                );
            }
        }
    }
}
