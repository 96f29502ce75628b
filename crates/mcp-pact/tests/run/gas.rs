//! `pact_gas_estimate`

use serde_json::{Value, json};

use crate::{
    Scenario,
    pact::{Pact, assert_says, each, project},
    scenarios,
    support::Workspace,
};

pub const ALL: &[Scenario] = scenarios![
    a_bare_probe_is_measured_under_the_table_model,
    every_printed_form_is_found_and_compared_with_the_limit,
    no_probe_and_a_hit_limit_are_told_apart,
];

fn estimate(pact: &Pact, case: &str, limit: u32) -> Value {
    pact.start(&project(case)).ok(
        "pact_gas_estimate",
        json!({"file": "t.repl", "gasLimit": limit}),
    )
}

fn a_bare_probe_is_measured_under_the_table_model(pact: &Pact) {
    for case in ["gas-bare", "gas-no-model"] {
        let result = estimate(pact, case, 150_000);
        assert_eq!(
            result["measurements"],
            json!([{"gas": 37, "lineNumber": 9, "file": "t.repl", "overLimit": false}])
        );
        assert_eq!(
            (&result["totalGas"], &result["warning"]),
            (&json!(37), &Value::Null)
        );
    }
}

fn every_printed_form_is_found_and_compared_with_the_limit(pact: &Pact) {
    let result = estimate(pact, "gas-printed", 38);
    let column = |field| each(&result["measurements"], field);
    assert_eq!(column("label"), json!([null, "add", "add", "unprinted"]));
    assert_eq!(column("gas"), json!([37, 37, 40, 43]));
    assert_eq!(column("lineNumber"), json!([9, 10, 11, 12]));
    assert_eq!(column("overLimit"), json!([false, false, true, true]));
    assert_says(
        &result["warning"],
        "2 probe(s) are above the gas limit of 38",
    );
    assert_says(&result["warning"], "also counts what ran before it");
    assert_eq!(
        pact.run_text(r#"(print "Gas: 12\nb: Gas: 13")"#)["gasUsed"],
        12
    );
}

fn no_probe_and_a_hit_limit_are_told_apart(pact: &Pact) {
    let (none, hit) = (
        estimate(pact, "all-pass", 1),
        estimate(pact, "gas-limit-exceeded", 1),
    );
    assert_says(&none["warning"], "No gas probe");
    assert_eq!(
        [
            &none["totalGas"],
            &none["gasLimitExceeded"],
            &hit["gasLimitExceeded"]
        ],
        [&Value::Null, &json!(false), &json!(true)]
    );
    assert_says(&hit["warning"], "hit the limit that it sets");
    let caught = r#"(env-gaslimit 50) (env-gas 0) (expect "sum" 1 (fold (+) 0 (enumerate 0 10000))) (env-gas)"#;
    for (script, exceeded) in [
        (caught, true),
        (r#"(enforce false "Gas limit too low")"#, false),
    ] {
        let workspace = Workspace::with(&[("t.repl", script)]);
        let result = pact
            .start(&workspace)
            .ok("pact_gas_estimate", json!({"file": "t.repl"}));
        assert_eq!(result["gasLimitExceeded"], exceeded);
    }
}
