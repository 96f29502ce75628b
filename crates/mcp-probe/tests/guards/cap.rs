//! The cap. The test client checks each answer's size and schema by itself.

use mcp_shared::cap;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{message, probe, seeded};

fn echo(value: Value) -> Value {
    probe().start().ok("probe_echo", json!({"value": value}))
}

#[test]
fn a_batch_shares_one_limit_and_keeps_every_verdict() {
    let run = json!({"ok": true, "stdout": "a".repeat(210_000), "stderr": "", "truncated": false});
    let result = echo(vec![run; 50].into());
    let runs = result["value"].as_array().unwrap();
    assert_eq!(runs.len(), 50);
    assert!(
        runs.iter()
            .all(|run| run["ok"] == true && run["truncated"] == true)
    );
    assert_eq!(result["truncated"], true);
}

#[test]
fn json_escapes_count() {
    for costly in ["\"", "\\", "\n", "\x01", "é"] {
        assert_eq!(echo(costly.repeat(200_000).into())["truncated"], true);
    }
}

#[test]
fn a_long_list_loses_its_end_and_says_how_much() {
    let result = echo((0..50_000).map(|line| json!({"line": line})).collect());
    let kept = result["value"].as_array().unwrap();
    assert!(kept.len() > 5000 && kept[0] == json!({"line": 0}));
    assert_eq!(
        result["omitted"],
        json!([format!("/value: {} of 50000 items", 50_000 - kept.len())])
    );
}

#[test]
fn a_log_keeps_its_head_and_its_tail() {
    let result = echo(format!("Loading{}Load successful", "x".repeat(1_000_000)).into());
    let log = result["value"].as_str().unwrap();
    assert!(
        log.starts_with("Loading")
            && log.ends_with("Load successful")
            && log.contains("bytes left out")
    );
    assert!(log.len() > 95_000);
}

#[test]
fn notes_on_deep_places_do_not_crowd_out_the_result() {
    let logs = json!(vec!["x".repeat(50_000); 30]);
    let deep = (0..100).fold(logs, |inner, _| json!({"\"".repeat(64): inner}));
    let (capped, _) = cap::apply(deep).unwrap();
    assert_eq!(capped["omitted"], json!(["and 30 more cuts"]));
}

#[test]
fn errors_and_resources_are_capped_too() {
    let mut client = probe().start();
    let failure = client.error("probe_fail", json!({"text": "x".repeat(1_000_000)}));
    assert!(message(&failure).len() < 5000 && failure["truncated"] == true);
    let read = client.request("resources/read", json!({"uri": "probe://quotes/1000000"}));
    assert!((200_000..=cap::LIMIT).contains(&read.to_string().len()));
}

#[test]
fn a_number_is_refused_rather_than_cut() {
    let number: Value = serde_json::from_str(&"7".repeat(150_000)).unwrap();
    assert_eq!(
        probe()
            .start()
            .error("probe_echo", json!({"value": number}))["code"],
        "RESULT_TOO_LARGE"
    );
}

#[test]
fn a_cut_leaves_no_marker() {
    assert!(!cap::shorten(&"<systemd".repeat(100), 14).contains("<system…"));
}

#[test]
fn fits_tells_whether_a_result_passes_whole() {
    for (length, fits) in [(100_000, true), (103_000, false)] {
        let value = Value::from("x".repeat(length));
        assert_eq!(cap::fits(&json!({"value": value})), fits);
        assert_eq!(echo(value.clone())["value"] == value, fits);
    }
    assert!(!cap::fits(&json!({"value": "\x7f".repeat(15_000)})));
}

fn bulky() -> impl Strategy<Value = Value> {
    let text = (prop::sample::select(&["x", "\"", "é", "\n"][..]), 0..17u32)
        .prop_map(|(piece, size)| Value::from(piece.repeat(1 << size)));
    let many = (0..15u32).prop_map(|size| (0..1 << size).collect::<Value>());
    prop_oneof![text, many].prop_recursive(3, 24, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::btree_map("[a-z]{1,8}", inner, 0..6).prop_map(|fields| json!(fields)),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_result_comes_out_valid_and_under_the_limit(value in bulky()) {
        let original = json!({"value": value});
        let (capped, text) = cap::apply(original.clone()).unwrap();
        prop_assert_eq!(&serde_json::from_str::<Value>(&text).unwrap(), &capped);
        let whole = json!({"content": [{"type": "text", "text": text}], "structuredContent": capped});
        prop_assert!(whole.to_string().len() <= cap::LIMIT);
        prop_assert!(capped == original || capped["truncated"] == true);
    }
}
