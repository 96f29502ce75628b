//! `pact_module_scan` on folders, and across files.

use serde_json::json;

use super::{module, rows};
use crate::support::Workspace;

const TOOL: &str = "pact_module_scan";
const CALLER: &str = "(module app 'admin (defun f () (maths.twice 1 2)))";
const TAKES_ONE: &str = "(module ; the library\n maths 'admin (defun twice (n) (* 2 n)))";
const TAKES_TWO: &str = "(module maths 'admin (defun twice (a b) (* 2 (+ a b))))";

#[test]
fn a_folder_honours_ignore_files_and_lists_syntax_errors_first() {
    let faulty = module("(defun f () (+ 1 2 3))");
    let workspace = Workspace::with(&[
        ("a.pact", &faulty),
        ("deep/z.pact", "(module z"),
        ("deep/test.repl", &faulty),
        (".gitignore", "build/\n"),
        ("build/a.pact", &faulty),
        ("node_modules/a.pact", &faulty),
    ]);
    let mut server = workspace.launch().start();
    let result = server.ok(TOOL, json!({"file": "."}));
    let mut found = rows(&result["traps"], &["file", "kind"]);
    found.dedup();
    assert_eq!(
        found,
        ["deep/z.pact SYNTAX_ERROR", "a.pact NON_BINARY_PLUS"]
    );
    assert_eq!(result["summary"]["files"], 2);
    assert_eq!(
        server.ok(TOOL, json!({"file": "deep"}))["summary"]["files"],
        1
    );
    assert_eq!(
        server.ok(TOOL, json!({"file": "deep/test.repl"}))["trapCount"],
        1
    );
}

#[test]
fn a_module_comes_from_the_nearest_folder_or_is_unseen() {
    for (one, two, findings) in [
        ("app/maths.pact", "far/maths.pact", 1),
        ("far/maths.pact", "app/lib/maths.pact", 0),
        ("left/maths.pact", "right/maths.pact", 0),
    ] {
        let workspace =
            Workspace::with(&[("app/app.pact", CALLER), (one, TAKES_ONE), (two, TAKES_TWO)]);
        let mut server = workspace.launch().start();
        for file in ["app/app.pact", "app", "."] {
            let result = server.ok(TOOL, json!({"file": file, "rules": ["TOO_MANY_ARGS"]}));
            assert_eq!(result["summary"]["matching"], findings, "{one} for {file}");
        }
    }
}

#[test]
fn a_call_path_leads_through_other_files_whose_own_faults_are_not_listed() {
    let workspace = Workspace::with(&[
        (
            "lib/a.pact",
            "(module a 'admin (defun go () (b.save)) (defun bad () (+ 1 2 3)))",
        ),
        (
            "lib/b.pact",
            "(module b 'admin (defschema s n) (deftable t:{s})\n(defun save () (insert t 'k {'n: 1})))",
        ),
    ]);
    let source = module("(defun f () (try 'no (a.go)))");
    let result = workspace
        .launch()
        .start()
        .ok(TOOL, json!({"source": source, "severity": "critical"}));
    assert_eq!(rows(&result["traps"], &["kind"]), ["TRY_DML"]);
    assert_eq!(
        rows(
            &result["traps"][0]["callPath"],
            &["function", "file", "line"]
        ),
        ["f null 2", "a.go lib/a.pact 1", "b.save lib/b.pact 2"]
    );
}

#[test]
fn an_unreadable_file_fails_its_folder_and_the_rest_is_scanned() {
    let workspace = Workspace::with(&[("app.pact", CALLER)]);
    workspace.write("latin.pact", b"; caf\xe9\n");
    let mut server = workspace.launch().start();
    let answer = server.call(TOOL, json!({"file": "."}));
    assert!(answer.is_error && answer.json["passed"] == false);
    assert_eq!(
        rows(&answer.json["unreadable"], &["file", "code"]),
        ["latin.pact INVALID_ENCODING"]
    );
    assert_eq!(answer.json["summary"]["files"], 1);
    assert_eq!(server.ok(TOOL, json!({"file": "app.pact"}))["passed"], true);
}

#[test]
fn a_folder_without_source_does_not_pass() {
    let workspace = Workspace::with(&[("notes.txt", "")]);
    let error = workspace.launch().start().error(TOOL, json!({"file": "."}));
    assert_eq!(error["code"], "FILE_NOT_FOUND");
}

#[test]
fn a_large_folder_reports_progress() {
    let workspace = Workspace::with(&[]);
    for n in 0..250 {
        workspace.write(&format!("{n}.pact"), TAKES_TWO);
    }
    let mut server = workspace.launch().start();
    let id = server.begin_call(TOOL, json!({"file": "."}));
    assert_eq!(server.finish_call(TOOL, id).json["summary"]["files"], 250);
    assert_eq!(
        server.progress(id).last().unwrap()["total"].as_f64(),
        Some(250.0)
    );
}
