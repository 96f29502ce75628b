//! Deploys the example contract on the embedded Fuel node, and calls it.

use anyhow::Result;
use mcp_shared::testing::Launch;
use serde_json::{Value, json};

use super::step;
use crate::workspace::root;

pub fn show(launch: Launch) -> Result<()> {
    let mut client = launch
        .env("FORC_CALL_WORKSPACE_ROOT", root().join("examples/fuel"))
        .env("FORC_CALL_NODE_URL", "embedded")
        .start();
    let node = client.ok("get_node_info", json!({}));
    step(
        "get_node_info",
        format!(
            "a real fuel-core inside the server, with chain id {}",
            text(&node["chain_id"])
        ),
    );

    let deployed = client.ok(
        "deploy_contract",
        json!({"bytecode": "playground.bin", "mode": "live"}),
    );
    let contract = text(&deployed["contract_id"]);
    step(
        "deploy_contract",
        format!("examples/fuel/playground.bin is {contract:.10}…"),
    );

    let abi = "playground-abi.json";
    let listed = client.ok(
        "list_contract_functions",
        json!({"contract_id": contract, "abi": abi}),
    );
    step(
        "list_contract_functions",
        format!(
            "{} functions, such as {}",
            listed["total"],
            text(&listed["functions"][1]["signature"])
        ),
    );

    let call = |function, values: Value, mode| json!({"contract_id": contract, "abi": abi, "function": function, "function_args": values, "mode": mode});
    let live = client.ok("call_contract", call("increment", json!([5]), "live"));
    step(
        "call_contract (live)",
        format!(
            "increment(5) gave {} in block {}, for a fee of {}",
            text(&live["result"]),
            live["block_height"],
            text(&live["fee"])
        ),
    );
    let read = client.ok("call_contract", call("count", json!([]), "dry-run"));
    step(
        "call_contract (dry-run)",
        format!(
            "count() gave {}, with no key or funds",
            text(&read["result"])
        ),
    );
    let failed = client.error("call_contract", call("check", json!([101]), "dry-run"));
    let revert = &failed["revert_info"];
    step(
        "call_contract (dry-run)",
        format!(
            "check(101) reverted: {} with {}",
            text(&revert["message"]),
            revert["value"]
        ),
    );

    let events = json!({"trace_events": live["trace_events"], "total_gas": live["total_gas"], "labels": {contract: "Playground"}});
    let drawn = client.ok("get_execution_trace", events);
    let calls = text(&drawn["trace"])
        .lines()
        .filter(|line| line.contains('─'));
    for (position, line) in calls.enumerate() {
        step(
            if position == 0 {
                "get_execution_trace"
            } else {
                ""
            },
            line.trim_start(),
        );
    }
    Ok(())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
