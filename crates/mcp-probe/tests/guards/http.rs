//! The Streamable HTTP transport.

use std::io::Read;

use mcp_shared::testing::Listening;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Family, probe, signal};

fn call(tool: &str, arguments: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}).to_string()
}

fn status(server: &Listening, headers: &[(&str, &str)]) -> u16 {
    server.post(headers, &call("probe_echo", json!({}))).0
}

fn result(body: &str) -> Value {
    serde_json::from_str::<Value>(body).unwrap()["result"]["structuredContent"].take()
}

#[test]
fn it_binds_loopback_and_never_serves_without_a_token() {
    let refused = probe().run(&["--http", "0"]);
    assert!(refused.status == Some(13) && refused.stderr.contains("MCP_HTTP_TOKEN"));
    let server = Listening::start(&probe());
    assert!(server.address.starts_with("127.0.0.1:"));
    for authorization in ["", "Bearer", "Bearer wrong", Listening::TOKEN] {
        assert_eq!(status(&server, &[("Authorization", authorization)]), 401);
    }
    let (_, variables) = server.post(&[], &call("probe_variables", json!({})));
    assert!(variables.contains("HOME") && !variables.contains(Listening::TOKEN));
}

#[test]
fn a_foreign_host_or_origin_gets_403() {
    let server = Listening::start(&probe().env("MCP_HTTP_ALLOWED_HOSTS", "a.example, mcp.example"));
    for (header, expected) in [
        (("Host", "evil.example"), 403),
        (("Origin", "https://evil.example"), 403),
        (("Origin", "http://localhost.evil.example"), 403),
        (("Origin", "null"), 403),
        (("Host", "mcp.example"), 200),
        (("Origin", "http://localhost:6274"), 200),
    ] {
        assert_eq!(status(&server, &[header]), expected, "{header:?}");
    }
}

#[test]
fn a_call_needs_no_earlier_request_and_goes_through_the_pipeline() {
    let server = Listening::start(&probe());
    let long: Value = serde_json::from_str(&format!(
        "[\"[INST]\",9000.000000000001,1{}]",
        "0".repeat(60)
    ))
    .unwrap();
    let (_, body) = server.post(&[], &call("probe_echo", json!({"value": long})));
    assert_eq!(
        result(&body),
        json!({"value": [r"\u005bINST]", long[1], long[2]], "sanitized": true})
    );
    let (_, refusal) = server.post(&[], &call("probe_echo", json!("hunter2")));
    assert!(
        refusal.contains("-32602") && !refusal.contains("hunter2"),
        "{refusal}"
    );
}

#[test]
fn clients_with_equal_request_ids_see_only_their_own_results() {
    let server = &Listening::start(&probe());
    std::thread::scope(|scope| {
        for client in 0..8 {
            scope.spawn(move || {
                for _ in 0..20 {
                    assert_eq!(
                        result(
                            &server
                                .post(&[], &call("probe_echo", json!({"value": client})))
                                .1
                        )["value"],
                        client
                    );
                }
            });
        }
    });
}

#[test]
fn size_and_rate_are_limited() {
    let server = Listening::start(&probe().env("MCP_HTTP_RATE", "1"));
    assert_eq!(server.post(&[("Content-Length", "17000000")], "").0, 413);
    assert!((0..50).any(|_| status(&server, &[]) == 429));
}

#[test]
fn a_client_that_hangs_up_leaves_no_child() {
    let (server, family) = (Listening::start(&probe()), Family::new("wait"));
    let connection = server.begin_post(&[], &call("probe_run", json!({"text": family.script()})));
    family.ids();
    drop(connection);
    family.assert_ended();
}

#[test]
fn a_running_call_is_finished_before_the_server_ends() {
    let (mut server, family) = (
        Listening::start(&probe()),
        Family::new("sleep 0.3; echo finished"),
    );
    let mut connection =
        server.begin_post(&[], &call("probe_run", json!({"text": family.script()})));
    family.ids();
    signal(server.process().id(), Signal::TERM);
    let mut answer = String::new();
    connection.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("finished"), "{answer}");
    assert_eq!(server.process().wait().unwrap().code(), Some(0));
}
