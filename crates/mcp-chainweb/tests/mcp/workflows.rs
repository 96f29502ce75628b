//! What a user does from start to end, through the tools alone.
//!
//! These run against a real devnet when `CHAINWEB_TEST_DEVNET_URL` names its loopback origin, and
//! otherwise against the double.

use std::{thread, time::Duration};

use mcp_shared::testing::{Client, Launch, Lifecycle};
use serde_json::{Value, json};

use crate::support::*;

struct Network {
    launch: Launch,
    /// A real devnet remembers earlier runs, so names must differ from theirs.
    run: i128,
}

impl Network {
    fn any() -> Self {
        Self {
            launch: any_devnet(),
            run: real_devnet().map_or(0, |_| jiff::Timestamp::now().as_nanosecond()),
        }
    }

    fn new_key(&self, name: &str) -> Key {
        Key::named(&format!("{name} {}", self.run))
    }
}

fn transfer(client: &mut Client, transfer: Value, signer: &Key) -> Value {
    let built = client.ok(
        "chainweb_build_tx",
        json!({"chainId": "0", "transfer": transfer}),
    );
    let key = submit(client, &built, &[signer]);
    mined(client, "0", &key)
}

#[test]
fn reads_need_no_account_under_either_lifecycle() {
    let network = Network::any();
    for lifecycle in Lifecycle::ALL {
        let mut client = network.launch.clone().lifecycle(lifecycle).start();
        let info = client.ok("chainweb_info", json!({}));
        assert_eq!(
            info["chainIds"],
            (0..20).map(|id| id.to_string()).collect::<Value>()
        );
        let time = client.ok("chainweb_chain_time", json!({"chainId": 19}));
        assert!(time["creationTimeSec"].as_i64() >= info["chainTimestamps"]["19"].as_i64());

        let sum = client.ok(
            "chainweb_local",
            json!({"chainId": "0", "code": "(+ 1 2)", "sender": "nobody"}),
        );
        assert_eq!(
            (&sum["status"], &sum["result"]),
            (&json!("success"), &json!(3))
        );

        let mut read = |key| {
            client.ok(
                "chainweb_read_table",
                json!({"chainId": "0", "module": "coin", "table": "coin-table", "key": key}),
            )
        };
        assert_eq!(
            read("sender00")["row"]["guard"],
            keyset("keys-all", &[&Key::sender00()])
        );
        assert_eq!(read("no \"such\" \\ row\n")["keyFound"], false);
        let page = client.ok(
            "chainweb_keys",
            json!({"chainId": "0", "module": "coin", "table": "coin-table", "limit": 1}),
        );
        assert_eq!(
            (&page["count"], &page["nextOffset"]),
            (&json!(1), &json!(1))
        );
    }
}

#[test]
fn a_transfer_is_built_signed_sent_and_found() {
    let network = Network::any();
    let (mut client, receiver) = (network.launch.start(), network.new_key("receiver"));
    let mut pay = |amount| {
        transfer(
            &mut client,
            json!({"from": "sender00", "to": receiver.account(), "amount": amount}),
            &Key::sender00(),
        )
    };
    pay("9000");
    let second = pay("0.000000000001");

    let balance = client.ok("chainweb_balance", json!({"account": receiver.account()}));
    assert_eq!(
        (&balance["total"], &balance["complete"]),
        (&json!("9000.000000000001"), &json!(true))
    );
    let status = client.ok(
        "chainweb_tx_status",
        json!({"requestKey": second["requestKey"]}),
    );
    assert_eq!(
        (&status["status"], &status["chainId"]),
        (&json!("success"), &json!("0"))
    );
    let block = client.ok(
        "chainweb_block",
        json!({"chainId": "0", "height": second["blockHeight"]}),
    );
    assert_eq!(block["hash"], second["blockHash"]);
    assert!(
        block["transactions"]
            .as_array()
            .unwrap()
            .iter()
            .any(|tx| tx["requestKey"] == second["requestKey"])
    );
}

#[test]
fn a_cross_chain_transfer_is_found_and_finished() {
    let network = Network::any();
    let (mut client, receiver, payer) = (
        network.launch.start(),
        network.new_key("far receiver"),
        Key::sender00(),
    );
    let arguments =
        json!({"from": "sender00", "to": receiver.account(), "amount": "2", "targetChainId": "1"});
    let key = transfer(&mut client, arguments, &payer)["requestKey"].take();

    let mut looks = (0..60).map(|look| {
        thread::sleep(Duration::from_secs(5 * look.min(1)));
        client.ok("chainweb_tx_status", json!({"requestKey": key}))["crossChain"].take()
    });
    let mut crossing = looks
        .find(|crossing| crossing["state"] != "waitingForProof")
        .unwrap();
    assert_eq!(crossing["state"], "readyToFinish", "{crossing:#}");
    // A devnet need not have the gas station.
    crossing["buildTxArguments"]["sender"] = "sender00".into();
    let built = client.ok("chainweb_build_tx", crossing["buildTxArguments"].take());
    let finish = submit(&mut client, &built, &[&payer]);
    mined(&mut client, "1", &finish);

    assert_eq!(
        client.ok("chainweb_tx_status", json!({"requestKey": key}))["crossChain"]["state"],
        "finished"
    );
    let balance = client.ok("chainweb_balance", json!({"account": receiver.account()}));
    assert_eq!(
        balance["balances"],
        json!([{"chainId": "1", "balance": "2.0", "guard": keyset("keys-all", &[&receiver])}])
    );
}

#[test]
fn a_module_is_deployed_and_described() {
    let network = Network::any();
    let (mut client, owner, name) = (
        network.launch.start(),
        Key::sender00(),
        format!("notes{}", network.run),
    );
    let source = format!(
        "(module {name} G (defcap G () true) (defschema note text:string) (deftable notes:{{note}}))"
    );
    let mut arguments = json!({
        "chainId": "0", "module": {"code": format!("(namespace \"free\")\n{source}")},
        "createTableCalls": ["(create-table notes)"], "signerKey": owner.public(),
    });
    let mut prepared = client.ok("chainweb_deploy_module", arguments.clone());
    assert_eq!(
        (&prepared["preflight"]["ok"], &prepared["deployed"]),
        (&json!(true), &json!(false)),
        "{prepared:#}"
    );
    arguments["sigs"] = sign(&prepared["unsignedTx"], &[&owner])["sigs"].take();
    arguments["unsignedTx"] = prepared["unsignedTx"].take();
    let deployed = client.ok("chainweb_deploy_module", arguments);
    assert_eq!(deployed["deployed"], true);
    mined(&mut client, "0", &deployed["requestKey"]);

    let name = format!("free.{name}");
    let described = client.ok(
        "chainweb_describe_module",
        json!({"chainId": "0", "module": name}),
    );
    assert_eq!(
        (&described["source"], &described["outline"]["name"]),
        (&json!(source), &json!(name))
    );
    assert_eq!(described["outline"]["tables"][0]["name"], "notes");
    assert_eq!(
        client.ok(
            "chainweb_describe_module",
            json!({"chainId": "0", "prefix": name})
        )["modules"],
        json!([name])
    );
    assert_eq!(
        client.error(
            "chainweb_describe_module",
            json!({"chainId": "1", "module": name})
        )["code"],
        "MODULE_NOT_FOUND"
    );
}
