//! Explaining a transaction.

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{double::hash, support::*};

fn explain(vector: &Value) -> Value {
    json!({"tx": {"cmd": vector["cmd"], "hash": vector["hash"], "sigs": vector["sigs"]}})
}

#[test]
fn hashes_and_signatures_match_the_vectors_with_no_request() {
    let ((node, mut client), vectors) = (devnet(), vectors());
    for vector in vectors["hashes"].as_array().unwrap() {
        assert_eq!(
            hash(vector["text"].as_str().unwrap()),
            vector["hash"],
            "the double's hash"
        );
    }
    for vector in vectors["commands"]
        .as_array()
        .unwrap()
        .iter()
        .chain([&vectors["webauthn"]])
    {
        let explained = client.ok("chainweb_explain_tx", explain(vector));
        assert_eq!(
            (&explained["requestKey"], &explained["fullySigned"]),
            (&vector["hash"], &json!(true)),
            "{explained:#}"
        );
    }
    for vector in vectors["invalid"].as_array().unwrap() {
        let explained = client.ok("chainweb_explain_tx", explain(vector));
        let signature = if vector["fault"] == "signature count" {
            "missing"
        } else {
            "invalid"
        };
        assert_eq!(
            (
                &explained["fullySigned"],
                &explained["signers"][0]["signature"]
            ),
            (&json!(false), &json!(signature))
        );
        assert_eq!(explained["hashValid"], vector["fault"] != "hash");
    }
    assert!(node.requests("").is_empty());
}

#[test]
fn a_webauthn_signature_counts_only_for_its_own_command() {
    let ((_node, mut client), mut vector) = (devnet(), vectors()["webauthn"].take());
    let forged = vector["sigs"][0]["sig"]
        .as_str()
        .unwrap()
        .replace("809/", "909/");
    let explained = client.ok(
        "chainweb_explain_tx",
        json!({"tx": {"cmd": vector["cmd"], "sigs": [{"sig": forged}]}}),
    );
    assert_eq!(explained["signers"][0]["signature"], "invalid");
    vector["cmd"] = vector["cmd"]
        .as_str()
        .unwrap()
        .replace("(+ 1 2)", "(+ 1 3)")
        .into();
    assert_eq!(
        client.ok("chainweb_explain_tx", explain(&vector))["signers"][0]["signature"],
        "invalid"
    );
}

#[test]
fn a_webauthn_key_may_be_an_eddsa_key() {
    let ((_node, mut client), key) = (devnet(), Key::named("alice"));
    let signer = json!({"pubKey": format!("WEBAUTHN-a4010103272006215820{}", key.public()), "scheme": "WebAuthn"});
    let tx = own_tx("1", |command| command["signers"][0] = signer);
    let (authenticator, client_data) = ([7; 37], json!({"challenge": tx["hash"]}).to_string());
    let sig = json!({
        "authenticatorData": STANDARD.encode(authenticator),
        "signature": STANDARD.encode(key.sign(&[&authenticator[..], &Sha256::digest(&client_data)].concat())),
        "clientDataJSON": URL_SAFE_NO_PAD.encode(client_data),
    });
    let explained = client.ok(
        "chainweb_explain_tx",
        json!({"tx": {"cmd": tx["cmd"], "sigs": [{"sig": sig.to_string()}]}}),
    );
    assert_eq!(explained["fullySigned"], true);
}

#[test]
fn it_says_what_a_command_does_who_signs_its_fee_and_its_expiry() {
    let ((_node, mut client), commands) = (devnet(), vectors()["commands"].take());
    let [alice, bob] = ["alice", "bob"].map(Key::named);
    let explained = client.ok("chainweb_explain_tx", explain(&commands[5]));
    let action = format!(
        r#"(coin.transfer-crosschain "{}" "{}" {{"keys":["{}"],"pred":"keys-all"}} "1" 2.0)"#,
        alice.account(),
        bob.account(),
        bob.public()
    );
    assert_eq!(explained["actions"], json!([action]));
    assert_eq!(
        explained["signers"][0]["capabilities"][1]["args"],
        json!([alice.account(), bob.account(), "2.0", "1"])
    );
    assert_eq!(
        (&explained["maxFee"], &explained["expiresAt"]),
        (&json!("0.000025"), &json!("2026-09-21T14:23:20Z"))
    );

    let deployment = client.ok("chainweb_explain_tx", explain(&commands[3]));
    assert_eq!(deployment["actions"][1], "Deploys module free.m.");
    assert_says(
        &deployment["warnings"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()
            .clone(),
        "unscoped",
    );
    assert_says(
        &client.ok("chainweb_explain_tx", explain(&commands[6]))["actions"][0],
        "Runs step 1 of pact",
    );
}

#[test]
fn what_wallets_write_is_understood() {
    let (_node, mut client) = devnet();
    let tx = own_tx("1", |command| {
        command["payload"]["cont"] = Value::Null;
        command["meta"]["gasPrice"] = "0.00000001".into();
        command["meta"]["creationTime"] = 1000.25.into();
        command["signers"].as_array_mut().unwrap().extend([
            json!({"pubKey": "b"}),
            json!({"pubKey": "c"}),
            json!({"pubKey": "d", "scheme": "SLH-DSA"}),
        ]);
    });
    let sigs = json!([tx["sigs"][0], null, {"pubKey": "c"}, {"sig": "00"}]);
    let explained = client.ok(
        "chainweb_explain_tx",
        json!({"tx": json!({"cmd": tx["cmd"], "sigs": sigs}).to_string()}),
    );
    let verdicts: Vec<_> = explained["signers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|signer| &signer["signature"])
        .collect();
    assert_eq!(verdicts, ["valid", "missing", "missing", "unknownScheme"]);
    assert_eq!(explained["expired"], true);
}

#[test]
fn a_command_that_parsers_could_read_in_two_ways_is_refused() {
    let (_node, mut client) = devnet();
    let cmd = own_tx("1", |_| {})["cmd"].take();
    for (from, to, cause) in [
        (
            r#""data":{}"#,
            r#""data":{"to":"alice","t\u006f":"mallory"}"#,
            "\"to\" appears twice",
        ),
        (
            r#"{"exec""#,
            r#"{"cont":{"pactId":"a","step":1,"rollback":false},"exec""#,
            "exactly one",
        ),
        (
            r#""data":{}"#,
            &format!(r#""data":{}"#, "[".repeat(10_000)),
            "recursion limit",
        ),
    ] {
        let error = client.error(
            "chainweb_explain_tx",
            json!({"tx": {"cmd": cmd.as_str().unwrap().replace(from, to)}}),
        );
        assert_says(&error["message"], cause);
    }
}

#[test]
fn a_dry_run_gives_the_nodes_verdict() {
    let (_node, mut client) = devnet();
    let mut dry_run = |tx| client.ok("chainweb_explain_tx", json!({"tx": tx, "dryRun": true}));
    assert_eq!(
        dry_run(own_tx("(+ 1 2)", |_| {}))["dryRun"]["outcome"]["result"],
        3
    );
    let foreign = dry_run(own_tx("1", |command| {
        command["networkId"] = "mainnet01".into()
    }));
    assert_says(&foreign["dryRun"]["error"], "Network id mismatch");
    assert_says(&foreign["warnings"][0], "not for the network");
}
