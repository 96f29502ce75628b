//! `transfer_assets`.

use serde_json::json;

use crate::support::node::{KEY, Node};
use crate::support::{Bench, assert_error, events, id, number, playground, tap, text};

#[test]
fn an_address_and_a_contract_each_get_their_kind_of_transfer() {
    let mut bench = Bench::new();
    for (recipient, kind) in [(id(9), "address"), (bench.contract.clone(), "contract")] {
        let preview = bench.ok(
            "transfer_assets",
            json!({"recipient": recipient, "amount": 70, "mode": "simulate"}),
        );
        assert_eq!(
            (bench.balance(&recipient), preview.get("tx_hash")),
            (0, None)
        );

        let sent = bench.ok(
            "transfer_assets",
            json!({"recipient": recipient, "amount": 70, "recipient_type": kind}),
        );
        assert_eq!(
            (bench.balance(&recipient), &sent["recipient_type"]),
            (70, &json!(kind))
        );
        assert_eq!(
            sent["movements"],
            json!([{"kind": "transfer", "from": sent["sender"], "to": recipient, "asset_id": sent["asset_id"], "amount": "70"}])
        );
        assert_eq!(
            (&preview["movements"], &preview["fee"]),
            (&sent["movements"], &sent["fee"])
        );
        assert!(sent["tx_hash"].is_string() && sent["receipts"].is_array());
    }
}

#[test]
fn another_asset_is_sent_and_its_change_comes_back() {
    let mut bench = Bench::new();
    let asset = text(&events(&bench.live("mint", json!([50])), "Mint")[0]["asset_id"]);
    let signer = bench.info("signer");
    bench.live("withdraw", json!([signer, asset, 50]));
    let before = bench.balance(&signer);
    let sent = bench.ok(
        "transfer_assets",
        json!({"recipient": id(9), "amount": 20, "asset_id": asset}),
    );
    assert_eq!(bench.balance(&signer), before - number(&sent["fee"]));
    for (owner, amount) in [(signer, "30"), (id(9), "20")] {
        assert_eq!(
            bench.ok("get_balances", json!({"owner": owner, "asset_id": asset}))["balances"][0]["amount"],
            amount
        );
    }
}

#[test]
fn a_recipient_where_coins_would_be_lost_is_refused() {
    // No contract minted this asset, as with one that a chain starts with.
    let node = Node::with(|_, state| {
        let coin = state.coins[0].clone();
        state.coins.push(fuel_core::chain_config::CoinConfig {
            asset_id: [4; 32].into(),
            output_index: 1,
            ..coin
        });
    });
    let mut bench = Bench::on(node.launch(KEY));
    let minting = bench.live("mint", json!([1]));
    bench.write(
        "large.bin",
        [playground::bytecode(), vec![0; 105_000]].concat(),
    );
    let large = bench.ok(
        "deploy_contract",
        json!({"bytecode": "large.bin", "mode": "live"}),
    );
    let block = tap::post(
        node.address(),
        r#"{"query": "{ chain { latestBlock { id } } }"}"#,
    );
    let block = &block[block.find("0x").unwrap()..][..66];
    for (recipient, words) in [
        (id(0), "the zero address"),
        (bench.info("base_asset_id"), "an asset id"),
        (
            text(&events(&minting, "Mint")[0]["asset_id"]),
            "an asset id",
        ),
        (id(4), "an asset id"),
        (text(&large["blob_ids"][0]), "a blob id"),
        (text(&minting["tx_hash"]), "a transaction id"),
        (block.into(), "a block id"),
    ] {
        assert_error(
            &bench.error(
                "transfer_assets",
                json!({"recipient": recipient, "amount": 1}),
            ),
            "RECIPIENT_REFUSED",
            words,
        );
        assert_eq!(bench.balance(&recipient), 0);
    }
}

#[test]
fn a_recipient_of_another_type_than_expected_is_refused() {
    let mut bench = Bench::new();
    for (recipient, kind, words) in [
        (id(9), "contract", "no contract"),
        (bench.contract.clone(), "address", "is a contract"),
    ] {
        let error = bench.error(
            "transfer_assets",
            json!({"recipient": recipient, "amount": 1, "recipient_type": kind}),
        );
        assert_error(&error, "RECIPIENT_REFUSED", words);
    }
    assert_error(
        &bench.error("transfer_assets", json!({"recipient": id(9), "amount": 0})),
        "INVALID_ARGUMENT",
        "above 0",
    );
}
