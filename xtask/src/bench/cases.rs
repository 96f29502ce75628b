//! A call of each tool, with inputs that grow by a scale.

use std::{fs, path::Path, time::Duration};

use anyhow::Result;
use mcp_shared::testing::Launch;
use serde_json::{Value, json};

use super::{connection::Connection, fuel_node::FuelNode, installed_pact};
use crate::{
    fixtures::{
        chainweb_node::{self, HASH, KEY},
        inputs,
    },
    workspace::Server,
};

pub struct Case {
    pub tool: &'static str,
    /// What grows, at its usual size; empty when nothing can.
    pub input: &'static str,
    pub arguments: Value,
    /// A word that only a real result has.
    pub proof: &'static str,
}

/// A server, with the files and the node that its cases need.
pub struct Stage {
    pub launch: Launch,
    pub folder: tempfile::TempDir,
    pub cases: Vec<Case>,
    _node: Option<FuelNode>,
}

impl Stage {
    pub fn new(server: Server, launch: &Launch, scale: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let (launch, cases, _node) = match server {
            Server::Pact => {
                let launch = launch
                    .clone()
                    .env("PACT_COMMUNITY_WORKSPACE_ROOT", folder.path());
                (
                    launch.env(
                        "PACT_COMMUNITY_PACT_BIN",
                        installed_pact().unwrap_or_default(),
                    ),
                    pact(folder.path(), scale)?,
                    None,
                )
            }
            Server::Chainweb => {
                let launch = chainweb_node::attach(launch, scale, Duration::ZERO)?;
                let cases = chainweb(&mut Connection::open(launch.command(folder.path()))?, scale)?;
                (launch, cases, None)
            }
            Server::ForcCall => {
                let (mut node, launch) = FuelNode::start(launch, folder.path())?;
                (launch, fuel(&mut node, folder.path(), scale)?, Some(node))
            }
        };
        Ok(Self {
            launch,
            folder,
            cases,
            _node,
        })
    }
}

fn case(tool: &'static str, input: &'static str, arguments: Value, proof: &'static str) -> Case {
    Case {
        tool,
        input,
        arguments,
        proof,
    }
}

fn pact(folder: &Path, scale: usize) -> Result<Vec<Case>> {
    inputs::write_versions(folder, 25_000 * scale)?;
    inputs::write_modules(folder, 100 * scale)?;
    fs::write(
        folder.join("faulty.pact"),
        inputs::faulty_module(1000 * scale),
    )?;
    fs::write(
        folder.join("nested.pact"),
        inputs::nested_module(20 * scale),
    )?;
    fs::create_dir(folder.join("tests"))?;
    fs::write(
        folder.join("tests/points.pact"),
        inputs::module("points", 5000),
    )?;
    fs::write(folder.join("tests/long.repl"), inputs::script(50 * scale))?;
    fs::write(folder.join("tests/short.repl"), inputs::script(10))?;
    let (script, scripts) = ("tests/long.repl", vec!["tests/short.repl"; 4 * scale]);
    let mut cases = vec![
        case(
            "pact_module_scan",
            "25 KB",
            json!({"file": "points.pact"}),
            "trapCount",
        ),
        case(
            "pact_module_scan",
            "1,000 findings",
            json!({"file": "faulty.pact"}),
            "trapCount",
        ),
        case(
            "pact_module_scan",
            "nested 20 deep",
            json!({"file": "nested.pact"}),
            "trapCount",
        ),
        case(
            "pact_module_scan",
            "100 modules",
            json!({"file": "many"}),
            "trapCount",
        ),
        case(
            "pact_outline",
            "25 KB",
            json!({"file": "points.pact"}),
            "functions",
        ),
        case(
            "pact_interface_diff",
            "25 KB",
            json!({"before": "points.pact", "after": "next.pact"}),
            "breakingChange",
        ),
        case(
            "pact_fmt_check",
            "1,000 issues",
            json!({"files": ["faulty.pact"]}),
            "trailing-whitespace",
        ),
    ];
    let runs = [
        case(
            "pact_repl_run",
            "50 checks and prints",
            json!({"file": script, "fresh": true}),
            "Load successful",
        ),
        case(
            "pact_repl_run_many",
            "4 scripts",
            json!({"files": scripts, "fresh": true}),
            "Load successful",
        ),
        case(
            "pact_gas_estimate",
            "50 probes",
            json!({"file": script}),
            "lineNumber",
        ),
        case(
            "pact_eval",
            "10 forms",
            json!({"load": ["tests/points.pact"], "code": "(points.give-manager0 4244 2)".repeat(10 * scale)}),
            "4242",
        ),
        case(
            "pact_coverage",
            "4 scripts",
            json!({"files": scripts}),
            "uncoveredLines",
        ),
    ];
    cases.extend(runs.into_iter().filter(|_| installed_pact().is_some()));
    Ok(cases)
}

fn chainweb(server: &mut Connection, scale: usize) -> Result<Vec<Case>> {
    let module = inputs::module("points", 7000 * scale);
    let cmd = inputs::command(&module);
    let hash =
        server.result("chainweb_explain_tx", &json!({"tx": {"cmd": cmd}}))?["requestKey"].take();
    let tx = json!({"cmd": cmd, "hash": hash, "sigs": []});
    let keys: Vec<_> = (0..3 * scale)
        .map(|number| format!("{number:064x}"))
        .collect();
    let proof = "A".repeat(4000 * scale);
    Ok(vec![
        case("chainweb_info", "", json!({}), "chainIds"),
        case(
            "chainweb_chain_time",
            "",
            json!({"chainId": "0"}),
            "blockHeight",
        ),
        case(
            "chainweb_balance",
            "2 chains",
            json!({"account": "alice", "chainIds": (0..2 * scale).collect::<Value>()}),
            "total",
        ),
        case(
            "chainweb_local",
            "1,000 rows",
            json!({"chainId": "0", "code": "(select t (constantly true))"}),
            "account-1",
        ),
        case(
            "chainweb_read_table",
            "100 entries",
            json!({"chainId": "0", "module": "m", "table": "t", "key": "k"}),
            "account-1",
        ),
        case(
            "chainweb_keys",
            "1,000 keys",
            json!({"chainId": "0", "module": "m", "table": "t", "limit": 1000 * scale}),
            "account-1",
        ),
        case(
            "chainweb_describe_module",
            "25 KB",
            json!({"chainId": "0", "module": "points"}),
            "outline",
        ),
        case(
            "chainweb_block",
            "20 transactions",
            json!({"chainId": "0", "hash": HASH}),
            "transactions",
        ),
        case(
            "chainweb_poll",
            "10 events",
            json!({"chainId": "0", "requestKeys": [HASH]}),
            "TRANSFER",
        ),
        case(
            "chainweb_tx_status",
            "10 events",
            json!({"chainId": "0", "requestKey": HASH}),
            "TRANSFER",
        ),
        case(
            "chainweb_spv_proof",
            "4 KB",
            json!({"sourceChainId": "0", "targetChainId": "1", "requestKey": HASH}),
            "AAAA",
        ),
        case(
            "chainweb_principal_namespace",
            "3 keys",
            json!({"keyset": {"keys": keys}}),
            "n_",
        ),
        case("chainweb_explain_tx", "7 KB", json!({"tx": tx}), "expires"),
        case(
            "chainweb_build_tx",
            "7 KB",
            json!({"chainId": "0", "code": module, "sender": format!("k:{KEY}")}),
            "nonce",
        ),
        case(
            "chainweb_deploy_module",
            "7 KB",
            json!({"chainId": "0", "module": {"code": module}, "signerKey": KEY}),
            "nonce",
        ),
        case(
            "chainweb_continue_pact",
            "4 KB",
            json!({"pactId": HASH, "step": 1, "targetChainId": "1", "proof": proof}),
            "nonce",
        ),
        case(
            "chainweb_send",
            "7 KB",
            json!({"chainId": "0", "signedTx": tx}),
            "expiresAt",
        ),
    ])
}

fn fuel(node: &mut FuelNode, folder: &Path, scale: usize) -> Result<Vec<Case>> {
    let mut abi: Value = serde_json::from_str(&node.abi)?;
    let function = abi["functions"][1].clone();
    let renamed = |number| {
        let mut copy = function.clone();
        copy["name"] = format!("function_{number}").into();
        copy
    };
    abi["functions"]
        .as_array_mut()
        .into_iter()
        .for_each(|functions| functions.extend((0..250 * scale).map(renamed)));
    fs::write(folder.join("abi.json"), abi.to_string())?;
    let mut code = fs::read(folder.join("playground.bin"))?;
    code.resize(8000 * scale, 0);
    fs::write(folder.join("large.bin"), code)?;
    let contract = node.contract.clone();
    let increment = |mode| json!({"contract_id": contract, "abi": "abi.json", "function": "increment", "function_args": [1], "mode": mode});
    let live = node.host.result("call_contract", &increment("live"))?;
    let events: Value = live["trace_events"]
        .as_array()
        .into_iter()
        .flatten()
        .cycle()
        .take(100 * scale)
        .cloned()
        .collect();
    let vector = json!({"contract_id": contract, "function": "stamp(values: Vec<u8>)", "function_args": [vec![7; 10_000 * scale]]});
    let nested = json!({"contract_id": contract, "abi": "abi.json", "function": "relay", "function_args": [contract, "increment", 1]});
    Ok(vec![
        case(
            "list_contract_functions",
            "100 KB ABI",
            json!({"contract_id": contract, "abi": "abi.json"}),
            "signature",
        ),
        case(
            "call_contract",
            "dry run, 100 KB ABI",
            increment("dry-run"),
            "total_gas",
        ),
        case(
            "call_contract",
            "dry run, 10,000 elements",
            vector,
            "total_gas",
        ),
        case(
            "call_contract",
            "nested dry run, 100 KB ABI",
            nested,
            r#""method":"increment""#,
        ),
        case(
            "call_contract",
            "simulate, 100 KB ABI",
            increment("simulate"),
            "storage",
        ),
        case(
            "call_contract",
            "live, 100 KB ABI",
            increment("live"),
            "block_height",
        ),
        case(
            "get_transaction",
            "100 KB ABI",
            json!({"tx_hash": live["tx_hash"], "abi": "abi.json"}),
            "trace_events",
        ),
        case(
            "get_execution_trace",
            "100 events",
            json!({"trace_events": events, "total_gas": 1}),
            "Traces",
        ),
        case(
            "deploy_contract",
            "dry run, 8 KB",
            json!({"bytecode": "large.bin"}),
            "contract_id",
        ),
        case(
            "transfer_assets",
            "",
            json!({"recipient": KEY, "amount": 1}),
            "block_height",
        ),
        case("get_balances", "", json!({}), "balances"),
        case("get_node_info", "", json!({}), "chain_id"),
    ])
}
