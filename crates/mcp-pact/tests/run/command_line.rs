//! `mcp-pact test` and `mcp-pact doctor`

use std::fs;

use crate::{
    Scenario,
    pact::{Pact, project},
    scenarios,
};

pub const ALL: &[Scenario] = scenarios![the_test_command_prints_verdicts_and_writes_reports];

fn the_test_command_prints_verdicts_and_writes_reports(pact: &Pact) {
    let (workspace, reports) = (project("coverage"), tempfile::tempdir().unwrap());
    workspace.write("tests/wrong.repl", r#"(expect "a < b" 1 2)"#);
    assert!(
        pact.launch(&workspace)
            .run(&["doctor"])
            .stdout
            .contains("ok    pact: version 5.")
    );
    let launch = pact
        .launch(&workspace)
        .env("PACT_COMMUNITY_WORKSPACE_ROOT", "")
        .current_dir(workspace.path());
    assert_eq!(launch.run(&["test", "tests/t.repl"]).status, Some(0));
    assert_eq!(launch.run(&["test", "none.repl"]).status, Some(2));

    let [junit, lcov] =
        ["junit.xml", "lcov.info"].map(|name| reports.path().join(name).display().to_string());
    let ran = launch.run(&["test", "--junit", &junit, "--lcov", &lcov]);
    assert_eq!(ran.status, Some(1));
    let (junit, lcov) = (
        fs::read_to_string(junit).unwrap(),
        fs::read_to_string(lcov).unwrap(),
    );
    for (text, line) in [
        (
            &ran.stdout,
            "tests/wrong.repl:1: FAILURE: a < b expected: 1, received: 2",
        ),
        (
            &ran.stdout,
            "tests/err.repl:1:1: Arithmetic exception: div by zero",
        ),
        (&ran.stdout, "jar (jar.pact): 2/6 functions, 2/8 lines"),
        (&ran.stdout, "scripts: 1 passed, 2 failed, 0 skipped"),
        (&junit, r#"tests="5" skipped="0" failures="1" errors="1""#),
        (
            &junit,
            r#"<testcase name="a &lt; b" classname="tests/wrong.repl">"#,
        ),
        (&lcov, "SF:jar.pact\nFN:2,jar.GOV\n"),
        (&lcov, "LF:8\nLH:2\nend_of_record\n"),
    ] {
        assert!(text.contains(line), "{line:?} is not in {text}");
    }
}
