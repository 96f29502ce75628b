//! `pact_coverage`

use std::fs;

use serde_json::json;

use crate::{
    Scenario,
    pact::{Pact, project},
    scenarios,
};

pub const ALL: &[Scenario] = scenarios![coverage_adds_up_over_scripts_and_writes_nothing];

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
