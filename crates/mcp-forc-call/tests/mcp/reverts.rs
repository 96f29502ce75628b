//! A failed call says why, and keeps its trace.

use fuel_vm::fuel_asm::{RegId, op};
use serde_json::json;

use crate::support::{ABI, Bench, assert_error, events};

#[test]
fn a_require_takes_its_reason_from_the_last_log() {
    let error = Bench::new().fail("check", json!([101]), json!({}));
    assert_error(
        &error,
        "CALL_REVERTED",
        r#"require failed with {"TooLarge":"101"}"#,
    );
    assert_eq!(error["logs"][0]["value"], "101");
    assert_eq!(
        error["revert_info"]["revert_code"],
        0xffff_ffff_ffff_0000u64.to_string()
    );
    assert_eq!(
        events(&error, "Revert")[0]["revert_info"],
        error["revert_info"]
    );
    assert_eq!(events(&error, "Call")[0]["arguments"], json!(["101"]));
}

#[test]
fn an_error_code_gives_the_message_the_place_and_the_backtrace() {
    let error = Bench::new().fail("give_up", json!([]), json!({"mode": "simulate"}));
    assert_error(
        &error,
        "CALL_REVERTED",
        "The contract gave up. with \"GaveUp\" at src/main.sw:12:9",
    );
    assert_eq!(
        error["revert_info"]["backtrace"][0]["pos"]["function"],
        "playground::give_up"
    );
}

#[test]
fn a_panic_has_the_vms_name_for_it() {
    let mut bench = Bench::new();
    let error = bench.fail("divide", json!([1, 0]), json!({}));
    assert_error(
        &error,
        "CALL_PANICKED",
        &format!("ArithmeticError in contract {}", bench.contract),
    );
    assert_eq!(events(&error, "Panic").len(), 1);
    assert_error(
        &bench.fail("spin", json!([]), json!({"gas_forwarded": 2000})),
        "CALL_PANICKED",
        "OutOfGas",
    );
}

#[test]
fn a_callee_without_an_abi_reverts_with_raw_bytes() {
    let mut bench = Bench::new();
    let callee = bench.deploy("playground.bin", 2);
    let values = json!([callee, "check", 255]);
    let error = bench.fail("relay", values.clone(), json!({}));
    assert_error(
        &error,
        "CALL_REVERTED",
        &format!("{callee} reverted: require failed with \"0x{:032x}\"", 255),
    );

    let error = bench.fail("relay", values, json!({"abis": {&callee: ABI}}));
    assert_error(&error, "CALL_REVERTED", r#"{"TooLarge":"255"}"#);
    // Every contract logs a `str` under the same id.
    assert_error(
        &bench.fail("relay", json!([callee, "expect_count", 1]), json!({})),
        "CALL_REVERTED",
        "\"mismatch\"",
    );
}

#[test]
fn a_log_of_an_unknown_type_shows_its_bytes() {
    let mut bench = Bench::new();
    let answer = bench.run("stray", json!([]), json!({}));
    assert_eq!(
        answer["logs"],
        json!([{"contract_id": bench.contract, "value": "0x0000000000000001"}])
    );
}

#[test]
fn a_function_that_the_contract_lacks_is_suspected() {
    assert_error(
        &Bench::new().fail("absent()", json!([]), json!({})),
        "CALL_REVERTED",
        "no function of that name",
    );
}

#[test]
fn a_flood_of_logs_runs_out_of_gas_and_the_reason_survives_the_cap() {
    let mut bench = Bench::new();
    let flood = [
        op::movi(0x10, 10_000),
        op::logd(0, 0, RegId::ZERO, 0x10),
        op::jmpb(RegId::ZERO, 0),
    ];
    bench.write("flood.bin", flood.into_iter().collect::<Vec<u8>>());
    bench.contract = bench.deploy("flood.bin", 0);
    let error = bench.fail("flood()", json!([]), json!({"gas_forwarded": 200_000}));
    assert_eq!(events(&error, "LogData").len(), 2);

    let error = bench.fail("flood()", json!([]), json!({"gas_forwarded": 5_000_000}));
    assert_error(&error, "CALL_PANICKED", "OutOfGas");
    assert_eq!(error["truncated"], true);
}
