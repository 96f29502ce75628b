//! A failed call says why, and keeps its trace.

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
