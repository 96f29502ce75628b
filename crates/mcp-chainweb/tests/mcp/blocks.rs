//! Blocks and their transactions.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_block_lists_its_transactions_by_height_or_hash() {
    let (node, mut client) = devnet();
    node.state().auto_mine = false;
    let txs = ["(+ 1 2)", "(+ 3 4)"].map(|code| own_tx(code, |_| {}));
    for tx in &txs {
        client.ok("chainweb_send", json!({"chainId": "0", "signedTx": tx}));
    }
    node.state().mine(2);
    assert_eq!(client.ok("chainweb_block", json!({}))["heights"]["19"], 2);
    assert_eq!(
        client.ok("chainweb_block", json!({"chainId": "0"}))["transactionCount"],
        0
    );

    let block = client.ok(
        "chainweb_block",
        json!({"chainId": "0", "height": 1, "limit": 1}),
    );
    assert_eq!(
        (&block["transactions"][0]["summary"], &block["nextOffset"]),
        (&json!("(+ 1 2)"), &json!(1))
    );
    let rest = client.ok(
        "chainweb_block",
        json!({"chainId": "0", "hash": block["hash"], "offset": 1, "details": true}),
    );
    assert_eq!(
        (
            &rest["transactions"][0]["cmd"],
            &rest["transactions"][0]["outcome"]["result"]
        ),
        (&txs[1]["cmd"], &json!(7))
    );

    for missing in [
        json!({"chainId": "0", "height": 3}),
        json!({"chainId": "1", "hash": block["hash"]}),
    ] {
        assert_eq!(
            client.error("chainweb_block", missing)["code"],
            "BLOCK_NOT_FOUND"
        );
    }
    assert_says(
        &client.error("chainweb_block", json!({"height": 1}))["message"],
        "need `chainId`",
    );
}

#[test]
fn a_block_from_the_days_of_pact_4_is_read() {
    let (node, mut client) = devnet();
    let genesis = own_tx("(coin.coinbase \"a\" (read-keyset \"a\") 1.0)", |command| {
        command["payload"]["exec"]["data"] = Value::Null;
        (command["signers"], command["networkId"]) = (json!([]), Value::Null);
        command["meta"] = json!({"creationTime": 0, "ttl": 172800, "gasLimit": 0, "chainId": "", "gasPrice": 0, "sender": ""});
    });
    let loose = own_tx("(enforce false \"no\")", |command| {
        command["payload"]["cont"] = Value::Null;
        command["meta"]["gasLimit"] = "600".into();
        command["meta"]["creationTime"] = 1_600_000_000.5.into();
    });
    let error = json!({"callStack": ["<interactive>:0:0: (enforce false \"no\")"], "type": "TxFailure", "message": "no", "info": ""});
    node.state().chains[0].blocks[0].transactions = [
        (genesis, json!({"status": "success", "data": "Write succeeded"})),
        (loose, json!({"status": "failure", "error": error})),
    ]
    .map(|(tx, result)| {
        let output = json!({"gas": 0, "result": result, "reqKey": tx["hash"], "logs": null, "metaData": null, "continuation": null, "txId": null});
        (tx, output)
    })
    .into();
    let block = client.ok("chainweb_block", json!({"chainId": "0", "height": 0}));
    let (first, second) = (&block["transactions"][0], &block["transactions"][1]);
    assert_eq!(
        (&first["status"], &first["sender"]),
        (&json!("success"), &json!(""))
    );
    assert_eq!(
        (&second["error"], &second["sender"]),
        (&json!("no"), &json!("sender00"))
    );
}
