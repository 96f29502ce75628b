//! A node that is down, slow, overloaded or not a node.

use std::io::Write;

use serde_json::json;

use crate::{
    double::{Double, Reply, hash},
    support::*,
};

const ALWAYS: usize = usize::MAX;

#[test]
fn reads_are_retried_after_passing_failures() {
    let (node, mut client) = devnet();
    node.fail(
        "/poll",
        1,
        Reply::text(429, "slow down").header("Retry-After", 0),
    );
    node.fail("/poll", 1, Reply::text(502, "<html>"));
    node.fail("/poll", 1, Reply::HangUp);
    client.ok(
        "chainweb_poll",
        json!({"chainId": "0", "requestKeys": [hash("")], "timeoutMs": 0}),
    );
    assert_eq!(node.requests("/poll").len(), 4);
}

#[test]
fn a_retry_after_beyond_the_time_limit_ends_the_call() {
    let (node, mut client) = devnet();
    node.fail(
        "/cut",
        1,
        Reply::text(429, "slow down").header("Retry-After", 3600),
    );
    let error = client.error("chainweb_block", json!({}));
    assert_eq!(
        (&error["code"], &error["retryable"]),
        (&json!("CHAINWEB_HTTP_ERROR"), &json!(true))
    );
    assert_eq!(node.requests("/cut").len(), 1);
}

#[test]
fn a_dead_node_is_never_pending() {
    for (reply, code) in [
        (Reply::text(503, "down"), "CHAINWEB_HTTP_ERROR"),
        (Reply::HangUp, "NETWORK_REQUEST_FAILED"),
        (Reply::Silence, "NETWORK_REQUEST_FAILED"),
    ] {
        let (node, mut client) = devnet();
        node.fail("/poll", ALWAYS, reply);
        let error = client.error(
            "chainweb_poll",
            json!({"chainId": "0", "requestKeys": [hash("")], "timeoutMs": 0}),
        );
        assert_eq!(
            (&error["code"], &error["retryable"]),
            (&json!(code), &json!(true))
        );
    }
}

#[test]
fn every_call_has_a_time_limit() {
    let node = Double::start("development");
    node.fail("/chainweb/", ALWAYS, Reply::Silence);
    let mut client = launch("devnet", &node.origin)
        .env("PACT_COMMUNITY_CHAINWEB_TIMEOUT_MS", "300")
        .start();
    let calls = [
        ("chainweb_info", json!({})),
        ("chainweb_local", json!({"chainId": "0", "code": "1"})),
        ("chainweb_balance", json!({"account": "a"})),
        ("chainweb_tx_status", json!({"requestKey": hash("")})),
        (
            "chainweb_poll",
            json!({"chainId": "0", "requestKeys": [hash("")]}),
        ),
        (
            "chainweb_send",
            json!({"chainId": "0", "signedTx": own_tx("1", |_| {})}),
        ),
        (
            "chainweb_build_tx",
            json!({"chainId": "0", "code": "1", "sender": "sender00"}),
        ),
        (
            "chainweb_spv_proof",
            json!({"requestKey": hash(""), "sourceChainId": "0", "targetChainId": "1", "timeoutMs": 1000}),
        ),
    ];
    for (tool, id) in calls.map(|(tool, arguments)| (tool, client.begin_call(tool, arguments))) {
        assert_says(
            &client.finish_call(tool, id).json["message"],
            "did not answer within",
        );
    }
}

#[test]
fn a_chain_that_failed_is_never_zero() {
    let (node, mut client) = devnet();
    node.fail("/chain/3/", ALWAYS, Reply::text(429, "slow down"));
    node.fail("/chain/4/", 2, Reply::text(429, "slow down"));
    let balance = client.ok("chainweb_balance", json!({"account": "sender00"}));
    assert_eq!(
        (
            &balance["complete"],
            &balance["total"],
            &balance["noAccount"]
        ),
        (&json!(false), &json!("1900000000.0"), &json!([]))
    );
    assert_eq!(balance["failedChains"][0]["chainId"], "3");
    assert_says(&balance["failedChains"][0]["error"], "HTTP 429");
}

#[test]
fn a_call_has_at_most_ten_requests_open() {
    let node = Double::start("development");
    node.fail("/local", ALWAYS, Reply::Silence);
    let mut client = launch("devnet", &node.origin).start();
    client.begin_call("chainweb_balance", json!({"account": "a"}));
    while node.requests("/local").len() < 10 {
        client.ok("chainweb_block", json!({}));
    }
    client.ok("chainweb_info", json!({}));
    assert_eq!(node.requests("/local").len(), 10);
}

#[test]
fn a_transaction_is_not_unseen_while_a_chain_fails() {
    let (node, mut client) = devnet();
    let tx = own_tx("1", |_| {});
    node.fail("/chain/5/", ALWAYS, Reply::text(404, ""));
    assert_eq!(
        client.error("chainweb_tx_status", json!({"requestKey": tx["hash"]}))["failedChainIds"],
        json!(["5"])
    );
    client.ok("chainweb_send", json!({"chainId": "0", "signedTx": tx}));
    assert_eq!(
        client.ok("chainweb_tx_status", json!({"requestKey": tx["hash"]}))["status"],
        "success"
    );
    assert_eq!(
        client.ok("chainweb_info", json!({}))["failedChains"][0]["chainId"],
        "5"
    );
}

#[test]
fn strange_answers_are_named() {
    let (node, mut client) = devnet();
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 17 << 20]).unwrap();
    for (reply, code) in [
        (
            Reply::json(200, json!("Transaction timed out")),
            "LOCAL_TIMED_OUT",
        ),
        (Reply::text(200, "<html>"), "CHAINWEB_INVALID_JSON"),
        (Reply::json(200, json!({})), "CHAINWEB_INVALID_JSON"),
        (
            Reply::text(
                200,
                format!(
                    r#"{{"gas":1,"result":{{"status":"success","data":{}"#,
                    "[".repeat(100_000)
                ),
            ),
            "CHAINWEB_INVALID_JSON",
        ),
        (
            Reply::bytes(200, bomb.finish().unwrap()).header("Content-Encoding", "gzip"),
            "NETWORK_RESPONSE_TOO_LARGE",
        ),
    ] {
        node.fail("/local", 1, reply);
        assert_eq!(
            client.error("chainweb_local", json!({"chainId": "0", "code": "1"}))["code"],
            code
        );
    }
    node.script("1", "1e999999999");
    assert_says(
        &client.ok("chainweb_local", json!({"chainId": "0", "code": "1"}))["result"],
        "999999999",
    );
}

#[test]
fn doctor_says_how_to_mend_each_problem() {
    let node = Double::start("development");
    let doctor = |origin: &str, status, wanted: &str| {
        let report = launch("devnet", origin).run(&["doctor"]);
        assert!(
            report.status == Some(status) && report.stdout.contains(wanted),
            "{}",
            report.stdout
        );
    };
    doctor(&node.origin, 0, "is on development with 20 chains");
    node.state().clock_offset = -60;
    doctor(&node.origin, 1, "FAIL  clock");
    node.state().idle_for(4000);
    doctor(&node.origin, 1, "Start the devnet's miner");
    doctor(
        &Double::start("recap-development").origin,
        1,
        "NETWORK_ID to recap-development",
    );

    // Ours, but not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    doctor(
        &format!("http://{}", closed.local_addr().unwrap()),
        1,
        "-p 8081:8080",
    );
}
