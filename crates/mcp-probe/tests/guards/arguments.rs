//! Input schemas, and how arguments are converted and refused.

use serde_json::{Value, json};

use crate::support::{message, probe};

#[test]
fn the_tool_list_follows_the_conventions() {
    mcp_shared::testing::assert_conventions(&probe());
    let mode = &probe().start().tools()[1]["inputSchema"]["properties"]["mode"];
    let description = "How to run. `dry-run`: Changes nothing. `live`: Pays.";
    assert_eq!(
        *mode,
        json!({"description": description, "type": "string", "enum": ["dry-run", "live"]})
    );
}

#[test]
fn what_clients_commonly_send_is_converted() {
    let mut client = probe().start();
    let understood = json!(["9007199254740992", 5, true, null, [{"id": "12"}], "None"]);
    for count in [json!("5"), json!(5.0), json!(5)] {
        let arguments = json!({"amount": 1u64 << 53, "count": count, "verbose": "true", "mode": null, "signers": r#"[{"id": 12}]"#});
        assert_eq!(client.ok("probe_typed", arguments)["value"], understood);
    }
}

#[test]
fn a_refusal_names_the_argument_and_the_cause() {
    let mut client = probe().start();
    for (arguments, expected) in [
        (json!({}), "`amount` is required"),
        (
            json!({"amount": "1", "cuont": 1}),
            "`cuont` is unknown; the valid names are amount, count, verbose, mode, signers, key",
        ),
        (
            json!({"amount": (1u64 << 53) + 1}),
            "`amount` must be a string: a JSON number with a fraction or above 2^53",
        ),
        (json!({"amount": 1.5}), "`amount` must be a string"),
        (
            json!({"amount": "1", "count": 101}),
            "`count` must be at most 100",
        ),
        (
            json!({"amount": "1", "count": 1.5}),
            "`count` must be a whole number",
        ),
        (
            json!({"amount": "1", "count": "many"}),
            "`count` must be of type integer, not string",
        ),
        (
            json!({"amount": "1", "mode": "wet"}),
            r#"`mode` must be one of "dry-run", "live""#,
        ),
        (
            json!({"amount": "1", "signers": [{"id": "a"}, {"id": "X"}]}),
            "`signers[1].id` must match ^[0-9a-f]+$",
        ),
        (
            json!({"amount": "1", "signers": [{"id": "a", "ID": "b"}]}),
            "`signers[0].ID` is unknown",
        ),
        (
            json!({"amount": "1", "signers": [1, 2, 3]}),
            "`signers` must have at most 2 item(s)",
        ),
    ] {
        let failure = client.error("probe_typed", arguments);
        assert_eq!(failure["code"], "INVALID_ARGUMENT");
        assert!(message(&failure).starts_with(expected), "{failure}");
    }
}

#[test]
fn a_key_is_never_repeated_wherever_it_is_put() {
    let (mut client, key) = (probe().start(), "de97d8624a438121b86a1956544bd72e");
    let mut seen = client
        .ok("probe_typed", json!({"amount": "1", "key": key}))
        .to_string();
    for (name, value) in [
        ("key", json!([key])),
        ("count", json!(key)),
        ("mode", json!(key)),
        ("private", json!(key)),
    ] {
        seen += &client
            .error("probe_typed", json!({"amount": "1", name: value}))
            .to_string();
    }
    seen += &client
        .request(
            "tools/call",
            json!({"name": "probe_typed", "arguments": key}),
        )
        .to_string();
    seen += &format!("{:?}{:?}", client.audit_lines(".probe"), client.close());
    assert!(!seen.contains(key), "{seen}");
}

#[test]
fn numbers_keep_every_digit_in_both_directions() {
    let text = format!(
        "[9000.000000000001,1.0,0.0000001,9007199254740993,18446744073709551616,1{}]",
        "0".repeat(76)
    );
    let value: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        probe().start().ok("probe_echo", json!({"value": value}))["value"].to_string(),
        text
    );
}
