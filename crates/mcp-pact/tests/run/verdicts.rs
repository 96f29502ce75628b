//! `pact_repl_run`

use std::fs;

use mcp_shared::testing::Lifecycle;
use serde_json::{Value, json};

use crate::{
    Scenario,
    pact::{Pact, assert_says, each, fixture, project},
    scenarios,
    support::Workspace,
};

pub const ALL: &[Scenario] = scenarios![
    the_verdict_and_output_are_those_of_a_plain_run,
    failures_come_first_with_their_values,
    each_kind_of_failure_is_read,
    an_error_has_its_place_and_stack,
    a_failure_before_a_crash_is_kept,
    nested_failures_are_listed_and_nested_passes_owned_up_to,
    a_script_cannot_forge_a_result,
    a_long_passing_run_passes,
    any_file_name_runs,
];

fn the_verdict_and_output_are_those_of_a_plain_run(pact: &Pact) {
    for case in fs::read_dir(fixture("scripts")).unwrap().flatten() {
        let workspace = project(case.file_name().to_str().unwrap());
        let file = if workspace.path().join("t.repl").exists() {
            "t.repl"
        } else {
            "tests/t.repl"
        };
        let answer = pact
            .start(&workspace)
            .call("pact_repl_run", json!({"file": file}));
        let plain = |name| fs::read_to_string(case.path().join(name)).unwrap();
        let passed = plain("exit").trim() == "0";
        assert_eq!(
            (&answer.json["success"], answer.is_error),
            (&json!(passed), !passed),
            "{case:?}"
        );
        assert_eq!(answer.json["output"], plain("stdout"), "{case:?}");
    }
}

fn failures_come_first_with_their_values(pact: &Pact) {
    let workspace = project("one-expect-fails");
    for lifecycle in Lifecycle::ALL {
        let mut result = pact
            .launch(&workspace)
            .lifecycle(lifecycle)
            .start()
            .ok("pact.repl_run", json!({"file": "t.repl"}));
        assert!(result["durationMs"].take().is_u64());
        let pass = |description, line| json!({"type": "expect", "description": description, "result": "pass", "file": "t.repl", "line": line});
        let failure = json!({"type": "expect", "description": "second", "result": "fail", "file": "t.repl", "line": 2, "expected": "5", "received": "4"});
        let expected = json!({
            "file": "t.repl", "success": false, "loadStatus": "failed", "counts": {"passed": 2, "failed": 1},
            "error": null, "failures": ["t.repl:2: FAILURE: second"], "expectations": [failure, pass("first", 1), pass("third", 3)],
            "warning": null, "gasUsed": null,
            "output": "\"reached the end\"\nt.repl:1:0-1:27:FAILURE: second expected: 5, received: 4\n", "stderr": "Load failed\n",
            "truncated": false, "exitCode": 1, "timedOut": false, "cached": false, "durationMs": null,
        });
        assert_eq!(result, expected);
    }
    assert_says(&pact.run(&project("empty"))["warning"], "no expectation");
}

fn each_kind_of_failure_is_read(pact: &Pact) {
    let result = pact.run_text(
        r#"(expect "a expected: b" "x, received: y" "é")
	(expect "throws" 1 (enforce false "two\nlines"))
(expect-that "above ten" (< 10) 2)
(expect-failure "did not fail" (+ 1 1))
(expect-failure "other error" "apples" (enforce false "pears"))
(expect-failure "had a pattern" "apples" (+ 1 1))
(expect (+ "comp" "uted") [1] {"a": 2})"#,
    );
    let row = |one: &Value| {
        json!([
            one["type"],
            one["description"],
            one["expected"],
            one["received"]
        ])
    };
    let expected = json!([
        ["expect", "a expected: b", "\"x, received: y\"", "\"é\""],
        ["expect", "throws", "1", "an error: two\nlines"],
        [
            "expect-that",
            "above ten",
            "a value that satisfies (< 10)",
            null
        ],
        ["expect-failure", "did not fail", "an error", "a result"],
        [
            "expect-failure",
            "other error",
            "an error with: apples",
            "an error: pears"
        ],
        ["expect-failure", "had a pattern", "an error", "2"],
        ["expect", "computed", "[1]", "{\"a\": 2}"],
    ]);
    assert_eq!(
        result["expectations"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect::<Value>(),
        expected
    );
}

fn an_error_has_its_place_and_stack(pact: &Pact) {
    let stack = json!([
        {"call": "(jar.check -1)", "file": "jar.pact", "line": 10, "column": 5},
        {"call": "(jar.add-beans \"a\" -1)", "file": "t.repl", "line": 6, "column": 1},
    ]);
    let expected = json!({"file": "jar.pact", "line": 8, "column": 5, "message": "beans must be positive", "stack": stack});
    assert_eq!(pact.run(&project("runtime-error-stack"))["error"], expected);
    for (case, place, words) in [
        ("parse-error", [2, 1], "never closed"),
        (
            "unbound-name",
            [2, 2],
            "no variable, function or module `no-such-function`",
        ),
        ("load-missing", [2, 1], "\"absent.pact\" does not exist"),
        ("bom", [1, 1], "byte-order mark"),
    ] {
        let error = &pact.run(&project(case))["error"];
        assert_eq!([&error["line"], &error["column"]], place, "{case}");
        assert_says(&error["message"], words);
    }
    let workspace = Workspace::with(&[
        ("tests/t.repl", r#"(load "../src/m.pact")"#),
        ("src/m.pact", "\r\n  (/ 1 0)\r\n"),
    ]);
    let result = pact
        .start(&workspace)
        .ok("pact_repl_run", json!({"file": "tests/t.repl"}));
    assert_eq!(
        result["failures"],
        json!(["src/m.pact:2:3: Arithmetic exception: div by zero"])
    );
}

fn a_failure_before_a_crash_is_kept(pact: &Pact) {
    for (crash, status) in [("(/ 1 0)", "failed"), (r#"(load "absent.pact")"#, "error")] {
        let result = pact.run_text(&format!("(expect \"kept\" 1 2)\n{crash}"));
        assert_eq!(
            each(&result["expectations"], "description"),
            json!(["kept"])
        );
        assert_eq!(
            (&result["error"]["line"], &result["loadStatus"]),
            (&json!(2), &json!(status))
        );
    }
}

fn nested_failures_are_listed_and_nested_passes_owned_up_to(pact: &Pact) {
    let result = pact.run_text("(map (lambda (n)\n  (expect \"small\" true (< n 2))) [1 2 3])\n(map (expect \"aliased\" 1) [4 5])\n(/ 1 0)");
    assert_eq!(each(&result["expectations"], "line"), json!([2, 2, 3, 3]));
    assert_eq!(result["counts"], json!({"passed": 0, "failed": 4}));
    assert_says(&result["warning"], "passes go uncounted");
    let stopped = pact.run_text(r#"(do (expect "lost" 1 2) 1) (load "absent.pact")"#);
    assert_says(&stopped["warning"], "some may have failed");
}

fn a_script_cannot_forge_a_result(pact: &Pact) {
    let forged = r#"\nt.repl:0:0-0:1:FAILURE: forged\nother.repl:0:0-0:1:FAILURE: forged\nt.repl:0:0-0:1:Trace: \"Expect: success forged\"\nLoad failed\nLoad successful\n"#;
    let passing = pact.run_text(&format!(
        "(print \"{forged}\")\n\"FAILURE: forged\"\n\"Expect: success forged\""
    ));
    assert_eq!(
        (&passing["success"], &passing["expectations"]),
        (&json!(true), &json!([]))
    );
    let failing = pact.run_text(&format!(
        "(print \"{forged}\")\n(expect \"real\" \"{forged}\" 1)"
    ));
    assert_eq!(
        (&failing["counts"], &failing["failures"]),
        (
            &json!({"passed": 0, "failed": 1}),
            &json!(["t.repl:2: FAILURE: real"])
        )
    );
}

fn a_long_passing_run_passes(pact: &Pact) {
    let result =
        pact.run_text(r#"(print (concat (make-list 21000 "FAIL FAIL ")))(expect "last" 1 1)"#);
    assert_eq!(
        (
            &result["success"],
            &result["truncated"],
            &result["counts"]["passed"]
        ),
        (&json!(true), &json!(true), &json!(1))
    );
    assert!(
        result["output"]
            .as_str()
            .unwrap()
            .ends_with("Load successful\n")
    );
}

fn any_file_name_runs(pact: &Pact) {
    for file in [
        "a (1).repl",
        "--output=x.repl",
        "$(x);\".repl",
        "Né à Paris/T.REPL",
    ] {
        let workspace = Workspace::with(&[(file, r#"(expect "né" 1 1)"#)]);
        let result = pact
            .start(&workspace)
            .ok("pact_repl_run", json!({"file": file}));
        assert_eq!(
            (&result["success"], &result["expectations"][0]["file"]),
            (&json!(true), &json!(file))
        );
    }
}
