//! Nodes that are absent, old, or not nodes at all.

use std::net::TcpListener;

use serde_json::json;

use crate::support::node::{KEY, Node, tapped};
use crate::support::tap::{Fate, Tap};
use crate::support::{assert_error, launch, text};

#[test]
fn a_default_node_that_does_not_answer_points_to_the_embedded_one() {
    // The port stays this test's own while the connection is open, and nothing listens on it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let launch = launch().env(
        "FORC_CALL_NODE_URL",
        format!("http://{}", held.local_addr().unwrap()),
    );
    let error = launch.start().error("get_node_info", json!({}));
    assert_error(&error, "NETWORK_REQUEST_FAILED", "cannot connect");
    assert!(text(&error["hint"]).contains("\"embedded\"") && error["retryable"] == true);

    let doctor = launch.run(&["doctor"]);
    assert!(
        doctor.status != Some(0) && doctor.stdout.contains("FORC_CALL_NODE_URL"),
        "{doctor:?}"
    );
}

#[test]
fn the_doctor_finds_the_node_and_the_signer() {
    let node = Node::start();
    let doctor = node.launch(KEY).run(&["doctor"]);
    let signer = crate::support::node::address(KEY).to_string();
    assert!(
        doctor.status == Some(0)
            && doctor.stdout.contains("chain id 0")
            && doctor.stdout.contains(&signer),
        "{doctor:?}"
    );
}

#[test]
fn what_is_not_a_node_is_neither_quoted_nor_followed() {
    let elsewhere = Tap::answering("200 OK", "{}");
    let redirect = format!("307 Temporary Redirect\r\nlocation: {}", elsewhere.url());
    let mut client = launch().start();
    for (head, body, code) in [
        ("200 OK", "<html>hunter2</html>", "NODE_BAD_ANSWER"),
        ("200 OK", r#"{"secret": "hunter2"}"#, "NODE_BAD_ANSWER"),
        ("200 OK", r#"{"data": "hunter2"}"#, "NODE_BAD_ANSWER"),
        ("503 Service Unavailable", "hunter2", "NODE_UNAVAILABLE"),
        (&redirect, "", "NETWORK_ALLOWLIST_VIOLATION"),
    ] {
        let error = client.error(
            "get_node_info",
            json!({"node_url": Tap::answering(head, body).url()}),
        );
        assert!(
            error["code"] == code && !error.to_string().contains("hunter2"),
            "{error}"
        );
    }
    assert!(elsewhere.take().is_empty());
}

#[test]
fn a_providers_path_is_not_shown() {
    let (_node, tap, mut bench) = tapped();
    assert_eq!(
        bench.ok(
            "get_node_info",
            json!({"node_url": tap.url() + "/hunter2/v1/graphql"})
        )["url"],
        tap.url()
    );
}

#[test]
fn a_node_that_lacks_the_newest_fields_is_asked_the_older_query() {
    let (_node, tap, mut bench) = tapped();
    tap.rule(|body| match body.contains("maxStorageSlotLength") {
        true => {
            Fate::refusal("Unknown field \"maxStorageSlotLength\" on type \"ScriptParameters\".")
        }
        false => Fate::Pass,
    });
    assert_eq!(bench.live("increment", json!([1]))["result"], "1");
    assert_eq!(
        tap.take()
            .iter()
            .filter(|body| body.contains("consensusParameters"))
            .count(),
        2
    );
}
