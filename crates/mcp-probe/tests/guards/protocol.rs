//! MCP over stdio, under both lifecycles and with broken input.

use mcp_shared::testing::Lifecycle;
use serde_json::json;

use crate::support::probe;

#[test]
fn tools_resources_and_prompts_work_under_both_lifecycles() {
    for lifecycle in Lifecycle::ALL {
        let mut client = probe().lifecycle(lifecycle).start();
        assert_eq!(client.info["instructions"], "Start with probe_echo.");
        assert_eq!(
            client.ok("probe.echo", json!({"value": 1})),
            json!({"value": 1})
        );
        assert_eq!(
            client.result("resources/list", json!({}))["resources"][0]["uri"],
            "probe://marker"
        );
        let templates = client.result("resources/templates/list", json!({}));
        assert_eq!(
            templates["resourceTemplates"][0]["uriTemplate"],
            "probe://quotes/{count}"
        );
        assert_eq!(client.read_resource("probe://quotes/2"), "\"\"");
        let prompt = client.result(
            "prompts/get",
            json!({"name": "greet", "arguments": {"name": "a\"{name}"}}),
        );
        assert_eq!(
            prompt["messages"][0]["content"]["text"],
            r#"Greet "a\"{name}" with {braces}."#
        );
        for (method, params) in [
            ("resources/read", json!({"uri": "probe://quotes/many"})),
            ("resources/read", json!({"uri": "probe://".repeat(500_000)})),
            ("prompts/get", json!({"name": "greet"})),
        ] {
            assert_eq!(client.request(method, params)["error"]["code"], -32602);
        }
    }
}

#[test]
fn a_failure_has_a_code_a_cause_and_a_next_step() {
    let failure = probe().start().error("probe_eho", json!({}));
    assert_eq!(
        [&failure["code"], &failure["message"]],
        ["UNKNOWN_TOOL", r#"there is no tool "probe_eho""#]
    );
    assert!(
        failure["hint"].as_str().unwrap().contains("probe_echo") && failure["retryable"] == false
    );
}

#[test]
fn every_broken_line_is_answered_and_the_server_goes_on() {
    let mut client = probe().start();
    let call = |value: &[u8]| {
        [br#"{"jsonrpc":"2.0","method":"tools/call","id":"x","params":{"name":"probe_echo","arguments":{"value":"#, value, b"}}}"].concat()
    };
    for (line, id, code) in [
        (b"not json".to_vec(), json!(null), -32700),
        (b"[1]".to_vec(), json!(null), -32600),
        (call(b"{"), json!("x"), -32700),
        (call(b"\"\xff\""), json!("x"), -32700),
        (call(br#""\ud800""#), json!("x"), -32700),
        (
            call(("[".repeat(100_000) + &"]".repeat(100_000)).as_bytes()),
            json!("x"),
            -32700,
        ),
        (
            call(format!("\"{}\"", "x".repeat(17 << 20)).as_bytes()),
            json!("x"),
            -32600,
        ),
    ] {
        client.send_line(line);
        let refusal = client.wait_for(|message| message.get("error").is_some());
        assert_eq!(
            (&refusal["id"], &refusal["error"]["code"]),
            (&id, &json!(code)),
            "{refusal}"
        );
        client.ok("probe_echo", json!({}));
    }
}

#[test]
fn arguments_that_are_no_object_are_named_as_the_cause() {
    let mut client = probe().start();
    for arguments in [json!([1]), json!("text"), json!(7)] {
        let answer = client.request(
            "tools/call",
            json!({"name": "probe_echo", "arguments": arguments}),
        );
        assert_eq!(
            answer["error"]["message"],
            "`arguments` must be a JSON object"
        );
    }
}

#[test]
fn arguments_sent_as_one_json_string_are_read() {
    for lifecycle in Lifecycle::ALL {
        let params = json!({"name": "probe_echo", "arguments": r#"{"value": 1}"#});
        assert_eq!(
            probe()
                .lifecycle(lifecycle)
                .start()
                .result("tools/call", params)["structuredContent"],
            json!({"value": 1})
        );
    }
}

#[test]
fn a_stray_message_before_the_handshake_does_not_end_the_server() {
    let mut client = probe().start_without_handshake();
    client.send_line(r#"{"jsonrpc":"2.0","id":99,"result":{}}"#);
    client.handshake();
    client.ok("probe_echo", json!({}));
}

#[test]
fn a_panic_or_a_slow_call_holds_up_no_other() {
    let mut client = probe().start();
    for _ in 0..63 {
        client.begin_call("probe_wait", json!({"text": ""}));
    }
    assert_eq!(
        client.error("probe_panic", json!({}))["code"],
        "INTERNAL_ERROR"
    );
    assert_eq!(client.ok("probe_echo", json!({"value": 1}))["value"], 1);
}

#[test]
fn calls_past_the_bound_wait_their_turn() {
    let mut client = probe().start();
    let waiting: Vec<_> = (0..64)
        .map(|_| client.begin_call("probe_wait", json!({"text": ""})))
        .collect();
    for &id in &waiting {
        client.wait_for(|message| message["params"]["progressToken"] == id);
    }
    let queued = client.begin_call("probe_echo", json!({}));
    client.result("ping", json!({}));
    assert!(client.audit_lines(".probe").is_empty());
    client.cancel(waiting[0]);
    assert!(!client.finish_call("probe_echo", queued).is_error);
}

#[test]
fn a_call_stopped_past_its_point_of_no_return_says_so() {
    let failure = probe()
        .start()
        .error("probe_panic", json!({"value": "paid"}));
    assert_eq!(
        (&failure["receipt"], &failure["retryable"]),
        (&json!("paid"), &json!(false))
    );
}
