//! Trace events, and the tree that is drawn of them.

use fuel_vm::fuel_tx::{ContractId, ContractIdExt};
use serde_json::{Value, json};

use crate::support::{ABI, Bench, assert_error, events, id, launch, text, with};

/// The tree of an answer, without the gas figures.
fn tree(bench: &mut Bench, answer: &Value, more: Value) -> String {
    let arguments = with(
        json!({"trace_events": answer["trace_events"], "total_gas": 77}),
        more,
    );
    let mut drawn = text(&bench.ok("get_execution_trace", arguments)["trace"]);
    for call in events(answer, "Call") {
        drawn = drawn.replace(&format!("[{}]", call["gas"]), "[gas]");
    }
    drawn.replace(
        &format!(
            "gas_used: {}",
            events(answer, "ScriptResult")[0]["gas_used"]
        ),
        "gas_used: gas",
    )
}

#[test]
fn nested_calls_are_decoded_when_their_abis_are_given() {
    let mut bench = Bench::new();
    let callee = bench.deploy("playground.bin", 2);
    let labels = json!({"labels": {&bench.contract: "Main", &callee[2..]: "Counter"}});
    for (mode, total) in [("dry-run", 5), ("simulate", 5), ("live", 5), ("live", 10)] {
        let answer = bench.run(
            "relay",
            json!([callee, "increment", 5]),
            json!({"mode": mode, "abis": {&callee: ABI}}),
        );
        let expected = format!(
            "\
Traces:
  [Script]
    ├─ [gas] Main::relay({callee}, increment, 5)
    │    ├─ [gas] Counter::increment(5)
    │    │    ├─ emit Incremented{{\"by\":\"5\",\"total\":\"{total}\"}}
    │    │    └─ ← {total}
    │    └─ ← {total}
    └─ ← [Return] val: 1
  [ScriptResult] result: Success, gas_used: gas

Transaction successfully executed.
Gas used: 77
"
        );
        assert_eq!(
            tree(&mut bench, &answer, labels.clone()),
            expected,
            "{mode}"
        );
    }
}

#[test]
fn an_unknown_callee_is_raw_until_its_abi_is_given() {
    let mut bench = Bench::new();
    let callee = bench.deploy("playground.bin", 2);
    let error = bench.fail("relay", json!([callee, "check", 101]), json!({}));
    let raw = tree(&mut bench, &error, json!({}));
    assert!(
        raw.contains(&format!(
            "{callee}::check(<args>)\n    │    │    ├─ emit 0x0000000000000065"
        )),
        "{raw}"
    );

    let decoded = tree(&mut bench, &error, json!({"abis": {&callee: ABI}}));
    let revert = "\
    │    │    └─ ← [Revert]
    │    │       ├─ revert code: 0xffffffffffff0000
    │    │       ├─ message: require failed
    │    │       └─ value: {\"TooLarge\":\"101\"}
  [ScriptResult] result: Revert, gas_used: gas

Transaction failed.";
    assert!(
        decoded.contains("::check(101)\n")
            && decoded.contains("emit 101\n")
            && decoded.contains(revert),
        "{decoded}"
    );
}

#[test]
fn events_have_the_index_of_their_receipt_and_the_height_of_the_result() {
    let mut bench = Bench::new();
    let callee = bench.deploy("playground.bin", 2);
    let answer = bench.run(
        "relay",
        json!([callee, "height", 0]),
        json!({"abis": {&callee: ABI}, "verbosity": 1}),
    );
    let (all, receipts) = (
        answer["trace_events"].as_array().unwrap(),
        answer["receipts"].as_array().unwrap(),
    );
    assert_eq!(all.len(), receipts.len());
    for (index, (event, receipt)) in all.iter().zip(receipts).enumerate() {
        let kind = receipt.as_object().unwrap().keys().next().unwrap();
        assert_eq!(event[kind]["index"], index);
    }
    assert_eq!(answer["result"], "3");
    assert_eq!(events(&answer, "ReturnData")[0]["data"], "3");
}

#[test]
fn mints_burns_and_messages_show_their_real_ids() {
    let mut bench = Bench::new();
    let asset = format!(
        "0x{}",
        bench
            .contract
            .parse::<ContractId>()
            .unwrap()
            .default_asset()
    );
    for (function, kind) in [("mint", "Mint"), ("burn", "Burn")] {
        let answer = bench.live(function, json!([6]));
        assert_eq!(events(&answer, kind)[0]["asset_id"], asset);
        assert_eq!(answer["movements"][0]["kind"], function);
        assert!(
            tree(&mut bench, &answer, json!({"labels": {&asset: "TOKEN"}}))
                .contains(&format!("[{kind}] asset_id:TOKEN val:6"))
        );
    }
    let answer = bench.live("notify", json!([id(3), 9]));
    let message = events(&answer, "MessageOut")[0];
    assert_eq!(
        (&message["recipient"], &message["data"]),
        (&json!(id(3)), &json!("0x0000000000000009"))
    );
    assert!(message["nonce"] != id(0) && message["digest"] != id(0));
}

#[test]
fn events_as_forc_writes_them_are_drawn() {
    let (contract, prefixed) = (&id(0xab)[2..], id(0xcd));
    let position =
        json!({"function": "f", "pkg": "app", "file": "src/main.sw", "line": 3, "column": 5});
    // forc leaves an empty backtrace out, and writes every word as a number.
    let info = json!({"revert_code": u64::MAX, "message": "no", "value": null, "location": position, "is_known_error": false, "is_raw": false});
    let trace_events = json!([
        {"Call": {"index": 0, "method": "run", "arguments": ["User { id: 7 }", "2"], "to": contract, "amount": 4, "gas": 511}},
        {"Call": {"index": 2, "method": "log", "arguments": null, "to": contract, "amount": 0, "gas": 328}},
        {"LogData": {"index": 3, "id": contract, "value": null, "len": 0}},
        {"Log": {"index": 3, "id": contract, "ra": 1, "rb": 255, "rc": 0, "rd": 0}},
        {"Transfer": {"index": 4, "id": contract, "to": prefixed, "amount": u64::MAX, "asset_id": prefixed}},
        {"Mint": {"index": 4, "contract_id": contract, "asset_id": prefixed, "val": 1}},
        {"MessageOut": {"index": 4, "sender": prefixed, "recipient": prefixed, "nonce": 0, "digest": "0x00", "amount": 1, "data": null}},
        {"ReturnData": {"index": 5, "id": contract, "data": "one\nTransaction successfully executed."}},
        {"Revert": {"index": 6, "id": contract, "ra": u64::MAX, "revert_info": info}},
        {"Panic": {"index": 7, "id": contract, "reason": "OutOfGas", "contract_id": null}},
        {"ScriptResult": {"index": 8, "result": {"GenericFailure": 9}, "gas_used": 440}},
    ]);
    let arguments = json!({"trace_events": trace_events, "total_gas": 7782, "labels": {id(0xab): "App", prefixed: "X"}});
    let expected = r#"Traces:
  [Script]
    ├─ [511] App::run(User { id: 7 }, 2) amount:4
    │    ├─ [328] App::log(<args>)
    │    │    ├─ emit ()
    │    │    ├─ [Log] ra: 0x1 rb: 0xff
    │    │    ├─ [Transfer] to:X asset_id:X amount:18446744073709551615
    │    │    ├─ [Mint] asset_id:X val:1
    │    │    ├─ [MessageOut] recipient:X amount:1 nonce:0 digest:0x00 data:()
    │    │    └─ ← one\nTransaction successfully executed.
    │    └─ ← [Revert]
    │       ├─ revert code: 0xffffffffffffffff
    │       ├─ message: no
    │       └─ panicked in f at app, src/main.sw:3:5
    └─ ← [Panic] OutOfGas
  [ScriptResult] result: {"GenericFailure":9}, gas_used: 440

Transaction failed.
Gas used: 7782
"#;
    assert_eq!(
        launch().start().ok("get_execution_trace", arguments)["trace"],
        expected
    );
}

#[test]
fn a_malformed_event_or_label_is_named() {
    let mut client = launch().start();
    let returned = json!({"Return": {"index": 0, "id": id(0), "val": 1}});
    let error = client.error(
        "get_execution_trace",
        json!({"trace_events": [returned, {"Jump": {}}], "total_gas": 1}),
    );
    assert_error(&error, "INVALID_ARGUMENT", "trace_events[1]");
    let error = client.error(
        "get_execution_trace",
        json!({"trace_events": [], "total_gas": 1, "labels": {"Main": id(1)}}),
    );
    assert_error(&error, "INVALID_ARGUMENT", "a key of `labels`");
}

#[test]
fn the_reason_is_decoded_after_more_logs_than_are() {
    let abi: Value =
        serde_json::from_slice(&std::fs::read(crate::support::examples().join(ABI)).unwrap())
            .unwrap();
    let log = |value: u64| json!({"LogData": {"index": 0, "id": id(1), "log_id": abi["loggedTypes"][0]["logId"], "value": format!("{value:016x}"), "len": 8, "raw": true}});
    let mut trace_events = vec![log(7); 5000];
    trace_events.extend([
        log(9),
        json!({"Revert": {"index": 0, "id": id(1), "ra": 0xffff_ffff_ffff_0003u64}}),
    ]);
    let arguments = json!({"trace_events": trace_events, "total_gas": 1, "abis": {id(1): abi}});
    let drawn = text(&launch().start().ok("get_execution_trace", arguments)["trace"]);
    assert!(drawn.contains("emit 0000000000000007") && drawn.contains("message: assert_eq failed"));
    assert!(drawn.contains(r#"value: {"left":"7","right":"9"}"#));
}

#[test]
fn abis_given_only_to_the_drawing_decode_nested_calls() {
    let mut bench = Bench::new();
    let callee = bench.deploy("playground.bin", 2);
    // 256 ends in a zero byte, which the raw form leaves out.
    for mode in ["dry-run", "simulate", "live"] {
        let answer = bench.run(
            "relay",
            json!([callee, "increment", 256]),
            json!({"mode": mode}),
        );
        let raw = tree(&mut bench, &answer, json!({}));
        assert!(raw.contains("::increment(<args>)"), "{mode}: {raw}");
        let decoded = tree(&mut bench, &answer, json!({"abis": {&callee: ABI}}));
        assert!(
            decoded.contains("::increment(256)\n") && decoded.contains("│    │    └─ ← 256\n"),
            "{mode}: {decoded}"
        );
    }
}

#[test]
fn arguments_past_the_raw_form_are_not_made_up() {
    let abi = json!({"functions": [{"name": "f", "inputs": [{"name": "x", "type": "[u64; 33]"}]}]});
    let call = json!({"Call": {"index": 0, "method": "f", "raw_arguments": "0x01", "to": id(1), "amount": 0, "gas": 1}});
    let arguments = json!({"trace_events": [call], "total_gas": 1, "abis": {id(1): abi}});
    let drawn = text(&launch().start().ok("get_execution_trace", arguments)["trace"]);
    assert!(drawn.contains("::f(<args>)"), "{drawn}");
}

#[test]
fn a_long_result_is_whole_because_the_trace_does_not_repeat_it() {
    let long = json!(vec![200; 20_000]);
    let answer = Bench::new().run(
        "echo(x: Vec<u8>) -> Vec<u8>",
        json!([long]),
        json!({"abi": null}),
    );
    assert_eq!(
        (&answer["result"], &answer["truncated"]),
        (&long, &Value::Null)
    );
    for repeated in [
        &events(&answer, "Call")[0]["arguments"][0],
        &events(&answer, "ReturnData")[0]["data"],
    ] {
        assert!(text(repeated).starts_with("[200,") && text(repeated).contains("bytes left out"));
    }
}
