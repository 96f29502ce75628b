//! `get_transaction`.

use std::sync::Arc;

use fuel_vm::fuel_tx::field::Outputs;
use fuel_vm::fuel_tx::{Receipt, Transaction};
use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::{self, AbiSources, Keys, NodeChoice};
use super::report::{Course, Telling};
use crate::abi::Abis;
use crate::ids::to_hex;
use crate::node::Status;
use crate::{State, trace};

pub fn tool() -> Tool<State> {
    let description = "Looks up any transaction by its hash, whoever sent it: status, fee, decoded logs, \
        revert reason and trace_events.";
    Tool::new("get_transaction", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// 32 bytes of hex.
    tx_hash: String,
    /// The ABI of the first contract that it called: its JSON, a path in the workspace, or an https URL.
    abi: Option<Value>,
    /// ABIs of other contracts, by contract id.
    #[serde(default)]
    abis: AbiSources,
    #[serde(flatten)]
    node: NodeChoice,
    /// 1 adds the receipts, 2 the drawn trace, 3 the script.
    #[serde(default)]
    #[schemars(range(max = 3))]
    verbosity: u8,
}

#[derive(Default, Serialize, JsonSchema)]
struct Output {
    tx_hash: String,
    /// `success`, `failure`, `pending`, or `dropped` from the pool.
    status: &'static str,
    /// Why it failed or was dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The contract that it deployed.
    #[serde(skip_serializing_if = "Option::is_none")]
    contract_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    block_height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fee: Option<String>,
    #[serde(flatten)]
    course: Option<Course>,
}

async fn run(state: Arc<State>, args: Arguments, _: Call) -> Result<Output, ToolError> {
    let id = Keys::of(&state).id("`tx_hash`", &args.tx_hash)?;
    let first_abi = state.sources.optional_abi(args.abi).await?;
    let mut abis = Abis::default();
    arguments::load_abis(&state, args.abis, &mut abis).await?;
    let node = args.node.node(&state).await?;
    let (found, chain) = tokio::try_join!(node.transaction(id), node.chain())?;
    let (transaction, status) = found.ok_or_else(|| {
        ToolError::new("TRANSACTION_NOT_FOUND", format!("the node at {} knows no such transaction", node.shown_url()))
            .hint("A dry run leaves no transaction. One that was just sent may need a moment to reach this node.")
    })?;
    let output = Output {
        tx_hash: to_hex(id),
        ..Output::default()
    };
    let (height, execution) = match status {
        Status::Pending => {
            return Ok(Output {
                status: "pending",
                ..output
            });
        }
        Status::Dropped(why) => {
            return Ok(Output {
                status: "dropped",
                reason: Some(why),
                ..output
            });
        }
        Status::Included { height, execution } => (height, execution),
    };

    let called = execution
        .receipts
        .iter()
        .find(|receipt| matches!(receipt, Receipt::Call { .. }));
    if let (Some(abi), Some(&contract)) = (first_abi, called.and_then(Receipt::to)) {
        abis.add(contract, abi);
    }
    let telling = Telling {
        abis,
        verbosity: args.verbosity,
        ..Telling::default()
    };
    let course = telling.course(&chain, transaction.as_ref(), &execution, Default::default());
    let created = transaction.as_ref().and_then(Transaction::as_create);
    Ok(Output {
        status: if execution.succeeded {
            "success"
        } else {
            "failure"
        },
        reason: trace::failure(&course.trace_events).map(|failure| failure.reason),
        contract_id: created
            .and_then(|create| {
                create
                    .outputs()
                    .iter()
                    .find_map(|output| output.contract_id())
            })
            .map(to_hex),
        block_height: Some(height),
        fee: Some(execution.fee.to_string()),
        course: Some(course),
        ..output
    })
}
