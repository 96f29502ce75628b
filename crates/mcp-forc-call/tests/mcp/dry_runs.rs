//! `dry-run` and `simulate`: no key, no funds, no signature, and few requests.

use fuel_vm::fuel_tx::field::Witnesses;
use fuel_vm::fuel_types::canonical::Serialize;
use mcp_shared::testing::Lifecycle;
use serde_json::json;

use crate::support::node::{KEY, Node, tapped};
use crate::support::tap::{self, Fate};
use crate::support::{ABI, Bench, assert_error, events, id, launch, number, playground, text};

#[test]
fn a_contract_is_listed_and_called_under_both_lifecycles() {
    for lifecycle in Lifecycle::ALL {
        let mut bench = Bench::on(launch().lifecycle(lifecycle));
        let arguments = json!({"contract_id": bench.contract, "abi": ABI});
        assert_eq!(
            bench.ok("list_contract_functions", arguments)["functions"][0]["signature"],
            "count() -> u64"
        );

        let answer = bench.run("increment", json!([5]), json!({"node_url": "embedded"}));
        assert_eq!(
            (&answer["mode"], &answer["result"]),
            (&json!("dry-run"), &json!("5"))
        );
        assert_eq!(
            answer["logs"],
            json!([{"contract_id": bench.contract, "type": "Incremented", "value": {"by": "5", "total": "5"}}])
        );
        assert!(answer["total_gas"].as_u64().unwrap() > 0 && answer.get("tx_hash").is_none());
        assert_eq!(bench.read("count", json!([])), "0");

        // The client has refused any line on stdout that is not the protocol.
        let exited = bench.close();
        assert_eq!((exited.status, exited.stderr.as_str()), (Some(0), ""));
    }
}

#[test]
fn nothing_is_signed_even_when_a_key_is_at_hand() {
    let (node, tap, mut bench) = tapped();
    for mode in ["dry-run", "simulate"] {
        let answer = bench.run(
            "increment",
            json!([1]),
            json!({"mode": mode, "signing_key": id(KEY), "verbosity": 3}),
        );
        assert_eq!(answer["result"], "1");
        bench.ok(
            "transfer_assets",
            json!({"recipient": id(9), "amount": 5, "mode": mode}),
        );
    }
    let sent: Vec<_> = tap
        .take()
        .iter()
        .filter_map(|body| tap::transaction(body))
        .collect();
    assert_eq!(sent.len(), 4);
    for transaction in sent {
        assert_eq!(
            transaction.as_script().unwrap().witnesses(),
            &[vec![0; 64].into()]
        );
        let query = format!(
            "mutation {{ submit(tx: \"0x{}\") {{ id }} }}",
            hex::encode(transaction.to_bytes())
        );
        assert!(
            tap::post(node.address(), &json!({"query": query}).to_string()).contains("\"errors\"")
        );
    }
    assert_eq!(bench.read("count", json!([])), "0");
}

#[test]
fn anyone_can_be_the_sender_without_a_key_or_funds() {
    let node = Node::start();
    let contract = Bench::on(node.launch(KEY)).contract;
    let mut keyless = Bench::undeployed(node.launch(KEY).env("FORC_CALL_SIGNING_KEY", ""));
    keyless.contract = contract;
    assert_eq!(keyless.read("sender", json!([])), id(0));
    for mode in ["dry-run", "simulate"] {
        assert_eq!(
            keyless.run("sender", json!([]), json!({"mode": mode, "sender": id(7)}))["result"],
            id(7)
        );
        let all = json!({"mode": mode, "sender": id(7), "amount": u64::MAX.to_string()});
        assert_eq!(
            keyless.run("deposit", json!([]), all)["result"],
            u64::MAX.to_string()
        );
    }
}

#[test]
fn a_known_contract_takes_one_request_however_deep_it_calls() {
    let (_node, tap, mut bench) = tapped();
    let [second, third] = [2, 3].map(|salt| bench.deploy("playground.bin", salt));
    let through_two = "relay(ContractId, String, ContractId, String, u64) -> u64";
    let values = json!([second, "relay", third, "increment", 4]);
    tap.take();
    for requests in [1, 1] {
        assert_eq!(bench.read("count", json!([])), "0");
        assert_eq!(tap.take().len(), requests);
    }
    // The first time, one more request names all the contracts on the way.
    for requests in [2, 1, 1] {
        let answer = bench.run(through_two, values.clone(), json!({"abi": null}));
        assert_eq!(
            (&answer["result"], events(&answer, "Call").len()),
            (&json!("4"), 3)
        );
        assert_eq!(tap.take().len(), requests);
    }
}

#[test]
fn a_nested_revert_is_named_and_then_takes_one_request() {
    let (_node, tap, mut bench) = tapped();
    let callee = bench.deploy("playground.bin", 2);
    bench.read("count", json!([]));
    tap.take();
    for requests in [2, 1] {
        let error = bench.fail("relay", json!([callee, "check", 101]), json!({}));
        assert_eq!(events(&error, "Call")[1]["method"], "check");
        assert_eq!(tap.take().len(), requests);
    }
}

#[test]
fn a_failed_call_does_not_change_the_gas_of_the_next() {
    let mut bench = Bench::new();
    let before = bench.run("count", json!([]), json!({}))["total_gas"].take();
    bench.fail("withdraw", json!([id(3), id(4), 5]), json!({}));
    assert_eq!(
        bench.run("count", json!([]), json!({}))["total_gas"],
        before
    );
}

#[test]
fn the_target_of_a_proxy_is_found() {
    let mut bench = Bench::new();
    bench.write(
        "proxy.bin",
        playground::proxy(
            hex::decode(&bench.contract[2..])
                .unwrap()
                .try_into()
                .unwrap(),
        ),
    );
    let proxy = bench.deploy("proxy.bin", 0);
    let answer = bench.run(
        "increment",
        json!([3]),
        json!({"contract_id": proxy, "mode": "live"}),
    );
    assert_eq!(
        answer["logs"][0],
        json!({"contract_id": proxy, "type": "Incremented", "value": {"by": "3", "total": "3"}})
    );
    assert_eq!(
        bench.run("count", json!([]), json!({"contract_id": proxy}))["result"],
        "3"
    );
    assert_eq!(bench.read("count", json!([])), "0");
}

#[test]
fn what_was_remembered_is_dropped_when_the_node_starts_afresh() {
    let (_node, tap, mut bench) = tapped();
    let gone = bench.deploy("playground.bin", 2);
    assert_eq!(bench.read("relay", json!([gone, "increment", 1])), "1");

    let fresh = Node::with(|rules, state| {
        rules.set_base_asset_id([8; 32].into());
        state
            .coins
            .iter_mut()
            .for_each(|coin| coin.asset_id = [8; 32].into());
    });
    Bench::on(fresh.launch(KEY));
    let address = fresh.address();
    tap.rule(move |_| Fate::PassTo(address));
    let answer = bench.run("deposit", json!([]), json!({"amount": 1}));
    assert_eq!(events(&answer, "Call")[0]["asset_id"], id(8));
}

#[test]
fn simulate_gives_the_fee_and_storage_that_live_then_has() {
    let mut bench = Bench::new();
    bench.live("increment", json!([2]));
    let simulated = bench.run("increment", json!([3]), json!({"mode": "simulate"}));
    let slot = |value: u64| format!("0x{value:016x}{}", "0".repeat(48));
    assert_eq!(
        simulated["storage"],
        json!([{"contract_id": bench.contract, "slot": id(0), "before": slot(2), "after": slot(5)}])
    );
    assert_eq!(bench.read("count", json!([])), "2");

    let live = bench.live("increment", json!([3]));
    assert!(number(&live["fee"]) > 0);
    assert_eq!(
        (&simulated["fee"], &simulated["total_gas"]),
        (&live["fee"], &live["total_gas"])
    );
}

#[test]
fn a_stored_time_is_not_made_up() {
    let mut bench = Bench::new();
    let storage = &bench.run("stamp", json!([]), json!({"mode": "simulate"}))["storage"];
    assert_eq!(
        storage,
        &json!([{"contract_id": bench.contract, "slot": format!("0x{:064x}", 1), "before": "0x"}])
    );
}

#[test]
fn simulate_lists_the_coins_that_move() {
    let mut bench = Bench::new();
    let (base, contract) = (bench.info("base_asset_id"), bench.contract.clone());
    let moved = |from: &str, to: &str, amount| json!([{"kind": "transfer", "from": from, "to": to, "asset_id": base, "amount": amount}]);
    let deposit = bench.run(
        "deposit",
        json!([]),
        json!({"mode": "simulate", "amount": 9, "sender": id(7)}),
    );
    assert_eq!(deposit["movements"], moved(&id(7), &contract, "9"));

    bench.run("deposit", json!([]), json!({"mode": "live", "amount": 9}));
    let withdrawal = bench.run(
        "withdraw",
        json!([id(7), base, 4]),
        json!({"mode": "simulate"}),
    );
    assert_eq!(withdrawal["movements"], moved(&contract, &id(7), "4"));
}

#[test]
fn the_fee_is_figured_at_the_gas_price_given() {
    let mut bench = Bench::new();
    assert!(
        bench
            .run("count", json!([]), json!({}))
            .get("fee")
            .is_none()
    );
    for mode in ["dry-run", "simulate"] {
        let answer = bench.run(
            "count",
            json!([]),
            json!({"mode": mode, "gas_price": 3_000_000}),
        );
        assert_eq!(
            number(&answer["fee"]),
            3 * u128::from(answer["total_gas"].as_u64().unwrap())
        );
    }
}

#[test]
fn amount_asset_and_forwarded_gas_reach_the_contract() {
    let mut bench = Bench::new();
    let answer = bench.run(
        "deposit",
        json!([]),
        json!({"amount": 12, "asset_id": id(4), "gas_forwarded": 5000}),
    );
    let call = events(&answer, "Call")[0];
    assert_eq!(
        (&call["amount"], &call["asset_id"], &call["gas"]),
        (&json!("12"), &json!(id(4)), &json!(5000))
    );
}

#[test]
fn coins_for_a_function_that_is_not_payable_are_refused() {
    let mut bench = Bench::new();
    for more in [json!({"amount": 1}), json!({"amount": 1, "mode": "live"})] {
        assert_error(
            &bench.fail("count", json!([]), more),
            "NOT_PAYABLE",
            "`count`",
        );
    }
    assert_error(
        &bench.fail("#[payable] count() -> u64", json!([]), json!({"amount": 1})),
        "NOT_PAYABLE",
        "`count`",
    );
    assert_error(
        &bench.fail(
            "deposit() -> u64",
            json!([]),
            json!({"amount": 1, "abi": null}),
        ),
        "NOT_PAYABLE",
        "`deposit`",
    );
}

#[test]
fn verbosity_adds_receipts_then_the_trace_then_the_script() {
    let mut bench = Bench::new();
    for verbosity in 0..=3 {
        let answer = bench.run("increment", json!([1]), json!({"verbosity": verbosity}));
        let present = ["receipts", "trace", "script"].map(|field| answer.get(field).is_some());
        assert_eq!(present, [1, 2, 3].map(|from| verbosity >= from));
    }
    let returned =
        &bench.run("count", json!([]), json!({"verbosity": 1}))["receipts"][1]["ReturnData"];
    assert_eq!(
        [&returned["id"], &returned["len"], &returned["data"]].map(text),
        [&bench.contract, "8", "0x0000000000000000"]
    );
    assert_error(
        &bench.fail("count", json!([]), json!({"verbosity": 4})),
        "INVALID_ARGUMENT",
        "verbosity",
    );
}

#[test]
fn a_contract_that_is_not_there_is_named() {
    let mut bench = Bench::new();
    assert_error(
        &bench.fail("count", json!([]), json!({"contract_id": id(3)})),
        "CONTRACT_NOT_FOUND",
        &id(3),
    );
    assert_error(
        &bench.fail("relay", json!([id(3), "count", 0]), json!({})),
        "CALL_PANICKED",
        "ContractNotFound",
    );
    assert_error(
        &bench.fail("count", json!([]), json!({"contract_id": "0x12"})),
        "INVALID_ARGUMENT",
        "2 hex digits",
    );
}
