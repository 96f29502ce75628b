//! `pact_module_scan` on one file.

use mcp_shared::testing::Lifecycle;
use serde_json::{Value, json};

use super::{example_project, module, rows};
use crate::support::Workspace;

const TOOL: &str = "pact_module_scan";
const TABLE: &str = "(defschema row n:integer) (deftable rows:{row})";

fn scan(members: &str, mut arguments: Value) -> Value {
    let workspace = Workspace::with(&[("m.pact", &module(members))]);
    arguments["file"] = "m.pact".into();
    workspace.launch().start().ok(TOOL, arguments)
}

#[test]
fn a_finding_has_every_field_under_both_lifecycles() {
    let source = module("  (defun f () (+ 1 2 3))");
    let workspace = Workspace::with(&[("src/M é.PACT", &source)]);
    for lifecycle in Lifecycle::ALL {
        let mut server = workspace.launch().lifecycle(lifecycle).start();
        let answer = server.call("pact.module_scan", json!({"file": "src/M é.PACT"}));
        let (result, trap) = (&answer.json, &answer.json["traps"][0]);
        assert!(answer.is_error && !answer.failed);
        assert_eq!(
            rows(
                &json!([result]),
                &["file", "passed", "hasCritical", "trapCount"]
            ),
            ["src/M é.PACT false true 1"]
        );
        assert_eq!(
            rows(
                &result["traps"],
                &["file", "line", "column", "kind", "severity", "snippet"]
            ),
            ["src/M é.PACT 2 15 NON_BINARY_PLUS critical (defun f () (+ 1 2 3)))"]
        );
        assert!(trap["message"].is_string() && trap["fix"].is_string());

        let unsaved = server.ok(TOOL, json!({"source": source}));
        assert_eq!(
            rows(&unsaved["traps"], &["file", "kind"]),
            ["<source> NON_BINARY_PLUS"]
        );
    }
}

#[test]
fn what_only_looks_like_a_trap_is_none() {
    let result = scan(
        &format!(
            r#"{TABLE}
            (defun merged () (+ {{"a": 1, "b": 2}} {{"c": 3}}))
            (defun joined () (+ [1 2 3] [4 5]))
            ; (+ 1 2 3) (try 0 (insert rows "k" {{}}))
            (defun text () (length "(+ 1 2 3) (enforce (= (pact-id) x))"))
            (defun write-note (rounded) rounded)
            (defun try-it (x) x)
            (defun g () (try-it (write-note 1)) (try 0 (write-note 2)))"#
        ),
        json!({}),
    );
    assert_eq!(
        (&result["traps"], &result["passed"]),
        (&json!([]), &json!(true))
    );
}

#[test]
fn a_row_read_in_enforce_is_critical_only_before_5_3() {
    let members = format!(r#"{TABLE} (defun f () (enforce (= 1 (at 'n (read rows "k"))) "no"))"#);
    for (version, severity) in [(Value::Null, "info"), (json!("5.2"), "critical")] {
        let result = scan(&members, json!({"pactVersion": version}));
        assert_eq!(
            rows(&result["traps"], &["kind", "severity"]),
            [format!("ENFORCE_DB_READ {severity}")]
        );
        assert_eq!(result["passed"], severity == "info");
    }
}

#[test]
fn every_native_shadows_in_every_place() {
    let members = "(defun f (a days) a)\n(defun g () (let ((a 1) (identity 2)) a))\n(defun h () (lambda (take) 1))";
    let result = scan(members, json!({"rules": ["builtin_shadow"]}));
    assert_eq!(rows(&result["traps"], &["line"]), ["2", "3", "4"]);
}

#[test]
fn a_fault_in_a_callee_comes_with_its_call_path() {
    let members = format!(
        "{TABLE}\n(defun save () (insert rows 'k {{'n: 1}}))\n(defun f () (try 'no (save)))"
    );
    let result = scan(&members, json!({"rules": ["TRY_DML"]}));
    assert_eq!(
        rows(&result["traps"][0]["callPath"], &["function", "line"]),
        ["f 4", "save 3"]
    );
}

#[test]
fn a_file_that_does_not_parse_never_passes_and_its_errors_come_first() {
    let members = "(defun f () (+ 1 2 3))\n(defun g () (let))";
    let kinds = |arguments| {
        let result = scan(members, arguments);
        assert_eq!(result["passed"], false);
        rows(&result["traps"], &["kind", "line"])
    };
    assert_eq!(kinds(json!({})), ["SYNTAX_ERROR 3", "NON_BINARY_PLUS 2"]);
    assert_eq!(kinds(json!({"rules": ["TRY_DML"]})), ["SYNTAX_ERROR 3"]);
}

#[test]
fn filters_and_pages_change_no_count() {
    let critical = (0..5).map(|n| format!("(defun f{n} () (+ 1 2 3))\n"));
    let members = critical.collect::<String>()
        + "(defun twice () {'a: 1, 'a: 2})\n(defun hushed () (+ 1 2 3)) ; pact-scan: allow NON_BINARY_PLUS\n";
    let all = scan(&members, json!({}));
    assert_eq!(
        all["summary"]["byRule"],
        json!({"DUPLICATE_KEY": 1, "NON_BINARY_PLUS": 5})
    );
    assert_eq!(
        (&all["trapCount"], &all["summary"]["silenced"]),
        (&json!(6), &json!(1))
    );

    let page = scan(
        &members,
        json!({"severity": "critical", "offset": 2, "limit": 2}),
    );
    assert_eq!(rows(&page["traps"], &["line"]), ["4", "5"]);
    assert_eq!(
        (&page["nextOffset"], &page["summary"]["matching"]),
        (&json!(4), &json!(5))
    );
    let other_rule = scan(&members, json!({"rules": ["DUPLICATE_KEY"]}));
    assert_eq!(rows(&other_rule["traps"], &["line"]), ["7"]);
    for part in [page, other_rule] {
        assert_eq!(
            (&part["trapCount"], &part["passed"]),
            (&json!(6), &json!(false))
        );
        assert_eq!(part["summary"]["bySeverity"], all["summary"]["bySeverity"]);
    }
}

#[test]
fn bad_arguments_are_named() {
    let workspace = Workspace::with(&[]);
    let mut server = workspace.launch().start();
    for (arguments, cause) in [
        (json!({}), "exactly one of `file` and `source`"),
        (json!({"file": "a.pact", "source": "1"}), "exactly one of"),
        (
            json!({"source": "1", "rules": ["NOPE"]}),
            "no rule \"NOPE\"",
        ),
        (
            json!({"source": "1", "pactVersion": "4.13"}),
            "`pactVersion`",
        ),
    ] {
        let error = server.error(TOOL, arguments);
        assert_eq!(error["code"], "INVALID_ARGUMENT");
        assert!(
            error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_example_has_one_finding_in_its_next_version() {
    let launch = Workspace::with(&[]).launch();
    let mut server = launch
        .env("PACT_COMMUNITY_WORKSPACE_ROOT", example_project())
        .start();
    let result = server.ok(TOOL, json!({"file": "."}));
    assert_eq!(
        rows(&result["traps"], &["file", "kind"]),
        ["modules/points.next.pact DISCARDED_BOOL"]
    );
}
