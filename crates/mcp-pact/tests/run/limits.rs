//! Time, memory, bad paths, and a `pact` that is missing or unfit.

use std::{fs, os::unix::fs::PermissionsExt};

use mcp_shared::testing::Launch;
use serde_json::{Value, json};

use crate::{
    Scenario,
    pact::{Pact, assert_says, each},
    scenarios,
    support::Workspace,
};

pub const LIVE: &[Scenario] = scenarios![
    a_time_out_keeps_the_output_so_far,
    a_script_that_loads_itself_meets_the_heap_limit
];

pub const WITHOUT_PACT: &[Scenario] = scenarios![
    a_missing_pact_says_how_to_get_one,
    every_path_is_checked_before_anything_runs,
    an_old_pact_is_refused_with_the_reason,
    a_wrapper_whose_target_is_out_of_reach_names_the_setting,
    a_batch_stops_at_its_own_time_limit,
    a_bad_setting_stops_the_start,
];

fn calls(path: &str) -> [(&'static str, Value); 5] {
    [
        ("pact_repl_run", json!({"file": path})),
        ("pact_repl_run_many", json!({"files": ["t.repl", path]})),
        ("pact_gas_estimate", json!({"file": path})),
        ("pact_coverage", json!({"files": ["t.repl", path]})),
        ("pact_eval", json!({"code": "1", "load": [path]})),
    ]
}

/// A workspace with `t.repl`, and a server whose `pact` is this shell script.
fn with_script(body: &str) -> (Workspace, Launch) {
    let workspace = Workspace::with(&[("t.repl", ""), ("draft", &format!("#!/bin/sh\n{body}\n"))]);
    let script = workspace.path().join("pact");
    // Copied by another process: a descriptor open for writing here could leak into a parallel
    // test's fork, and make the file busy.
    assert!(
        std::process::Command::new("cp")
            .arg(workspace.path().join("draft"))
            .arg(&script)
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    let launch = workspace.launch().env("PACT_COMMUNITY_PACT_BIN", script);
    (workspace, launch)
}

fn a_time_out_keeps_the_output_so_far(pact: &Pact) {
    let endless = r#"(print "so far") (expect "early" 1 2) (map (lambda (x) (fold (+) 0 (enumerate 1 50000))) (enumerate 1 500000))"#;
    let workspace = Workspace::with(&[("t.repl", endless)]);
    let result = pact
        .launch(&workspace)
        .env("PACT_COMMUNITY_PACT_FILE_TIMEOUT", "3")
        .start()
        .ok("pact_repl_run", json!({"file": "t.repl"}));
    assert_eq!(
        json!([
            result["timedOut"],
            result["exitCode"],
            result["output"],
            result["counts"]["failed"]
        ]),
        json!([true, null, "\"so far\"\n", 1])
    );
    assert_says(&result["error"]["message"], "timed out after 3 s");
}

fn a_script_that_loads_itself_meets_the_heap_limit(pact: &Pact) {
    let workspace = Workspace::with(&[("t.repl", r#"(load "t.repl")"#)]);
    let result = pact
        .launch(&workspace)
        .env("PACT_COMMUNITY_PACT_HEAP_MB", "128")
        .start()
        .ok("pact_repl_run", json!({"file": "t.repl"}));
    assert_says(&result["error"]["message"], "128 MB of heap");
}

fn a_missing_pact_says_how_to_get_one(pact: &Pact) {
    let workspace = Workspace::with(&[("t.repl", "")]);
    let mut client = pact.start(&workspace);
    for (tool, arguments) in calls("t.repl") {
        let refusal = client.error(tool, arguments);
        assert_eq!(refusal["code"], "PACT_NOT_FOUND");
        assert_says(&refusal["hint"], "Install Pact 5.4");
    }
    assert_eq!(pact.launch(&workspace).run(&["doctor"]).status, Some(1));
}

fn every_path_is_checked_before_anything_runs(pact: &Pact) {
    let workspace = Workspace::with(&[("t.repl", ""), ("notes.md", ""), ("docs/notes.md", "")]);
    let mut client = pact.start(&workspace);
    for (path, code) in [
        ("../x", "FILE_OUTSIDE_WORKSPACE"),
        ("none.repl", "FILE_NOT_FOUND"),
        ("notes.md", "INVALID_FILE_TYPE"),
    ] {
        for (tool, arguments) in calls(path) {
            assert_eq!(client.error(tool, arguments)["code"], code, "{tool} {path}");
        }
    }
    assert_says(
        &client.error("pact_repl_run_many", json!({"files": ["docs"]}))["message"],
        "holds no .repl file",
    );
}

fn an_old_pact_is_refused_with_the_reason(_: &Pact) {
    for (version, tool, reason) in [
        ("5.0", 0, "reports success when an expectation fails"),
        ("4.13.0", 1, "5.1 or later"),
        ("5.2", 3, "has no coverage"),
    ] {
        let (_workspace, launch) = with_script(&format!("echo pact version {version}"));
        let (tool, arguments) = calls("t.repl")[tool].clone();
        let refusal = launch.start().error(tool, arguments);
        assert_eq!(refusal["code"], "PACT_TOO_OLD");
        assert_says(&refusal["message"], reason);
    }
}

fn a_wrapper_whose_target_is_out_of_reach_names_the_setting(_: &Pact) {
    let (_workspace, launch) = with_script("exec /bin/echo pact version 5.4");
    let run = |launch: &Launch| {
        launch
            .start()
            .call("pact_repl_run", json!({"file": "t.repl"}))
    };
    if cfg!(target_os = "linux") {
        assert_says(&run(&launch).json["hint"], "PACT_COMMUNITY_PACT_READ_PATHS");
    }
    assert!(!run(&launch.env("PACT_COMMUNITY_PACT_READ_PATHS", "/bin/echo")).failed);
}

fn a_batch_stops_at_its_own_time_limit(_: &Pact) {
    let (_workspace, launch) =
        with_script("[ $1 = --version ] && echo pact version 5.4 || exec /bin/sleep 600");
    let launch = launch
        .env("PACT_COMMUNITY_PACT_READ_PATHS", "/bin/sleep")
        .env("PACT_COMMUNITY_PACT_BATCH_TIMEOUT", "2");
    let answer = launch
        .start()
        .call("pact_repl_run_many", json!({"files": vec!["t.repl"; 500]}));
    let started = each(&answer.json["results"], "timedOut");
    assert!(
        answer.is_error
            && answer.json["timedOut"] == true
            && started[0] == true
            && started[499].is_null(),
        "{started}"
    );
}

fn a_bad_setting_stops_the_start(pact: &Pact) {
    let workspace = Workspace::with(&[]);
    for (setting, value) in [
        ("WORKSPACE_ROOT", ""),
        ("WORKSPACE_ROOT", "/"),
        ("PACT_FILE_TIMEOUT", "0"),
        ("PACT_HEAP_MB", "1g"),
        ("PACT_READ_PATHS", "/"),
        ("PACT_SANDBOX", "maybe"),
    ] {
        let exited = pact
            .launch(&workspace)
            .env(format!("PACT_COMMUNITY_{setting}"), value)
            .run(&[]);
        assert!(
            exited.status == Some(13) && exited.stderr.contains(setting),
            "{exited:?}"
        );
    }
}
