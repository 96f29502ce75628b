//! `pact_outline`

use mcp_shared::testing::Lifecycle;
use serde_json::json;

use super::rows;
use crate::support::Workspace;

const TOOL: &str = "pact_outline";
const STORE: &str = "(namespace 'free)
(module store GOV
  (defschema row n:integer)
  (deftable rows:{row})
  (defcap GOV () (enforce-guard 'admin))
  (defun save (n:integer) (with-capability (GOV) (write rows 'k {'n: n}))))";
const APP: &str = "(module app 'admin (defun go () (free.store.save 1)))";

#[test]
fn a_function_shows_what_it_writes_and_what_guards_it_in_other_files_too() {
    let workspace = Workspace::with(&[("app.pact", APP), ("lib/store.pact", STORE)]);
    for lifecycle in Lifecycle::ALL {
        let mut server = workspace.launch().lifecycle(lifecycle).start();
        let modules = &server.ok(TOOL, json!({"file": "app.pact"}))["modules"];
        assert_eq!(
            rows(modules, &["file", "name", "dependencies"]),
            [r#"app.pact app ["free.store"]"#]
        );
        assert_eq!(
            modules[0]["functions"],
            json!([{
                "name": "go", "signature": "(defun go () …)", "line": 1,
                "writes": ["store.rows"], "guards": ["(enforce-guard \"admin\")"], "acquires": ["store.GOV"],
            }])
        );
    }
}

#[test]
fn a_project_is_paged_and_its_broken_files_are_named() {
    let workspace = Workspace::with(&[
        ("app.pact", APP),
        ("bad.pact", "\n(oops"),
        ("store.pact", STORE),
    ]);
    let mut server = workspace.launch().start();
    let first = server.ok(TOOL, json!({"file": ".", "brief": true, "limit": 1}));
    assert_eq!(
        first["summary"],
        json!({"files": 3, "brokenFiles": 1, "modules": 2})
    );
    assert!(
        first["problems"][0]
            .as_str()
            .unwrap()
            .starts_with("bad.pact:2: ")
    );
    assert_eq!(
        rows(&first["modules"], &["name", "functions"]),
        ["app null"]
    );

    let rest = server.ok(TOOL, json!({"file": ".", "offset": first["nextOffset"]}));
    assert_eq!(
        rows(&rest["modules"], &["name", "governance"]),
        ["free.store GOV"]
    );
    assert_eq!(
        rows(&rest["modules"][0]["tables"], &["signature"]),
        ["(deftable rows:{row})"]
    );
    assert!(rest.get("nextOffset").is_none());
}
