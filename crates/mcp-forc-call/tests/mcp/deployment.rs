//! `deploy_contract`.

use fuels::programs::contract::Contract;
use serde_json::json;

use crate::support::node::tapped;
use crate::support::tap::{Fate, is_submit};
use crate::support::{Bench, assert_error, id, launch, playground, text};

/// The playground, after `bytes` of code that jumps over itself, so that every blob matters.
fn large(bytes: u32) -> Vec<u8> {
    let jump = fuel_vm::fuel_asm::op::jmpf(0, bytes / 4).to_bytes();
    let filler = (0..bytes / 4).flat_map(u32::to_be_bytes);
    jump.into_iter()
        .chain(filler)
        .chain(playground::bytecode())
        .collect()
}

#[test]
fn a_preview_gives_the_id_and_fee_of_the_real_deployment() {
    let mut bench = Bench::undeployed(launch());
    let preview = bench.ok("deploy_contract", json!({"bytecode": "playground.bin"}));
    let expected =
        Contract::regular(playground::bytecode(), Default::default(), vec![]).contract_id();
    assert_eq!(
        (&preview["contract_id"], &preview["deployed"]),
        (&json!(format!("0x{expected}")), &json!(false))
    );
    bench.contract = text(&preview["contract_id"]);
    assert_error(
        &bench.fail("count", json!([]), json!({})),
        "CONTRACT_NOT_FOUND",
        "no contract",
    );

    let live = json!({"bytecode": "playground.bin", "mode": "live"});
    let deployed = bench.ok("deploy_contract", live.clone());
    assert_eq!(
        (&deployed["deployed"], &deployed["fee"]),
        (&json!(true), &preview["fee"])
    );
    assert_eq!(
        bench.ok("get_transaction", json!({"tx_hash": deployed["tx_hash"]}))["contract_id"],
        bench.contract
    );

    let again = bench.error("deploy_contract", live);
    assert_error(&again, "CONTRACT_EXISTS", "already deployed");
    assert_eq!(again["contract_id"], bench.contract);
}

#[test]
fn storage_slots_come_from_beside_the_bytecode_or_from_a_named_file() {
    let mut bench = Bench::undeployed(launch());
    let slots = |count: u64| {
        json!([{"key": &id(5)[2..], "value": &id(5)[2..]}, {"key": &id(0)[2..], "value": format!("{count:016x}{}", "0".repeat(48))}]).to_string()
    };
    bench.write("playground-storage_slots.json", slots(41));
    bench.write("other.json", slots(7));
    for (named, count) in [(json!(null), "41"), (json!("other.json"), "7")] {
        let deployed = bench.ok(
            "deploy_contract",
            json!({"bytecode": "playground.bin", "storage_slots": named, "mode": "live"}),
        );
        assert_eq!(deployed["storage_slots"], 2);
        assert_eq!(
            bench.run(
                "count",
                json!([]),
                json!({"contract_id": deployed["contract_id"]})
            )["result"],
            count
        );
    }
}

#[test]
fn a_large_contract_is_deployed_in_blobs_and_can_be_called() {
    let mut bench = Bench::undeployed(launch());
    bench.write("large.bin", large(250_000));
    let preview = bench.ok(
        "deploy_contract",
        json!({"bytecode": "large.bin", "mode": "simulate"}),
    );
    let deployed = bench.ok(
        "deploy_contract",
        json!({"bytecode": "large.bin", "mode": "live"}),
    );
    assert_eq!(
        (&deployed["contract_id"], &deployed["fee"]),
        (&preview["contract_id"], &preview["fee"])
    );
    assert_eq!(deployed["blob_tx_hashes"].as_array().unwrap().len(), 3);
    bench.contract = text(&deployed["contract_id"]);
    assert_eq!(bench.live("increment", json!([2]))["result"], "2");
    assert!(
        bench.run("increment", json!([1]), json!({"mode": "simulate"}))["storage"][0]["after"]
            .is_string()
    );
}

#[test]
fn an_interrupted_deployment_names_what_was_sent_and_resumes() {
    let (_node, tap, mut bench) = tapped();
    bench.write("large.bin", large(120_000));
    let mut submissions = 0;
    tap.rule(move |body| {
        submissions += usize::from(is_submit(body));
        if is_submit(body) && submissions == 2 {
            Fate::refusal("the pool is full")
        } else {
            Fate::Pass
        }
    });
    let live = json!({"bytecode": "large.bin", "mode": "live"});
    let error = bench.error("deploy_contract", live.clone());
    assert_error(&error, "TRANSACTION_REJECTED", "the pool is full");
    assert_eq!(error["blob_tx_hashes"].as_array().unwrap().len(), 1);

    let resumed = bench.ok("deploy_contract", live);
    assert_eq!(
        ["blob_ids", "blob_tx_hashes"].map(|field| resumed[field].as_array().unwrap().len()),
        [2, 1]
    );
}

#[test]
fn files_that_are_not_forcs_output_are_refused() {
    let mut bench = Bench::undeployed(launch());
    bench.write("empty.bin", "");
    bench.write("hex.bin", hex::encode(playground::bytecode()));
    bench.write("slots.json", "[{\"key\": \"hunter2\"}]");
    for (arguments, code, words) in [
        (
            json!({"bytecode": "empty.bin"}),
            "BYTECODE_INVALID",
            "empty",
        ),
        (json!({"bytecode": "hex.bin"}), "BYTECODE_INVALID", "text"),
        (
            json!({"bytecode": "slots.json"}),
            "INVALID_FILE_TYPE",
            ".bin",
        ),
        (
            json!({"bytecode": "absent.bin"}),
            "FILE_NOT_FOUND",
            "absent.bin",
        ),
        (
            json!({"bytecode": "playground.bin", "storage_slots": "slots.json"}),
            "STORAGE_SLOTS_INVALID",
            "line 1",
        ),
    ] {
        let error = bench.error("deploy_contract", arguments);
        assert_error(&error, code, words);
        assert!(!error.to_string().contains("hunter2"));
    }
}

#[test]
fn a_storage_slot_that_is_given_twice_is_named() {
    let mut bench = Bench::undeployed(launch());
    let slots =
        [(1, 1), (2, 1), (1, 2)].map(|(key, value)| json!({"key": id(key), "value": id(value)}));
    bench.write("playground-storage_slots.json", json!(slots).to_string());
    let error = bench.error("deploy_contract", json!({"bytecode": "playground.bin"}));
    assert_error(
        &error,
        "STORAGE_SLOTS_INVALID",
        &format!("{} is given twice", id(1)),
    );
}
