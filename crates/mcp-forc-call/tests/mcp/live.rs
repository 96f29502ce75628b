//! Live calls: rehearsed first, sent once, and never without their hash afterwards.

use fuel_core::chain_config::{CoinConfig, MessageConfig};
use fuel_vm::fuel_tx::UniqueIdentifier;
use fuel_vm::fuel_tx::field::{Outputs, Witnesses};
use serde_json::{Value, json};

use crate::support::node::{KEY, Node, OTHER_KEY, address, signing_at, tapped};
use crate::support::tap::{self, Fate, Tap, is_submit};
use crate::support::{Bench, assert_error, id, number, text};

fn live() -> Value {
    json!({"mode": "live"})
}

/// The hashes of the transactions that were submitted since the last time.
fn submitted(tap: &Tap) -> Vec<String> {
    let bodies = tap.take().into_iter().filter(|body| is_submit(body));
    bodies
        .map(|body| format!("0x{}", tap::transaction(&body).unwrap().id(&0.into())))
        .collect()
}

#[test]
fn a_live_call_changes_the_chain_and_costs_its_fee() {
    let mut bench = Bench::new();
    let signer = bench.info("signer");
    let before = bench.balance(&signer);
    let answer = bench.run(
        "deposit",
        json!([]),
        json!({"mode": "live", "amount": 1000}),
    );
    assert_eq!(
        (
            &answer["result"],
            &answer["sender"],
            &answer["block_height"]
        ),
        (&json!("1000"), &json!(signer), &json!(2))
    );
    assert!(!answer["receipts"].as_array().unwrap().is_empty());
    assert_eq!(
        bench.balance(&signer),
        before - 1000 - number(&answer["fee"])
    );

    let base = bench.info("base_asset_id");
    bench.live("withdraw", json!([id(7), base, 400]));
    let contract = bench.contract.clone();
    assert_eq!(
        (bench.balance(&id(7)), bench.balance(&contract)),
        (400, 600)
    );
}

#[test]
fn only_the_submitted_transaction_is_signed_and_no_node_assembled_it() {
    let (_node, tap, mut bench) = tapped();
    bench.run("deposit", json!([]), json!({"mode": "live", "amount": 5}));
    let requests = tap.take();
    assert!(requests.iter().all(|body| !body.contains("assembleTx")));
    let sent: Vec<_> = requests
        .iter()
        .filter_map(|body| Some((is_submit(body), tap::transaction(body)?)))
        .collect();
    assert_eq!(
        sent.iter()
            .map(|(is_submit, _)| *is_submit)
            .collect::<Vec<_>>(),
        [false, true]
    );
    for (is_submit, transaction) in sent {
        let script = transaction.as_script().unwrap();
        assert_eq!(script.witnesses()[0].as_ref() != [0; 64], is_submit);
        assert!(
            script
                .outputs()
                .iter()
                .filter_map(|output| output.to())
                .eq([&address(KEY)])
        );
    }
}

#[test]
fn a_failed_dry_run_stops_the_call() {
    let (_node, tap, mut bench) = tapped();
    let error = bench.fail("check", json!([101]), live());
    assert_error(&error, "CALL_REVERTED", "TooLarge");
    assert!(error.get("tx_hash").is_none() && text(&error["hint"]).contains("Nothing was signed"));
    assert!(submitted(&tap).is_empty());
}

#[test]
fn a_lost_answer_to_the_submission_is_made_up_for_by_asking() {
    let (_node, tap, mut bench) = tapped();
    tap.rule(|body| {
        if is_submit(body) {
            Fate::LoseAnswer
        } else {
            Fate::Pass
        }
    });
    let answer = bench.live("increment", json!([1]));
    assert_eq!(submitted(&tap), [text(&answer["tx_hash"])]);
    assert_eq!(bench.read("count", json!([])), "1");
}

#[test]
fn a_node_that_fails_after_the_submission_leaves_the_hash() {
    let (_node, tap, mut bench) = tapped();
    let mut sent = false;
    tap.rule(move |body| {
        if sent {
            return Fate::Answer("502 Bad Gateway".into(), "down".into());
        }
        sent = is_submit(body);
        Fate::Pass
    });
    let error = bench.fail("increment", json!([1]), live());
    assert_error(&error, "TRANSACTION_STATUS_UNKNOWN", "HTTP 502");
    assert_eq!(
        (submitted(&tap), &error["retryable"]),
        (vec![text(&error["tx_hash"])], &json!(false))
    );

    tap.rule(|_| Fate::Pass);
    assert_eq!(
        bench.ok("get_transaction", json!({"tx_hash": error["tx_hash"]}))["status"],
        "success"
    );
}

#[test]
fn a_revert_in_the_block_has_its_hash_fee_and_reason() {
    let (node, tap, mut bench) = tapped();
    let mut rival = Bench::undeployed(node.launch(OTHER_KEY));
    rival.contract = bench.contract.clone();
    tap.rule(move |body| {
        if is_submit(body) {
            rival.live("increment", json!([1]));
        }
        Fate::Pass
    });
    let error = bench.fail("expect_count", json!([0]), live());
    assert_error(&error, "CALL_REVERTED", "\"mismatch\"");
    assert_eq!(submitted(&tap), [text(&error["tx_hash"])]);
    assert!(number(&error["fee"]) > 0 && error["receipts"].is_array());

    // Anyone can decode it afterwards.
    let past = Bench::undeployed(node.launch(OTHER_KEY)).ok(
        "get_transaction",
        json!({"tx_hash": error["tx_hash"], "abi": crate::support::ABI}),
    );
    assert_eq!(
        (&past["status"], &past["reason"]),
        (&json!("failure"), &error["message"])
    );
    assert_eq!(past["trace_events"], error["trace_events"]);
}

#[test]
fn a_gas_price_below_the_nodes_is_rejected_with_the_hash() {
    let (_node, tap, mut bench) = tapped();
    let error = bench.fail(
        "increment",
        json!([1]),
        json!({"mode": "live", "gas_price": 1}),
    );
    assert_error(&error, "TRANSACTION_REJECTED", "fee");
    assert_eq!(submitted(&tap), [text(&error["tx_hash"])]);
    assert_eq!(bench.read("count", json!([])), "0");
}

#[test]
fn an_empty_wallet_is_told_what_it_lacks() {
    let mut bench = Bench::new();
    let error = bench.fail(
        "increment",
        json!([1]),
        json!({"mode": "live", "signing_key": id(KEY)}),
    );
    assert_error(
        &error,
        "INSUFFICIENT_FUNDS",
        &format!("0x{} holds 0 of asset", address(KEY)),
    );
    let error = bench.fail(
        "deposit",
        json!([]),
        json!({"mode": "live", "amount": 3, "asset_id": id(4)}),
    );
    assert_error(
        &error,
        "INSUFFICIENT_FUNDS",
        &format!("holds 0 of asset {} and needs 3", id(4)),
    );
    let error = bench.fail(
        "deposit",
        json!([]),
        json!({"mode": "live", "amount": u64::MAX.to_string()}),
    );
    assert_error(&error, "INSUFFICIENT_FUNDS", "holds");
}

#[test]
fn calls_at_the_same_time_do_not_choose_the_same_coins() {
    let mut bench = Bench::new();
    let arguments = bench.arguments("increment", json!([1]), live());
    let calls: Vec<_> = (0..6)
        .map(|_| bench.begin_call("call_contract", arguments.clone()))
        .collect();
    for call in calls {
        let answer = bench.finish_call("call_contract", call);
        assert!(!answer.failed, "{}", answer.json);
        assert!(text(&bench.progress(call)[0]["message"]).contains(&text(&answer.json["tx_hash"])));
    }
    assert_eq!(bench.read("count", json!([])), "6");
}

#[test]
fn many_small_coins_and_a_bridged_one_pay_together() {
    let node = Node::with(|_, state| {
        let small = |index| CoinConfig {
            output_index: index,
            amount: 100,
            ..state.coins[0].clone()
        };
        let coins: Vec<_> = (0..30).map(small).collect();
        state.coins.splice(..1, coins);
        state.messages.push(MessageConfig {
            recipient: address(KEY),
            amount: 1000,
            ..MessageConfig::default()
        });
    });
    let contract = Bench::on(node.launch(OTHER_KEY)).contract;
    let mut bench = Bench::undeployed(node.launch(KEY));
    bench.contract = contract;
    let answer = bench.run(
        "deposit",
        json!([]),
        json!({"mode": "live", "amount": 3500}),
    );
    assert_eq!(
        bench.balance(&format!("0x{}", address(KEY))),
        500 - number(&answer["fee"])
    );
}

#[test]
fn a_call_is_rehearsed_on_the_state_that_the_one_before_left() {
    let mut bench = Bench::new();
    bench.live("mint", json!([1]));
    let arguments = bench.arguments("burn", json!([1]), live());
    let calls = [0, 1].map(|_| bench.begin_call("call_contract", arguments.clone()));
    let answers = calls.map(|call| bench.finish_call("call_contract", call));
    let failed: Vec<_> = answers.iter().filter(|answer| answer.failed).collect();
    assert!(
        failed.len() == 1 && failed[0].json.get("tx_hash").is_none(),
        "{answers:?}"
    );
}

#[test]
fn a_call_that_is_cancelled_while_it_waits_has_told_its_hash_and_frees_the_signer() {
    let (_node, tap, mut bench) = tapped();
    let pending = json!({"data": {"transaction": {"status": {"__typename": "SubmittedStatus", "time": "4611686020000000000"}}}});
    let (polled, waiting) = std::sync::mpsc::channel();
    tap.rule(move |body| {
        if !body.contains("SubmittedStatus") {
            return Fate::Pass;
        }
        polled.send(()).unwrap();
        Fate::Answer("200 OK".into(), pending.to_string())
    });
    let arguments = bench.arguments("increment", json!([1]), live());
    let call = bench.begin_call("call_contract", arguments);
    let note = bench.wait_for(|message| message["params"]["progressToken"] == call);
    waiting.recv().unwrap();
    bench.cancel(call);
    let [hash] = <[String; 1]>::try_from(submitted(&tap)).unwrap();
    assert!(text(&note["params"]["message"]).ends_with(&hash));

    // The next live call gets its turn, and fails its dry run.
    assert_error(
        &bench.fail("check", json!([101]), live()),
        "CALL_REVERTED",
        "TooLarge",
    );
}

#[test]
fn a_refusal_that_the_node_does_not_confirm_is_no_rejection() {
    let (node, tap, mut bench) = tapped();
    let (behind, mut sent) = (node.address(), false);
    tap.rule(move |body| {
        if is_submit(body) {
            sent = true;
            tap::post(behind, body);
        }
        match sent {
            true => Fate::refusal("the gateway timed out"),
            false => Fate::Pass,
        }
    });
    let error = bench.fail("increment", json!([1]), live());
    assert_error(&error, "TRANSACTION_STATUS_UNKNOWN", "may yet take effect");
    tap.rule(|_| Fate::Pass);
    assert_eq!(bench.read("count", json!([])), "1");
}

#[test]
fn a_node_that_lies_about_the_base_asset_burns_no_bridged_coin() {
    const BRIDGED: u64 = 1_000_000_000;
    let node = Node::with(|_, state| {
        state.coins[0].asset_id = [4; 32].into();
        state.messages.push(MessageConfig {
            recipient: address(KEY),
            amount: BRIDGED,
            ..MessageConfig::default()
        });
    });
    let mut honest = Bench::undeployed(node.launch(KEY));
    let (base, claimed, behind) = (honest.info("base_asset_id"), id(4), node.address());
    let ask = move |body: &str| {
        tap::post(behind, body)
            .split_once("\r\n\r\n")
            .unwrap()
            .1
            .to_owned()
    };
    let tap = Tap::before(behind);
    tap.rule(move |body| {
        let answer = if body.contains("coinsToSpend") {
            let offered = |body: &str| {
                serde_json::from_str::<Value>(&ask(body)).unwrap()["data"]["coinsToSpend"][0][0]
                    .take()
            };
            let both = [offered(body), offered(&body.replace(&claimed, &base))];
            json!({"data": {"coinsToSpend": [both]}}).to_string()
        } else if body.contains("baseAssetId") {
            ask(body).replace(&base, &claimed)
        } else {
            return Fate::Pass;
        };
        Fate::Answer("200 OK".into(), answer)
    });
    let answer = signing_at(tap.address, KEY)
        .start()
        .call("transfer_assets", json!({"recipient": id(9), "amount": 1}));
    assert_eq!(
        honest.balance(&format!("0x{}", address(KEY))),
        u128::from(BRIDGED)
    );
    assert_error(&answer.json, "TRANSACTION_REJECTED", "rejected");
}
