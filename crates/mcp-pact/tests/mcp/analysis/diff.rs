//! `pact_interface_diff`

use mcp_shared::testing::Lifecycle;
use serde_json::{Value, json};

use super::{module, rows};
use crate::support::Workspace;

const TOOL: &str = "pact_interface_diff";

fn diff(before: &str, after: &str) -> Value {
    let workspace = Workspace::with(&[("a.pact", before), ("b.pact", after)]);
    workspace
        .launch()
        .start()
        .ok(TOOL, json!({"before": "a.pact", "after": "b.pact"}))
}

#[test]
fn a_result_has_every_field_under_both_lifecycles() {
    let before =
        module("(defun transfer (from to) 1)\n(defpact cross () (step 1))\n(defun fee () 1)");
    let after = module("(defun burn () 1)\n(defun transfer (from to memo) 1)\n(defun fee () 2)");
    let workspace = Workspace::with(&[("a.pact", &before), ("b.pact", &after)]);
    let symbol = |kind, name, signature, line| json!({"kind": kind, "name": name, "module": "m", "signature": signature, "line": line});
    let expected = json!({
        "breakingChange": true,
        "complete": true,
        "summary": {"removed": 1, "changed": 1, "bodyChanged": 1, "added": 1, "unchanged": 1},
        "moduleName": {"before": "m", "after": "m"},
        "parseWarnings": [],
        "removed": [{
            "kind": "defpact", "name": "cross", "module": "m", "line": 3,
            "signature": "(defpact cross () (step …))",
            "what": ["removed"], "breaks": ["callers", "running-defpacts"],
        }],
        "changed": [{
            "kind": "defun", "name": "transfer",
            "what": ["the number of parameters: 2 → 3", "parameter `memo` added"],
            "breaks": ["callers"],
            "before": symbol("defun", "transfer", "(defun transfer (from to) …)", 2),
            "after": symbol("defun", "transfer", "(defun transfer (from to memo) …)", 3),
        }],
        "bodyChanged": [{
            "kind": "defun", "name": "fee", "module": "m", "line": 4,
            "signature": "(defun fee () …)", "what": ["its body"],
        }],
        "added": [symbol("defun", "burn", "(defun burn () …)", 2)],
        "unchanged": [symbol("module", "m", "(module m \"admin\" …)", 1)],
    });
    for lifecycle in Lifecycle::ALL {
        let mut server = workspace.launch().lifecycle(lifecycle).start();
        for arguments in [
            json!({"before": "a.pact", "after": "b.pact"}),
            json!({"beforeSource": before, "after": "b.pact"}),
            json!({"before": "a.pact", "afterSource": after}),
        ] {
            let answer = server.call("pact.interface_diff", arguments);
            assert!(!answer.is_error);
            assert_eq!(answer.json, expected);
        }
    }
}

#[test]
fn comments_docs_and_bodies_are_not_breaking() {
    let result = diff(
        &module("(defun f (a) \"Old.\" a) (defun g () 1)"),
        &module("(defun g () 2)\r\n; (defun h ())\r\n(defun f ( a ) \"New.\" a)"),
    );
    assert_eq!(result["breakingChange"], false);
    assert_eq!(rows(&result["bodyChanged"], &["name"]), ["g"]);
    assert_eq!(result["added"], json!([]));
}

#[test]
fn a_change_far_into_a_long_definition_is_seen() {
    let fields: String = (0..40).map(|n| format!("field-{n}:string ")).collect();
    let schema = |last| {
        module(&format!(
            "(defschema s {fields} last:{last}) (deftable t:{{s}})"
        ))
    };
    let result = diff(&schema("integer"), &schema("decimal"));
    assert_eq!(
        rows(&result["changed"], &["what", "breaks"]),
        [r#"["the type of field `last`: integer → decimal"] ["stored-rows"]"#]
    );
}

#[test]
fn interfaces_constants_blessings_and_namespaces_are_read() {
    let result = diff(
        "(namespace 'a) (interface i (defconst C 1) (defun f ())) (module m 'k (bless \"h\"))",
        "(namespace 'b) (interface i (defun f (x))) (module m 'k (defun g () 1))",
    );
    assert_eq!(
        rows(&result["removed"], &["kind", "name"]),
        ["bless h", "defconst C"]
    );
    assert_eq!(
        rows(&result["changed"], &["kind", "name"]),
        ["namespace b", "namespace b", "defun f"]
    );
    let alone = "(interface i (defun f ()))";
    assert_eq!(
        diff(alone, alone)["moduleName"],
        json!({"before": "i", "after": "i"})
    );
}

#[test]
fn without_a_module_on_either_side_it_fails() {
    let workspace = Workspace::with(&[]);
    let mut server = workspace.launch().start();
    let error = server.error(
        TOOL,
        json!({"beforeSource": "; nothing", "afterSource": "(+ 1"}),
    );
    assert_eq!(error["code"], "UNPARSEABLE_PACT");
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("[after] line 1")
    );
    let new = server.ok(
        TOOL,
        json!({"beforeSource": "", "afterSource": module("(defun f () 1)")}),
    );
    assert_eq!(new["moduleName"], json!({"before": null, "after": "m"}));
}
