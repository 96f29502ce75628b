use crate::rules::prelude::*;
use Native::{
    CreateTable, DefineKeyset, DefineNamespace, DescribeKeyset, DescribeModule, DescribeTable,
    Namespace, StaticRedeploy,
};

pub const RULE: Rule = Rule {
    id: "TOP_LEVEL_ONLY_NATIVE",
    title: "Top-level native inside a function",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "`create-table`, `define-keyset`, `namespace`, `define-namespace`, \
        `static-redeploy` and the `describe-` natives for modules, tables and keysets \
        fail when a function calls them.",
    fix: "Move the call to the top level of the transaction.",
    bad: "(defun init () (create-table accounts))",
    good: r#"(module bank "admin"
  (defschema account balance:decimal)
  (deftable accounts:{account}))
(create-table accounts)"#,
    check,
};

const TOP_LEVEL_ONLY: &[Native] = &[
    CreateTable,
    DefineKeyset,
    DefineNamespace,
    DescribeKeyset,
    DescribeModule,
    DescribeTable,
    Namespace,
    StaticRedeploy,
];

fn check(scan: &mut Scan) {
    for call in scan
        .unit
        .calls(TOP_LEVEL_ONLY)
        .filter(|it| it.owner().signature().is_some())
    {
        report!(
            scan,
            call.span(),
            "`{}` fails anywhere but at the top level",
            call.label()
        );
    }
}
