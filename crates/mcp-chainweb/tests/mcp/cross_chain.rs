//! Following, finishing and diagnosing a cross-chain transfer.

use mcp_shared::testing::Client;
use serde_json::{Value, json};

use crate::{
    double::{Double, Reply, hash, unrun},
    support::*,
};

/// Sends 2 coins from chain 2 to chain 0, and mines that many blocks.
fn begun(blocks: usize) -> (Double, Client, Value) {
    let (node, mut client) = devnet();
    node.state().auto_mine = false;
    let transfer = json!({"from": "sender00", "to": Key::named("bob").account(), "amount": "2", "targetChainId": "0"});
    let built = client.ok(
        "chainweb_build_tx",
        json!({"chainId": "2", "transfer": transfer}),
    );
    let key = submit(&mut client, &built, &[&Key::sender00()]);
    node.state().mine(blocks);
    (node, client, key)
}

fn crossing(client: &mut Client, key: &Value) -> Value {
    client.ok("chainweb_tx_status", json!({"requestKey": key}))["crossChain"].take()
}

#[test]
fn the_request_key_alone_leads_to_the_finishing_command() {
    let (node, mut client, key) = begun(1);
    let finish = json!({"chainId": "0", "finish": {"requestKey": key}});
    assert_eq!(crossing(&mut client, &key)["state"], "waitingForProof");
    assert_eq!(
        client.error("chainweb_build_tx", finish.clone())["code"],
        "PROOF_NOT_READY"
    );
    node.state().mine(3);
    let mut ready = crossing(&mut client, &key);
    assert_eq!(
        (&ready["state"], &ready["targetChainId"]),
        (&json!("readyToFinish"), &json!("0"))
    );
    assert_says(
        &client.error(
            "chainweb_build_tx",
            json!({"chainId": "2", "finish": {"requestKey": key}}),
        )["message"],
        "goes to chain 0",
    );

    let built = client.ok("chainweb_build_tx", ready["buildTxArguments"].take());
    assert_eq!(
        (&built["sender"], &built["gasLimit"], &built["signers"]),
        (&json!("kadena-xchain-gas"), &json!(850), &json!([]))
    );
    let last_step = submit(&mut client, &built, &[]);
    node.state().mine(1);
    assert_eq!(crossing(&mut client, &key)["state"], "finished");
    assert!(crossing(&mut client, &last_step).is_null());
    assert_eq!(
        client.error("chainweb_build_tx", finish)["code"],
        "ALREADY_FINISHED"
    );
    assert!(
        node.requests("/spv")
            .iter()
            .all(|request| request.path.contains("/chain/2/"))
    );
}

#[test]
fn poll_and_local_keep_events_and_continuation() {
    let (node, mut client, key) = begun(1);
    let polled = mined(&mut client, "2", &key);
    let command = command_of(&node.requests("/send")[0].json()["cmds"][0]);
    let (exec, signer) = (&command["payload"]["exec"], &command["signers"][0]);
    let signers = json!([{"publicKey": signer["pubKey"], "capabilities": signer["clist"]}]);
    let local = client.ok(
        "chainweb_local",
        json!({"chainId": "2", "code": exec["code"], "data": exec["data"], "signers": signers}),
    );
    assert_eq!(polled["continuation"]["pactId"], key);
    for outcome in [polled, local] {
        let pact = &outcome["continuation"];
        assert_eq!(
            (&pact["step"], &pact["yield"]["provenance"]["targetChainId"]),
            (&json!(0), &json!("0"))
        );
        assert_eq!(
            (
                &pact["yield"]["data"]["amount"],
                &pact["continuation"]["args"][4]
            ),
            (&json!("2.0"), &json!("2.0"))
        );
        assert_eq!(
            (
                &outcome["events"][0]["name"],
                &outcome["events"][0]["params"][2]
            ),
            (&json!("TRANSFER_XCHAIN"), &json!("2.0"))
        );
    }
}

#[test]
fn a_stuck_transfer_says_why() {
    let (node, mut client, key) = begun(4);
    let bob = Key::named("bob");
    node.state()
        .world(0)
        .set_account("coin", &bob.account(), "1", keyset("keys-any", &[&bob]));
    let stuck = crossing(&mut client, &key);
    assert!(stuck["state"] == "stuck" && stuck["buildTxArguments"].is_null());
    assert_says(
        &stuck["reason"],
        "exists on the target chain with another guard",
    );
    assert_eq!(
        client.error(
            "chainweb_build_tx",
            json!({"chainId": "0", "finish": {"requestKey": key}})
        )["code"],
        "TRANSFER_STUCK"
    );

    let code = format!(
        r#"(coin.transfer-crosschain "sender00" "{}" (read-keyset "ks") "1" 1.0)"#,
        bob.account()
    );
    let scope = json!([{"name": "coin.GAS"}, {"name": "coin.TRANSFER_XCHAIN", "args": ["sender00", bob.account(), {"decimal": "1.0"}, "1"]}]);
    let arguments = json!({
        "chainId": "0", "code": code, "data": {"ks": keyset("keys-any", &[&bob])}, "sender": "sender00",
        "signers": [{"publicKey": Key::sender00().public(), "capabilities": scope}],
    });
    let built = client.ok("chainweb_build_tx", arguments);
    let key = submit(&mut client, &built, &[&Key::sender00()]);
    node.state().mine(4);
    assert_says(
        &crossing(&mut client, &key)["reason"],
        "does not fit the receiver's name",
    );
}

#[test]
fn a_step_is_finished_when_its_pact_has_gone_on_or_pact_4_says_so() {
    let (node, mut client, key) = begun(1);
    for message in [
        "Step mismatch in DefPactStep and defpact execution environment for defpact id: abc... Step: 1 Execution environment step: 2",
        "resumePact: pact completed: abc",
    ] {
        node.fail(
            "/local",
            1,
            Reply::json(200, unrun("", 0, "EvalError", message)),
        );
        assert_eq!(crossing(&mut client, &key)["state"], "finished");
    }
}

#[test]
fn a_transfer_nested_in_another_pact_is_followed() {
    let (node, mut client, key) = begun(1);
    {
        let mut state = node.state();
        let pact = &mut state.chains[2].blocks[1].transactions[0].1["continuation"];
        let mut inner = pact.clone();
        inner["pactId"] = hash("inner").into();
        pact["nested"] = json!({hash("inner"): inner});
        pact["yield"] = Value::Null;
    }
    let found = crossing(&mut client, &key);
    assert_eq!(
        (&found["state"], &found["targetChainId"], &found["pactId"]),
        (&json!("waitingForProof"), &json!("0"), &key)
    );
}

#[test]
fn a_node_that_fails_is_not_a_stuck_transfer() {
    let (node, mut client, key) = begun(4);
    node.fail("/spv", 1, Reply::text(400, "Internal error: disk"));
    assert_eq!(crossing(&mut client, &key)["state"], "unknown");
}

#[test]
fn a_proof_that_is_not_ready_is_no_error() {
    let (node, mut client, key) = begun(0);
    let ask =
        |source: Value| json!({"requestKey": key, "sourceChainId": source, "targetChainId": "0"});
    for said in [
        "Transaction hash not found",
        "too young",
        "can't be reached",
    ] {
        let answer = client.ok("chainweb_spv_proof", ask(json!("2")));
        assert_eq!(answer["ready"], false);
        assert_says(&answer["message"], said);
        node.state().mine(1);
    }
    node.state().mine(1);
    let found = client.ok("chainweb_spv_proof", ask(Value::Null));
    assert_eq!(
        (&found["ready"], &found["sourceChainId"]),
        (&json!(true), &json!("2"))
    );
    assert_says(
        &client.ok("chainweb_spv_proof", ask(json!("1")))["message"],
        "leave `sourceChainId` out",
    );
    assert_eq!(
        client.error("chainweb_spv_proof", ask(json!("0")))["code"],
        "SPV_SAME_CHAIN"
    );
    assert_eq!(
        client.ok(
            "chainweb_spv_proof",
            json!({"requestKey": hash(""), "targetChainId": "0"})
        )["ready"],
        false
    );
}

/// The arguments of `chainweb_continue_pact` for the transfer, and `more`.
fn continuation(client: &mut Client, key: &Value, more: Value) -> Value {
    let proof = client.ok(
        "chainweb_spv_proof",
        json!({"requestKey": key, "targetChainId": "0"}),
    )["proof"]
        .take();
    let mut arguments = json!({"pactId": key, "step": 1, "targetChainId": "0", "proof": proof});
    arguments
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    arguments
}

#[test]
fn continue_pact_submits_what_is_handed_back_with_or_without_a_signer() {
    let payer = Key::sender00();
    for (more, keys) in [
        (json!({}), vec![]),
        (json!({"signerKey": payer.public()}), vec![&payer]),
    ] {
        let (node, mut client, key) = begun(4);
        let mut arguments = continuation(&mut client, &key, more);
        let mut prepared = client.ok("chainweb_continue_pact", arguments.clone());
        assert_eq!(
            (&prepared["submitted"], node.requests("/send").len()),
            (&json!(false), 1)
        );
        arguments["sigs"] = sign(&prepared["unsignedTx"], &keys)["sigs"].take();
        arguments["unsignedTx"] = prepared["unsignedTx"].take();

        arguments["step"] = 2.into();
        assert_eq!(
            client.error("chainweb_continue_pact", arguments.clone())["code"],
            "TX_MISMATCH"
        );
        arguments["step"] = 1.into();
        let submitted = client.ok("chainweb_continue_pact", arguments);
        assert_eq!(submitted["submitted"], true);
        node.state().mine(1);
        assert_eq!(
            mined(&mut client, "0", &submitted["requestKey"])["events"][0]["name"],
            "TRANSFER_XCHAIN_RECD"
        );
    }
}

#[test]
fn refused_gas_names_the_payer_the_chain_and_the_cause() {
    let (node, mut client, key) = begun(4);
    let alice = Key::named("alice");
    node.state()
        .world(0)
        .set_account("coin", "poor", "0.00001", keyset("keys-all", &[&alice]));
    let missing_key = format!(
        "\"sender00\" pays for gas on chain 0; of its keys-all keyset, these keys do not sign for coin.GAS: {}",
        Key::sender00().public()
    );
    for (more, error, hint) in [
        (
            json!({"gasLimit": 851}),
            "Gas Limit must be smaller",
            "at most 850 gas",
        ),
        (
            json!({"gasPrice": "0.0000001"}),
            "Gas Price must be smaller",
            "asks for 850 at 0.0000001",
        ),
        (
            json!({"gasLimit": 400}),
            "Gas limit (400) exceeded",
            "a `sender` of your own on chain 0",
        ),
        (
            json!({"signerKey": alice.public()}),
            "Keyset failure",
            &*missing_key,
        ),
        (
            json!({"signerKey": alice.public(), "sender": "alice"}),
            "No value found",
            "on chain 0, and does not exist there",
        ),
        (
            json!({"signerKey": alice.public(), "sender": "poor"}),
            "Insufficient funds",
            "holds 0.00001 of the 0.0005",
        ),
    ] {
        let arguments = continuation(&mut client, &key, more);
        let prepared = client.ok("chainweb_continue_pact", arguments);
        assert!(prepared["preflight"]["ok"] == false && prepared["unsignedTx"].is_null());
        assert_says(&prepared["preflight"]["error"], error);
        assert_says(&prepared["preflight"]["hint"], hint);
    }
}

#[test]
fn a_webauthn_key_can_be_the_signer() {
    let (node, mut client, key) = begun(4);
    let passkey = command_of(&vectors()["webauthn"])["signers"][0]["pubKey"].take();
    node.state().world(0).set_account(
        "coin",
        "phone",
        "1",
        json!({"pred": "keys-all", "keys": [passkey]}),
    );
    let arguments = continuation(
        &mut client,
        &key,
        json!({"signerKey": passkey, "sender": "phone"}),
    );
    let prepared = client.ok("chainweb_continue_pact", arguments);
    assert_eq!(
        command_of(&prepared["unsignedTx"])["signers"][0]["scheme"],
        "WebAuthn"
    );
}
