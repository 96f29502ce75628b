//! `pact_coverage`

use std::{fs, os::unix::fs::symlink};

use serde_json::json;

use crate::{
    Scenario,
    pact::{Pact, each, project},
    scenarios,
    support::Workspace,
};

pub const ALL: &[Scenario] = scenarios![
    coverage_adds_up_over_scripts_and_writes_nothing,
    a_module_is_one_however_and_however_often_it_is_loaded
];

fn coverage_adds_up_over_scripts_and_writes_nothing(pact: &Pact) {
    let workspace = project("coverage");
    workspace.write("coverage/lcov.info", "the user's own");
    workspace.write(
        "coverage/more.repl",
        r#"(load "../tests/t.repl") (jar.beans "a")"#,
    );
    let result = pact
        .start(&workspace)
        .ok("pact_coverage", json!({"files": ["."]}));
    let uncalled = json!([{"name": "GOV", "line": 2}, {"name": "check", "line": 7}, {"name": "add-beans", "line": 9}]);
    let jar = json!({
        "module": "jar", "file": "jar.pact", "functions": {"covered": 3, "total": 6}, "lines": {"covered": 3, "total": 8},
        "uncoveredFunctions": uncalled, "uncoveredLines": "2, 8-12",
    });
    assert_eq!(
        (&result["modules"], &result["failedFiles"]),
        (&json!([jar]), &json!(["tests/err.repl"]))
    );
    assert_eq!(
        fs::read_to_string(workspace.path().join("coverage/lcov.info")).unwrap(),
        "the user's own"
    );
    assert_eq!(fs::read_dir(workspace.path()).unwrap().count(), 3);
}

fn a_module_is_one_however_and_however_often_it_is_loaded(pact: &Pact) {
    let workspace = Workspace::with(&[
        (
            "lib/m.pact",
            "(module m G (defcap G () true)\n(defun f () 1)\n(defun g () 2)\n(defun h () 3) (defun i () 4))",
        ),
        (
            "a.repl",
            r#"(load "near/m.pact") (m.f) (load "near/m.pact")"#,
        ),
        ("b.repl", r#"(load "far/m.pact") (m.g) (m.h)"#),
    ]);
    symlink("lib", workspace.path().join("near")).unwrap();
    symlink(workspace.path().join("lib"), workspace.path().join("far")).unwrap();
    let result = pact
        .start(&workspace)
        .ok("pact_coverage", json!({"files": ["."]}));
    assert_eq!(each(&result["modules"], "file"), json!(["lib/m.pact"]));
    assert_eq!(
        each(&result["modules"][0]["uncoveredFunctions"], "name"),
        json!(["G", "i"])
    );
}
