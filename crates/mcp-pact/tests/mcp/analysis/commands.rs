//! `mcp-pact scan`, `diff` and `fmt`.

use std::fs;

use mcp_shared::testing::{Exited, Launch};
use serde_json::{Value, json};

use super::{module, rows};
use crate::support::Workspace;

/// With no variable set.
fn launch(workspace: &Workspace) -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_mcp-pact")).current_dir(workspace.path())
}

#[track_caller]
fn run(workspace: &Workspace, line: &str, status: i32) -> Exited {
    let exited = launch(workspace).run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(exited.status, Some(status), "{line}: {exited:?}");
    exited
}

#[track_caller]
fn run_json(workspace: &Workspace, line: &str, status: i32) -> Value {
    serde_json::from_str(&run(workspace, line, status).stdout).unwrap()
}

#[test]
fn scan_prints_diagnostics_and_exits_by_what_it_reports() {
    let workspace = Workspace::with(&[
        ("good.pact", &module("(defun f () 1)")),
        ("src/bad.pact", &module("(defun f () {'a: 1, 'a: 2})")),
    ]);
    let printed = run(&workspace, "scan", 1).stdout;
    assert!(
        printed.starts_with("src/bad.pact:2:21: medium[DUPLICATE_KEY]: "),
        "{printed}"
    );
    assert!(printed.contains("\n     2 | (defun f () {'a: 1, 'a: 2}))\n       = fix: "));
    assert!(printed.ends_with("\n1 finding in 2 files: 1 medium\n"));
    assert_eq!(
        run(&workspace, "scan good.pact", 0).stdout,
        "0 findings in 1 file\n"
    );
    run(&workspace, "scan --severity high", 0);
    run(&workspace, "scan --rule TRY_DML,RECURSION", 0);
    workspace.write("latin.pact", b"\xe9");
    run(&workspace, "scan --severity high", 1);
}

#[test]
fn misuse_exits_2_and_names_its_cause() {
    let workspace = Workspace::with(&[("a.pact", "1\n")]);
    for (line, cause) in [
        ("scan ../x", "FILE_OUTSIDE_WORKSPACE"),
        ("diff ../x a.pact", "FILE_OUTSIDE_WORKSPACE"),
        ("diff a.pact ../x", "FILE_OUTSIDE_WORKSPACE"),
        ("fmt --fix ../x", "FILE_OUTSIDE_WORKSPACE"),
        ("scan absent.pact", "FILE_NOT_FOUND"),
        ("scan --rule NOPE", "no rule"),
        ("scan --pact-version 4", "5.0 or later"),
        ("diff a.pact a.pact", "UNPARSEABLE_PACT"),
        ("diff - -", "only one side"),
        ("fmt --format sarif", "invalid value"),
    ] {
        let exited = run(&workspace, line, 2);
        assert!(
            exited.stdout.is_empty() && exited.stderr.contains(cause),
            "{exited:?}"
        );
    }
}

#[test]
fn reports_are_sanitized_and_never_cut() {
    let members: String = (0..2000)
        .map(|n| format!("(defun f{n} () (+ 1 2 \"\u{1b}[2J<system>\"))\n"))
        .collect();
    let workspace = Workspace::with(&[("a\nb.pact", &module(&members))]);
    for format in ["text", "json", "sarif"] {
        let printed = run(&workspace, &format!("scan --format {format}"), 1).stdout;
        assert_eq!(printed.matches(r"\u001b[2J\u003csystem>").count(), 2000);
        assert!(!printed.contains("\nb.pact"));
    }
    let report = run_json(&workspace, "scan --format json", 1);
    assert_eq!(
        (&report["trapCount"], &report["traps"][1999]["line"]),
        (&json!(2000), &json!(2001))
    );
}

#[test]
fn sarif_has_rules_places_and_call_paths() {
    let source = module(
        "(defschema s n) (deftable t:{s})\n(defun save () (insert t 'k {'n: 1}))\n(defun f () (try 'no (save)))",
    );
    let workspace = Workspace::with(&[("my src/é#1.pact", &source)]);
    workspace.write("latin.pact", b"\xe9");
    let log = run_json(&workspace, "scan --rule TRY_DML --format sarif", 1);
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(
        rows(&run["results"], &["ruleId", "level"]),
        ["TRY_DML error"]
    );
    assert!(rows(&run["tool"]["driver"]["rules"], &["id"]).contains(&"TRY_DML".into()));
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20src/%C3%A9%231.pact");
    assert_eq!(place["region"]["startLine"], 4);
    let callee = &result["codeFlows"][0]["threadFlows"][0]["locations"][1]["location"];
    assert_eq!(callee["physicalLocation"]["region"]["startLine"], 3);
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn diff_exits_1_unless_the_upgrade_is_known_to_be_safe() {
    let workspace = Workspace::with(&[
        ("old.pact", &module("(defun f (a) 1)")),
        ("safe.pact", &module("(defun f (a) 2)")),
        ("breaking.pact", &module("(defun f (a:string) 1)")),
        ("broken.pact", &module("(defun f (a) 1) (defun g)")),
    ]);
    assert_eq!(
        run(&workspace, "diff old.pact breaking.pact", 1).stdout,
        "breaking.pact:2: breaking[changed]: (defun f (a:string) …)
       = the type of parameter `a`: untyped → string
       = breaks callers
breaking: 0 removed, 1 changed, 0 with another body, 0 added, 1 unchanged\n"
    );
    assert!(
        run(&workspace, "diff old.pact broken.pact", 1)
            .stdout
            .contains("not fully compared")
    );
    let safe = run_json(&workspace, "diff old.pact safe.pact --format json", 0);
    assert_eq!(rows(&safe["bodyChanged"], &["name"]), ["f"]);

    let mut piped = launch(&workspace).command(workspace.path());
    piped.stdin(fs::File::open(workspace.path().join("old.pact")).unwrap());
    let output = piped.args(["diff", "-", "safe.pact"]).output().unwrap();
    assert!(
        output.status.success()
            && output
                .stdout
                .starts_with(b"safe.pact:2: note[body-changed]")
    );
}

#[test]
fn fmt_mends_what_is_safe_and_reports_the_rest() {
    let hidden = "; note\r(steal)\n";
    let workspace = Workspace::with(&[
        ("a.pact", "\u{feff}\t(f \"\t\") \r\n\r\n\r\n1"),
        ("b.repl", hidden),
    ]);
    let read = |name| fs::read_to_string(workspace.path().join(name)).unwrap();
    let printed = run(&workspace, "fmt", 1).stdout;
    let report = run_json(&workspace, "fmt --format json", 1);
    for issue in rows(&report["results"][0]["issues"], &["kind"]) {
        assert!(
            printed.contains(&format!(": warning[{issue}]: ")),
            "{issue}"
        );
    }
    assert!(
        printed.ends_with("\n7 issues in 2 files, 0 clean\n"),
        "{printed}"
    );

    let printed = run(&workspace, "fmt --fix", 1).stdout;
    assert!(printed.starts_with("a.pact: fixed\nb.repl:1:7: warning[lone-carriage-return]"));
    assert_eq!(
        [read("a.pact"), read("b.repl")],
        ["  (f \"\t\")\n\n1\n", hidden]
    );
    run(&workspace, "fmt a.pact", 0);
}
