//! Sending a signed transaction, and learning what became of it.

use serde_json::{Value, json};

use crate::{
    double::{Double, Reply, hash},
    support::*,
};

fn on_chain_0(tx: &Value) -> Value {
    json!({"chainId": "0", "signedTx": tx})
}

#[test]
fn a_valid_transaction_is_sent_byte_for_byte() {
    let (node, mut client) = devnet();
    let cmd = format!("{:#}\r\n", command_of(&own_tx("(+ 1 2)", |_| {})));
    let tx = sign(
        &json!({"hash": hash(&cmd), "cmd": cmd}),
        &[&Key::sender00()],
    );
    let sent = client.ok("chainweb_send", on_chain_0(&tx));
    assert_eq!(
        (&sent["requestKey"], &sent["preflight"]["ok"]),
        (&tx["hash"], &json!(true))
    );
    assert_eq!(node.requests("/send")[0].json(), json!({"cmds": [tx]}));
    assert_eq!(mined(&mut client, "0", &tx["hash"])["result"], 3);

    let again = client.error("chainweb_send", on_chain_0(&tx));
    assert_says(&again["hint"], "mined before");
    assert!(again["mayBeSubmitted"].is_null());
    node.script_failure("(+", "Insufficient funds");
    assert_eq!(
        client.error("chainweb_send", on_chain_0(&tx))["code"],
        "ALREADY_MINED"
    );
}

#[test]
fn hash_signatures_chain_and_network_are_checked_before_any_request() {
    let (node, mut client) = devnet();
    let mut refusal = |tx: &Value| client.error("chainweb_send", on_chain_0(tx))["code"].take();
    for vector in vectors()["invalid"].as_array().unwrap() {
        let wanted = if vector["fault"] == "hash" {
            "HASH_MISMATCH"
        } else {
            "SIGNATURE_INVALID"
        };
        assert_eq!(
            refusal(&json!({"cmd": vector["cmd"], "hash": vector["hash"], "sigs": vector["sigs"]})),
            wanted
        );
    }
    let valid = own_tx("1", |_| {});
    for sigs in [json!([null]), json!([valid["sigs"][0], valid["sigs"][0]])] {
        assert_eq!(
            refusal(&json!({"cmd": valid["cmd"], "hash": valid["hash"], "sigs": sigs})),
            "SIGNATURE_INVALID"
        );
    }
    assert_eq!(
        refusal(&own_tx("1", |command| command["meta"]["chainId"] = "1".into())),
        "CHAIN_MISMATCH"
    );
    assert_eq!(
        refusal(&own_tx("1", |command| command["networkId"] = "mainnet01".into())),
        "NETWORK_ID_MISMATCH"
    );
    assert_eq!(
        refusal(&own_tx("1", |command| command["meta"] = json!({}))),
        "INVALID_COMMAND"
    );
    assert!(node.requests("").is_empty());
}

#[test]
fn an_expired_transaction_says_when_it_was_valid() {
    let mut client = any_devnet().start();
    let error = client.error(
        "chainweb_send",
        on_chain_0(&any_devnet_tx("1", |command| {
            command["meta"]["creationTime"] = 0.into()
        })),
    );
    assert_eq!(error["code"], "PREFLIGHT_FAILED");
    assert_says(&error["message"], "Tx time outside of valid range");
    assert_says(&error["hint"], "1970-01-01T00:10:00Z");
}

#[test]
fn a_refusal_by_the_mempool_is_passed_on() {
    let mut client = any_devnet().start();
    let error = client.error(
        "chainweb_send",
        on_chain_0(&any_devnet_tx("1", |command| {
            command["meta"]["gasPrice"] = 1e-9.into()
        })),
    );
    assert_says(&error["message"], "below minimum gas price");
    assert!(error["mayBeSubmitted"].is_null() && error["retryable"] == false);
}

#[test]
fn a_wallet_whose_clock_is_ahead_learns_the_nodes_time() {
    let tx = any_devnet_tx("1", |command| {
        command["meta"]["creationTime"] = (jiff::Timestamp::now().as_second() + 3600).into()
    });
    let error = any_devnet().start().error("chainweb_send", on_chain_0(&tx));
    assert_says(&error["message"], "creation time too far in the future");
    assert_says(&error["hint"], "the node's clock says");
}

#[test]
fn a_lost_answer_still_gives_the_request_key_and_is_never_retried() {
    let wrong_key = Reply::json(200, json!({"requestKeys": [hash("another")]}));
    for reply in [
        Reply::text(504, "<html>Gateway Time-out</html>"),
        Reply::HangUp,
        Reply::Silence,
        Reply::text(200, "<html>"),
        wrong_key,
    ] {
        let node = Double::start("development");
        let mut client = launch("devnet", &node.origin)
            .env("PACT_COMMUNITY_CHAINWEB_TIMEOUT_MS", "3000")
            .start();
        node.lose_answer("/send", reply);
        let tx = own_tx("(+ 1 2)", |_| {});
        let error = client.error("chainweb_send", on_chain_0(&tx));
        assert_eq!(
            (&error["requestKey"], &error["mayBeSubmitted"]),
            (&tx["hash"], &json!(true)),
            "{error}"
        );
        assert_says(&error["message"], "may be in");
        assert_eq!(node.requests("/send").len(), 1);
        mined(&mut client, "0", &error["requestKey"]);
    }
}

#[cfg(unix)]
#[test]
fn a_send_that_is_interrupted_still_gives_the_request_key() {
    use std::process::{Command, Stdio};

    let (node, home, tx) = (
        Double::start("development"),
        tempfile::tempdir().unwrap(),
        own_tx("1", |_| {}),
    );
    node.lose_answer("/send", Reply::Silence);
    let mut command = launch("devnet", &node.origin).command(home.path());
    let mut child = command
        .args(["call", "chainweb_send", &on_chain_0(&tx).to_string()])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    while node.requests("/send").is_empty() {
        assert!(
            child.try_wait().unwrap().is_none(),
            "it ended without sending"
        );
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh")
        .args(["-c", &format!("kill {}", child.id())])
        .status()
        .unwrap();
    let error: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(
        (&error["code"], &error["requestKey"]),
        (&json!("CANCELLED"), &tx["hash"])
    );
}

#[test]
fn poll_waits_for_the_confirmation_depth() {
    let (node, mut client) = devnet();
    node.state().auto_mine = false;
    let key =
        client.ok("chainweb_send", on_chain_0(&own_tx("(+ 1 2)", |_| {})))["requestKey"].take();
    node.state().mine(2);
    let arguments = |timeout| json!({"chainId": "0", "requestKeys": [key], "confirmationDepth": 2, "timeoutMs": timeout, "intervalMs": 250});
    let early = client.ok("chainweb_poll", arguments(0));
    assert_eq!(early["complete"], false);
    assert_says(&early["note"], "expired, never sent or on another chain");
    let pending = json!({
        "requestKey": key, "status": "pending", "result": null, "gasUsed": 0, "events": [], "continuation": null,
        "blockHeight": -1, "blockHash": "",
    });
    assert_eq!(early["results"][0], pending);

    let id = client.begin_call("chainweb_poll", arguments(600_000));
    client.wait_for(|message| message["params"]["progressToken"] == id);
    node.state().mine(1);
    let done = client.finish_call("chainweb_poll", id).json;
    assert_eq!(
        (&done["complete"], &done["results"][0]["blockHeight"]),
        (&json!(true), &json!(1))
    );
}

#[test]
fn poll_does_not_sleep_past_its_time_and_stops_when_cancelled() {
    let (node, mut client) = devnet();
    let keys = [hash("unknown")];
    let id = client.begin_call(
        "chainweb_poll",
        json!({"chainId": "1", "requestKeys": keys, "intervalMs": 250}),
    );
    client.wait_for(|message| message["params"]["progressToken"] == id);
    client.cancel(id);
    let mut wait = || {
        let polled = client.ok(
            "chainweb_poll",
            json!({"chainId": "0", "requestKeys": keys, "timeoutMs": 600, "intervalMs": 30_000}),
        );
        assert_eq!(polled["complete"], false);
        node.requests("/chain/1/").len()
    };
    assert_eq!(wait(), wait(), "the cancelled poll went on");
    assert_eq!(
        client.audit_lines(".pact-community")[0]["exitStatus"],
        "CANCELLED"
    );
}

#[test]
fn mined_dropped_expired_waiting_and_unseen_are_kept_apart() {
    let (node, mut client) = devnet();
    node.state().auto_mine = false;
    let sent = client.ok("chainweb_send", on_chain_0(&own_tx("(+ 1 2)", |_| {})));
    let known =
        json!({"requestKey": sent["requestKey"], "chainId": "0", "expiresAt": sent["expiresAt"]});
    let mut status = |arguments: &Value| client.ok("chainweb_tx_status", arguments.clone());
    assert_eq!(status(&known)["status"], "notSeen");
    assert_says(&status(&known)["note"], "may be waiting");
    node.state().serves_mempool = true;
    assert_eq!(status(&known)["status"], "inMempool");

    let waiting = node.state().chains[0].mempool.pop().unwrap();
    node.state().clock_offset = 1000;
    assert_eq!(
        status(&known)["status"],
        "notSeen",
        "the next block could still take it"
    );
    node.state().mine(1);
    assert_eq!(status(&known)["status"], "expired");
    node.state().chains[0].badlisted.push(waiting.key().into());
    assert_eq!(status(&known)["status"], "dropped");
    assert_says(&status(&known)["note"], "Another node may still mine it");

    node.script_failure("(+", "too late");
    node.state().chains[0].mempool.push(waiting);
    node.state().mine(3);
    let failed = status(&json!({"requestKey": sent["requestKey"]}));
    assert_eq!(
        (
            &failed["status"],
            &failed["chainId"],
            &failed["confirmations"]
        ),
        (&json!("failure"), &json!("0"), &json!(2))
    );
    assert_eq!(failed["result"]["message"], "too late");
}

#[test]
fn poll_marks_a_dropped_transaction() {
    let ((node, mut client), key) = (devnet(), hash("dropped"));
    node.state().chains[0].badlisted.push(key.clone());
    let entry = &client.ok(
        "chainweb_poll",
        json!({"chainId": "0", "requestKeys": [key]}),
    )["results"][0];
    assert_eq!(
        (&entry["status"], &entry["dropped"], &entry["blockHeight"]),
        (&json!("failure"), &json!(true), &json!(-1))
    );
}

#[test]
fn a_mined_transaction_that_passes_its_preflight_again_is_called_mined() {
    let (mut client, tx) = (any_devnet().start(), any_devnet_tx("(+ 5 6)", |_| {}));
    client.ok("chainweb_send", on_chain_0(&tx));
    mined(&mut client, "0", &tx["hash"]);
    let error = client.error("chainweb_send", on_chain_0(&tx));
    assert_eq!(
        (&error["code"], &error["requestKey"]),
        (&json!("ALREADY_MINED"), &tx["hash"])
    );
}
