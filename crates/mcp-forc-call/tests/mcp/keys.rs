//! Who signs, and that no key is ever shown.

use serde_json::{Value, json};

use crate::support::node::{KEY, OTHER_KEY, address, tapped};
use crate::support::{ABI, Bench, assert_error, id, launch, with};

fn transfer(more: Value) -> Value {
    with(json!({"recipient": id(9), "amount": 1}), more)
}

#[test]
fn there_is_no_default_key_and_the_throwaway_signs_nowhere_else() {
    let mut bench = Bench::new();
    // The very same node, reached by its address like any other.
    let url = bench.info("url");
    let error = bench.fail(
        "increment",
        json!([1]),
        json!({"mode": "live", "node_url": url}),
    );
    assert_error(&error, "SIGNING_KEY_MISSING", "no default");
    assert_error(
        &bench.error("transfer_assets", transfer(json!({"node_url": url}))),
        "SIGNING_KEY_MISSING",
        "no default",
    );
    let deployment =
        json!({"bytecode": "playground.bin", "salt": id(2), "mode": "live", "node_url": url});
    assert_error(
        &bench.error("deploy_contract", deployment),
        "SIGNING_KEY_MISSING",
        "no default",
    );
    assert_eq!(
        bench.ok("get_node_info", json!({"node_url": url}))["signer"],
        json!(null)
    );
    assert_ne!(
        bench.info("signer"),
        Bench::undeployed(launch()).info("signer")
    );
}

#[test]
fn the_operators_key_signs_unless_the_call_brings_one() {
    let mut bench = Bench::on(launch().env("FORC_CALL_SIGNING_KEY", id(KEY)));
    let [own, other] = [KEY, OTHER_KEY].map(|key| format!("0x{}", address(key)));
    assert_eq!(bench.live("sender", json!([]))["result"], own);
    bench.ok(
        "transfer_assets",
        json!({"recipient": other, "amount": 10_000}),
    );
    assert_eq!(
        bench.run(
            "sender",
            json!([]),
            json!({"mode": "live", "signing_key": &id(OTHER_KEY)[2..]})
        )["result"],
        other
    );
    assert_error(
        &bench.fail(
            "sender",
            json!([]),
            json!({"mode": "live", "sender": other}),
        ),
        "INVALID_ARGUMENT",
        "`sender`",
    );
}

#[test]
fn no_key_reaches_an_answer_a_log_the_audit_or_the_node() {
    let (_node, tap, mut bench) = tapped();
    let key = id(OTHER_KEY);
    let mut shown = bench
        .ok(
            "transfer_assets",
            transfer(json!({"signing_key": key, "verbosity": 3})),
        )
        .to_string();
    let malformed = [
        json!(&key[..60]),
        json!(format!("{key}6b")),
        json!(format!("{key}z")),
        json!(format!("0xffffffffffffffffffffffffffffffff{}", &key[34..])),
        json!([key]),
        json!({"key": key}),
    ];
    for signing_key in malformed {
        shown += &bench
            .error(
                "transfer_assets",
                transfer(json!({"signing_key": signing_key})),
            )
            .to_string();
    }
    for misplaced in [
        json!({"private_key": key}),
        json!({"recipient": key, "signing_key": key}),
        json!({"recipient": id(KEY)}),
        json!({"sender": id(KEY), "mode": "simulate"}),
        json!({"amount": key}),
        json!({"mode": key}),
        json!({"node_url": key}),
    ] {
        shown += &bench
            .error("transfer_assets", transfer(misplaced))
            .to_string();
    }
    shown += &bench.ok("get_node_info", json!({})).to_string();
    let audit = bench.audit_lines(".mcp-forc-call");
    // The key is left out of the hash too, so two calls that differ only in it hash alike.
    assert_eq!(audit[2]["inputHash"], audit[3]["inputHash"]);
    shown += &(Value::from(audit).to_string() + &bench.close().stderr + &tap.take().concat());
    for key in [KEY, OTHER_KEY] {
        assert!(!shown.contains(&id(key)[2..18]), "{shown}");
    }
}

#[test]
fn a_malformed_key_in_the_environment_stops_the_start_unseen() {
    let exited = launch()
        .env("FORC_CALL_SIGNING_KEY", &id(KEY)[..50])
        .run(&[]);
    assert_eq!(exited.status, Some(13));
    assert!(
        exited
            .stderr
            .contains("FORC_CALL_SIGNING_KEY: it has 48 hex digits")
            && !exited.stderr.contains("5a5a"),
        "{}",
        exited.stderr
    );
}

#[test]
fn a_key_in_place_of_any_id_or_value_goes_nowhere() {
    let (_node, tap, mut bench) = tapped();
    let (key, other) = (id(KEY), id(OTHER_KEY));
    let nested =
        json!([{"owner": {"Address": key[2..].to_uppercase()}, "items": [], "next": null}]);
    let own = bench.arguments(
        "withdraw",
        json!([other, id(1), 1]),
        json!({"signing_key": other}),
    );
    for (tool, arguments) in [
        ("get_balances", json!({"owner": key})),
        ("get_balances", json!({"asset_id": key})),
        ("get_transaction", json!({"tx_hash": key})),
        (
            "list_contract_functions",
            json!({"contract_id": key, "abi": ABI}),
        ),
        (
            "deploy_contract",
            json!({"bytecode": "playground.bin", "salt": key}),
        ),
        ("transfer_assets", transfer(json!({"asset_id": key}))),
        (
            "call_contract",
            bench.arguments("echo_page", nested, json!({})),
        ),
        ("call_contract", own),
    ] {
        assert_error(
            &bench.error(tool, arguments),
            "INVALID_ARGUMENT",
            "the private key itself",
        );
    }
    assert!(tap.take().is_empty());
}
