//! The operator's limits on what is signed.

use serde_json::json;

use crate::support::node::{KEY, Node, signing_at};
use crate::support::tap::{Tap, is_submit};
use crate::support::{Bench, assert_error, id, launch};

#[test]
fn another_chain_is_signed_for_only_when_listed_and_capped() {
    let node = Node::with(|rules, _| rules.set_chain_id(9889.into()));
    let mut allowed = Bench::on(
        node.launch(KEY)
            .env("FORC_CALL_LIVE_CHAINS", "7, 9889")
            .env("FORC_CALL_MAX_AMOUNT", "50"),
    );
    allowed.ok("transfer_assets", json!({"recipient": id(9), "amount": 50}));

    let tap = Tap::before(node.address());
    let mut bench = Bench::undeployed(signing_at(tap.address, KEY));
    bench.contract = allowed.contract.clone();
    for error in [
        bench.fail("increment", json!([1]), json!({"mode": "live"})),
        bench.error(
            "transfer_assets",
            json!({"recipient": id(9), "amount": 1, "signing_key": id(KEY)}),
        ),
        bench.error(
            "deploy_contract",
            json!({"bytecode": "playground.bin", "salt": id(2), "mode": "live"}),
        ),
    ] {
        assert_error(&error, "CHAIN_NOT_ALLOWED", "9889");
    }
    assert_eq!(
        bench.run("increment", json!([1]), json!({"mode": "simulate"}))["result"],
        "1"
    );
    assert_eq!(bench.ok("get_node_info", json!({}))["live_allowed"], false);
    assert!(!tap.take().iter().any(|body| is_submit(body)));
}

#[test]
fn the_amount_of_any_asset_is_capped() {
    let mut bench = Bench::on(launch().env("FORC_CALL_MAX_AMOUNT", "100"));
    assert_eq!(
        bench.run("deposit", json!([]), json!({"mode": "live", "amount": 100}))["result"],
        "100"
    );
    for error in [
        bench.fail("deposit", json!([]), json!({"mode": "live", "amount": 101})),
        bench.error(
            "transfer_assets",
            json!({"recipient": id(9), "amount": 101, "asset_id": id(4)}),
        ),
    ] {
        assert_error(
            &error,
            "AMOUNT_OVER_LIMIT",
            "101 is above the operator's limit of 100",
        );
    }
}

#[test]
fn the_fee_is_capped_by_default_and_by_the_operator() {
    let mut bench = Bench::new();
    let error = bench.fail(
        "increment",
        json!([1]),
        json!({"mode": "live", "gas_price": "1000000000"}),
    );
    assert_error(&error, "FEE_OVER_LIMIT", "limit of 1000000 ");
    assert_eq!(bench.read("count", json!([])), "0");

    let mut client = launch().env("FORC_CALL_MAX_FEE", "1").start();
    assert_error(
        &client.error("transfer_assets", json!({"recipient": id(9), "amount": 1})),
        "FEE_OVER_LIMIT",
        "limit of 1 ",
    );
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    for (name, value, words) in [
        ("LIVE_CHAINS", "9889", "FORC_CALL_MAX_AMOUNT is not set"),
        ("LIVE_CHAINS", "0,mainnet", "FORC_CALL_LIVE_CHAINS: item 2"),
        ("MAX_AMOUNT", "1.5", "FORC_CALL_MAX_AMOUNT"),
        ("MAX_FEE", "-1", "FORC_CALL_MAX_FEE"),
        (
            "ALLOWED_ORIGINS",
            "https://example.org/path",
            "FORC_CALL_ALLOWED_ORIGINS: item 1",
        ),
        (
            "NODE_URL",
            "https://example.org",
            "FORC_CALL_ALLOWED_ORIGINS",
        ),
        ("WORKSPACE_ROOT", "/", "FORC_CALL_WORKSPACE_ROOT"),
    ] {
        let exited = launch().env(format!("FORC_CALL_{name}"), value).run(&[]);
        assert!(
            exited.status == Some(13) && exited.stderr.contains(words),
            "{exited:?}"
        );
    }
}
