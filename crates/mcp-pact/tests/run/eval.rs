//! `pact_eval`

use serde_json::{Value, json};

use crate::{
    Scenario,
    pact::{Pact, assert_says, each, project},
    scenarios,
    support::Workspace,
};

pub const ALL: &[Scenario] = scenarios![
    each_form_gets_its_value_and_gas,
    the_codes_own_probes_keep_their_meaning,
    a_failure_keeps_earlier_values_and_points_into_the_code,
    data_arrives_as_data_with_every_digit,
    signers_are_scoped_and_loading_leaves_no_admin_behind,
];

fn each_form_gets_its_value_and_gas(pact: &Pact) {
    let code = "(jar.open-jar \"a\") ; opens\n(jar.add-beans\n \"a\" 3) (print 1) \"two\\nlines\" 1.50 {\"a\": [1]}";
    let result = pact
        .start(&project("gas-bare"))
        .ok("pact_eval", json!({"load": ["jar.pact"], "code": code}));
    let written = "\"Write succeeded\"";
    assert_eq!(
        each(&result["results"], "value"),
        json!([
            written,
            written,
            "()",
            "\"two\nlines\"",
            "1.50",
            "{\"a\": [1]}"
        ])
    );
    assert_eq!(
        result["results"][1],
        json!({"line": 2, "form": "(jar.add-beans\n \"a\" 3)", "value": written, "gas": 37})
    );
    assert_eq!(
        (&result["success"], &result["error"]),
        (&json!(true), &Value::Null)
    );
}

fn the_codes_own_probes_keep_their_meaning(pact: &Pact) {
    let code = r#"(env-gas 0) (fold (+) 0 (enumerate 0 10000)) (env-gas) (load "t.repl" true) 1"#;
    let result = pact
        .start(&project("empty"))
        .ok("pact_eval", json!({"code": code}));
    assert_eq!(
        each(&result["results"], "gas"),
        json!([null, 2381, 0, null, null])
    );
    assert_eq!(result["results"][2]["value"], "2381");
}

fn a_failure_keeps_earlier_values_and_points_into_the_code(pact: &Pact) {
    let workspace = Workspace::with(&[]);
    let mut client = pact.start(&workspace);
    let result = client.ok(
        "pact_eval",
        json!({"code": "1\n(expect \"x\" 1 2) (+ 1 (/ 1 0)) 2"}),
    );
    assert_eq!(each(&result["results"], "line"), json!([1, 2]));
    assert_eq!(
        result["error"],
        json!({"file": "code", "line": 2, "column": 23, "message": "Arithmetic exception: div by zero", "stack": []})
    );
    assert_eq!(
        (
            each(&result["failures"], "file"),
            each(&result["failures"], "line")
        ),
        (json!(["code"]), json!([2]))
    );
    let unclosed = client.ok("pact_eval", json!({"code": "1\n (+ 1"}));
    assert_eq!(
        (
            &unclosed["success"],
            &unclosed["error"]["line"],
            &unclosed["error"]["column"]
        ),
        (&json!(false), &json!(2), &json!(2))
    );
    assert_says(
        &client.error("pact_eval", json!({"code": "; nothing"}))["message"],
        "no form",
    );
}

fn data_arrives_as_data_with_every_digit(pact: &Pact) {
    let data = r#"{"text": "\"}) (evil) \\", "bare": 9000.000000000001, "small": 1e-8, "whole": {"int": "9007199254740993"},
        "when": {"timep": "2024-01-01T00:00:00.123456Z"}}"#;
    let code = r#"(read-string "text") (read-decimal "bare") (read-msg "small") (read-msg "whole") (format-time "%v" (read-msg "when"))"#;
    let result = pact
        .start(&Workspace::with(&[]))
        .ok("pact_eval", json!({"code": code, "data": data}));
    assert_eq!(
        each(&result["results"], "value"),
        json!([
            r#"""}) (evil) \""#,
            "9000.000000000001",
            "0.00000001",
            "9007199254740993",
            "\"123456\""
        ])
    );
}

fn signers_are_scoped_and_loading_leaves_no_admin_behind(pact: &Pact) {
    let module = r#"(module bank G (defcap G () (enforce false "no admin")) (defschema s n:integer) (deftable t:{s})
        (defconst OWNER (read-keyset "owner"))
        (defcap PAY (amount:decimal) (enforce-guard OWNER))
        (defun pay (amount:decimal) (with-capability (PAY amount) amount)))
        (create-table t)"#;
    let workspace = Workspace::with(&[
        ("bank.pact", module),
        ("open.repl", r#"(begin-tx) (load "bank.pact")"#),
        ("closed.repl", "1"),
    ]);
    let signers =
        json!([{"publicKey": "alice", "capabilities": [{"name": "bank.PAY", "args": [5]}]}]);
    let mut client = pact.start(&workspace);
    for (load, code, refusal) in [
        (
            json!(["bank.pact"]),
            "(bank.pay 5.0) (bank.pay 6.0)",
            "Keyset failure",
        ),
        (
            json!(["closed.repl", "open.repl"]),
            r#"(bank.pay 5.0) (write bank.t "k" {"n": 1})"#,
            "Module admin",
        ),
    ] {
        let result = client.ok(
            "pact_eval",
            json!({"load": load, "code": code, "data": {"owner": ["alice"]}, "signers": signers}),
        );
        assert_eq!(
            each(&result["results"], "value"),
            json!(["5.0"]),
            "{result}"
        );
        assert_says(&result["error"]["message"], refusal);
    }
}
