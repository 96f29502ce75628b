//! `get_node_info`, `get_balances` and `get_transaction`.

use fuel_core::chain_config::CoinConfig;
use fuel_vm::fuel_tx::ContractId;
use fuels::accounts::provider::Provider;
use fuels::accounts::signers::private_key::PrivateKeySigner;
use fuels::accounts::wallet::Wallet;
use fuels::core::codec::{EncoderConfig, LogDecoder, encode_fn_selector};
use fuels::programs::calls::CallHandler;
use fuels::types::Token;
use serde_json::json;

use crate::support::node::{KEY, Node, OTHER_KEY, address, tapped};
use crate::support::tap::Fate;
use crate::support::{ABI, Bench, assert_error, events, id, launch, number, text, with};

#[test]
fn the_embedded_node_is_on_loopback_and_charges_in_a_base_asset_that_is_not_zero() {
    let info = launch()
        .start()
        .ok("get_node_info", json!({"node_url": "embedded"}));
    assert!(text(&info["url"]).starts_with("http://127.0.0.1:"));
    assert_eq!(
        (
            &info["chain_id"],
            &info["block_height"],
            &info["live_allowed"]
        ),
        (&json!("0"), &json!(0), &json!(true))
    );
    assert!(
        info["base_asset_id"] != id(0)
            && number(&info["gas_price"]) > 0
            && info["signer"].is_string()
    );
}

#[test]
fn balances_come_in_pages_and_may_exceed_a_u64() {
    let node = Node::with(|_, state| {
        let first = state.coins[0].clone();
        let coin = |(asset, output_index)| CoinConfig {
            asset_id: [asset; 32].into(),
            amount: u64::MAX,
            output_index,
            ..first.clone()
        };
        state
            .coins
            .extend([(0xfe, 1), (0xff, 2), (0xff, 3)].map(coin));
    });
    let mut client = node.launch(KEY).start();
    let first = client.ok("get_balances", json!({"limit": 2}));
    assert_eq!(
        (&first["owner"], &first["owner_type"]),
        (&json!(format!("0x{}", address(KEY))), &json!("address"))
    );
    assert_eq!(first["balances"].as_array().unwrap().len(), 2);
    let rest = client.ok(
        "get_balances",
        json!({"limit": 2, "cursor": first["next_cursor"]}),
    );
    assert_eq!(
        rest["balances"],
        json!([{"asset_id": id(0xff), "amount": (2 * u128::from(u64::MAX)).to_string()}])
    );
    assert!(rest.get("next_cursor").is_none());
    assert_eq!(
        client.ok("get_balances", json!({"owner": id(9), "limit": 500}))["balances"],
        json!([])
    );
}

#[test]
fn a_contracts_balances_are_listed() {
    let mut bench = Bench::new();
    let minted = bench.live("mint", json!([8]));
    let arguments = json!({"owner": bench.contract});
    let listed = bench.ok("get_balances", arguments);
    assert_eq!(listed["owner_type"], "contract");
    assert_eq!(
        listed["balances"],
        json!([{"asset_id": events(&minted, "Mint")[0]["asset_id"], "amount": "8"}])
    );
}

#[test]
fn a_transaction_that_the_rust_sdk_sent_is_decoded() {
    let node = Node::start();
    let mut bench = Bench::on(node.launch(KEY));
    let contract: ContractId = bench.contract.parse().unwrap();
    let hash = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let provider = Provider::connect(node.address().to_string()).await.unwrap();
        let wallet = Wallet::new(
            PrivateKeySigner::new(id(OTHER_KEY).parse().unwrap()),
            provider,
        );
        let logs = LogDecoder::new(Default::default(), Default::default());
        let selector = encode_fn_selector("increment");
        let call = CallHandler::<_, _, u64>::new_contract_call(
            contract,
            wallet,
            selector,
            &[Token::U64(6)],
            logs,
            false,
            EncoderConfig::default(),
        );
        call.call().await.unwrap().tx_id.unwrap().to_string()
    });
    let past = bench.ok(
        "get_transaction",
        json!({"tx_hash": hash, "abi": ABI, "verbosity": 2}),
    );
    assert_eq!(
        (&past["status"], &past["block_height"]),
        (&json!("success"), &json!(2))
    );
    assert_eq!(past["logs"][0]["value"], json!({"by": "6", "total": "6"}));
    assert!(text(&past["trace"]).contains("::increment(6)"), "{past}");

    let without_abi = bench.ok("get_transaction", json!({"tx_hash": hash}));
    assert_eq!(
        without_abi["logs"][0]["value"],
        format!("0x{:016x}{0:016x}", 6)
    );
    assert_error(
        &bench.error("get_transaction", json!({"tx_hash": id(3)})),
        "TRANSACTION_NOT_FOUND",
        "no such transaction",
    );
}

#[test]
fn a_transaction_outside_any_block_is_pending_or_dropped() {
    for (status, expected) in [
        (
            json!({"__typename": "SubmittedStatus", "time": "4611686020000000000"}),
            json!({"status": "pending"}),
        ),
        (
            json!({"__typename": "SqueezedOutStatus", "reason": "too cheap"}),
            json!({"status": "dropped", "reason": "too cheap"}),
        ),
    ] {
        let (_node, tap, mut bench) = tapped();
        let answer = json!({"data": {"transaction": {"rawPayload": "0x", "status": status}}});
        tap.rule(move |body| match body.contains("rawPayload") {
            true => Fate::Answer("200 OK".into(), answer.to_string()),
            false => Fate::Pass,
        });
        assert_eq!(
            bench.ok("get_transaction", json!({"tx_hash": id(3)})),
            with(expected, json!({"tx_hash": id(3)}))
        );
    }
}
