//! A script reads nothing outside the workspace.

use std::{fs, os::unix::fs::symlink};

use serde_json::json;

use crate::{
    Scenario,
    pact::{Pact, assert_says, each, project},
    scenarios,
    support::Workspace,
};

pub const RECORDED: &[Scenario] = scenarios![without_a_sandbox_only_static_scripts_run];

pub const LIVE: &[Scenario] = if cfg!(target_os = "linux") {
    scenarios![
        no_route_leads_out_and_none_tells_what_exists,
        computed_loads_run_and_are_covered_but_never_remembered
    ]
} else {
    &[]
};

fn without_a_sandbox_only_static_scripts_run(pact: &Pact) {
    let workspace = Workspace::with(&[
        ("t.repl", r#"(load "sub/a.repl") ; (load x)"#),
        ("sub/a.repl", r#"(print "load")"#),
    ]);
    let mut client = pact
        .launch(&workspace)
        .env("PACT_COMMUNITY_PACT_SANDBOX", "false")
        .start();
    assert_eq!(
        client.ok("pact_repl_run", json!({"file": "t.repl"}))["success"],
        true
    );
    for (script, reason) in [
        (r#"(load "../../x.repl")"#, "leads outside the workspace"),
        (r#"(load "/dev/stdin")"#, "leads outside the workspace"),
        (
            r#"(load (+ "a" ".repl"))"#,
            "sub/a.repl:1 is not a top-level call on a string literal",
        ),
        (r#"(map (load) ["a.repl"])"#, "not a top-level call"),
        (r#"(do (load "b.repl"))"#, "not a top-level call"),
        (
            r#"(load "b.repl" (= () (load "/x")))"#,
            "not a top-level call",
        ),
        ("; \u{10a}(load \"/x\")", "leads outside the workspace"),
    ] {
        workspace.write("sub/a.repl", script);
        for (tool, arguments) in [
            ("pact_repl_run", json!({"file": "t.repl"})),
            ("pact_gas_estimate", json!({"file": "t.repl"})),
            ("pact_coverage", json!({"files": ["t.repl"]})),
            ("pact_eval", json!({"code": r#"(load "t.repl")"#})),
        ] {
            let refusal = client.error(tool, arguments);
            assert_eq!(refusal["code"], "SCRIPT_NOT_STATIC");
            assert_says(&refusal["message"], reason);
        }
        let batch = client.ok("pact_repl_run_many", json!({"files": ["t.repl"]}));
        assert_says(&batch["results"][0]["error"]["message"], reason);
    }
}

fn no_route_leads_out_and_none_tells_what_exists(pact: &Pact) {
    let (workspace, outside) = (Workspace::with(&[]), tempfile::tempdir().unwrap());
    let (secret, folder) = (
        outside.path().join("secret.repl"),
        outside.path().file_name().unwrap().display(),
    );
    symlink(&secret, workspace.path().join("link.repl")).unwrap();
    let mut client = pact.start(&workspace);
    for load in [
        format!(r#"(load "../../{folder}/secret.repl")"#),
        format!("(load {secret:?})"),
        format!(r#"(expect-failure "caught" (map (load) [(+ "../../{folder}/" "secret.repl")]))"#),
        r#"(load "../link.repl")"#.into(),
        r#"(load "/dev/stdin")"#.into(),
        r#"(load "/dev/stdout")"#.into(),
    ] {
        workspace.write("tests/t.repl", load);
        let mut run = || {
            let mut result = client.ok("pact_repl_run", json!({"file": "tests/t.repl"}));
            result["durationMs"].take();
            result
        };
        fs::write(&secret, r#"(print "hunter2")"#).unwrap();
        let present = run();
        fs::remove_file(&secret).unwrap();
        assert_eq!(present, run());
        assert_says(&present["error"]["message"], "workspace boundary");
        assert!(!present.to_string().contains("hunter2"));
    }
}

fn computed_loads_run_and_are_covered_but_never_remembered(pact: &Pact) {
    let workspace = project("coverage");
    workspace.write(
        "tests/t.repl",
        r#"(load (+ "../" "jar.pact")) (expect "small" "small" (jar.size 1))"#,
    );
    let mut client = pact.start(&workspace);
    for _ in 0..2 {
        let result = client.ok("pact_repl_run", json!({"file": "tests/t.repl"}));
        assert_eq!([&result["success"], &result["cached"]], [true, false]);
    }
    let covered = client.ok("pact_coverage", json!({"files": ["tests/t.repl"]}));
    assert_eq!(
        each(&covered["modules"], "functions"),
        json!([{"covered": 1, "total": 6}])
    );
}
