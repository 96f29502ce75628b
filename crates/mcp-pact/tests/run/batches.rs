//! `pact_repl_run_many`, and the memory of earlier runs.

use serde_json::{Value, json};

use crate::{
    Scenario,
    pact::{Pact, assert_says, each},
    scenarios,
    support::Workspace,
};

pub const ALL: &[Scenario] = scenarios![
    a_batch_reports_in_the_order_given_with_progress,
    fail_fast_gives_what_a_sequential_run_would,
    an_unchanged_chain_is_answered_from_memory,
    failures_are_never_the_part_that_is_cut,
];

const PASS: &str = r#"(expect "holds" 1 1)"#;
const FAIL: &str = r#"(expect "breaks" 1 2)"#;

fn counts(result: &Value) -> Value {
    let summary = &result["summary"];
    json!([
        summary["total"],
        summary["passed"],
        summary["failed"],
        result["aborted"],
        result["timedOut"]
    ])
}

fn a_batch_reports_in_the_order_given_with_progress(pact: &Pact) {
    let workspace = Workspace::with(&[
        ("z.repl", FAIL),
        ("tests/b.repl", PASS),
        ("tests/a.repl", PASS),
        ("tests/m.pact", ""),
    ]);
    let mut client = pact.start(&workspace);
    let call = client.begin_call("pact_repl_run_many", json!({"files": ["z.repl", "tests"]}));
    let answer = client.finish_call("pact_repl_run_many", call);
    assert!(answer.is_error);
    assert_eq!(counts(&answer.json), json!([3, 2, 1, false, false]));
    assert_eq!(
        each(&answer.json["results"], "file"),
        json!(["z.repl", "tests/a.repl", "tests/b.repl"])
    );
    assert_eq!(
        each(&answer.json["results"], "ok"),
        json!([false, true, true])
    );
    assert_eq!(
        each(&client.progress(call).into(), "progress"),
        json!([1.0, 2.0, 3.0])
    );
    assert!(
        !client
            .call("pact_repl_run_many", json!({"files": ["tests"]}))
            .is_error
    );
}

fn fail_fast_gives_what_a_sequential_run_would(pact: &Pact) {
    let slow = "(fold (+) 0 (enumerate 1 100000))";
    let workspace = Workspace::with(&[
        ("a.repl", slow),
        ("b.repl", FAIL),
        ("c.repl", FAIL),
        ("d.repl", PASS),
    ]);
    let mut client = pact.start(&workspace);
    assert_eq!(
        counts(&client.ok("pact_repl_run_many", json!({"files": ["."]}))),
        json!([4, 2, 2, false, false])
    );
    let result = client.ok(
        "pact_repl_run_many",
        json!({"files": ["."], "failFast": true, "fresh": true}),
    );
    assert_eq!(counts(&result), json!([4, 1, 1, true, false]));
    assert_eq!(
        each(&result["results"], "file"),
        json!(["a.repl", "b.repl"])
    );
}

fn an_unchanged_chain_is_answered_from_memory(pact: &Pact) {
    let workspace = Workspace::with(&[
        ("tests/t.repl", r#"(load "setup.repl")"#),
        ("tests/setup.repl", r#"(load "../deep.repl")"#),
        ("deep.repl", PASS),
    ]);
    let mut client = pact.start(&workspace);
    let mut run = |fresh| {
        let result = client.ok(
            "pact_repl_run",
            json!({"file": "tests/t.repl", "fresh": fresh}),
        );
        (result["success"] == true, result["cached"] == true)
    };
    assert_eq!(
        [run(false), run(false), run(true)],
        [(true, false), (true, true), (true, false)]
    );
    workspace.write("deep.repl", FAIL);
    assert_eq!([run(false), run(false)], [(false, false), (false, true)]);
}

fn failures_are_never_the_part_that_is_cut(pact: &Pact) {
    let passes = format!("(expect \"{}\" 1 1)\n", "p".repeat(200)).repeat(200);
    let workspace = Workspace::with(&[
        ("a.repl", &passes),
        ("b.repl", &format!("{FAIL}\n").repeat(170)),
    ]);
    let result = pact.start(&workspace).ok(
        "pact_repl_run_many",
        json!({"files": ["a.repl", "a.repl", "a.repl", "b.repl"]}),
    );
    assert_eq!(
        result["results"][3]["expectations"]
            .as_array()
            .unwrap()
            .len(),
        170
    );
    assert_eq!(result["results"][0]["counts"]["passed"], 200);
    assert_says(&result["warning"], "not listed");
    let many = pact
        .start(&workspace)
        .ok("pact_repl_run_many", json!({"files": vec!["b.repl"; 4]}));
    assert!(many.get("omitted").is_none(), "{}", many["omitted"]);
}
