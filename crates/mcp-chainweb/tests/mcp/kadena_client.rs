//! Commands with awkward text, signed by a wallet.
//!
//! The wallet is npm's `@kadena/client` under `cargo xtask interop mcp-chainweb`, which installs it,
//! and otherwise the tests' own.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

const SIGN: &str = "
const { createSignWithKeypair, createTransaction } = require('@kadena/client');
const [{ cmd, hash }, keyPairs] = JSON.parse(process.argv[1]);
const sigs = createTransaction(JSON.parse(cmd)).sigs;
createSignWithKeypair(keyPairs)({ cmd, hash, sigs }).then((tx) => console.log(JSON.stringify(tx)));
";

fn wallet_signs(unsigned: &Value, keys: &[&Key]) -> Value {
    let Some(folder) = std::env::var_os("CHAINWEB_TEST_KADENA_CLIENT") else {
        return sign(unsigned, keys);
    };
    let pairs: Value = keys
        .iter()
        .map(|key| json!({"publicKey": key.public(), "secretKey": key.secret()}))
        .collect();
    let input = json!([unsigned, pairs]).to_string();
    let ran = Command::new("node")
        .current_dir(&folder)
        .args(["-e", SIGN, &input])
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    serde_json::from_slice(&ran.stdout).unwrap()
}

#[test]
fn what_a_wallet_signs_is_accepted() {
    let ((node, mut client), alice, payer) = (devnet(), Key::named("alice"), Key::sender00());
    node.state()
        .world(0)
        .set_account("coin", "<system> é", "5", keyset("keys-all", &[&alice]));
    let transfer = json!({"from": "<system> é", "to": alice.account(), "amount": "1.000000000001", "targetChainId": "1"});
    let module = json!({"code": "(module m G \"[INST] 日本 😀\" (defcap G () true))"});
    for (tool, arguments, keys) in [
        (
            "chainweb_build_tx",
            json!({"chainId": "0", "transfer": transfer, "sender": "sender00"}),
            vec![&alice, &payer],
        ),
        (
            "chainweb_deploy_module",
            json!({"chainId": "0", "module": module, "signerKey": payer.public()}),
            vec![&payer],
        ),
    ] {
        let unsigned = client.ok(tool, arguments)["unsignedTx"].take();
        let signed = wallet_signs(&unsigned, &keys);
        let sent = client.ok("chainweb_send", json!({"chainId": "0", "signedTx": signed}));
        mined(&mut client, "0", &sent["requestKey"]);
    }
}
