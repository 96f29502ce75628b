//! `get_execution_trace`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError, blocking};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, AbiSources, Keys};
use crate::State;
use crate::abi::Abis;
use crate::trace::{self, Event};

/// A label is repeated on every line that has its id.
const MAX_LABEL_BYTES: usize = 256;

pub fn tool() -> Tool<State> {
    let description = "Draws the trace_events of a call, a failed call or a past transaction as a call tree. \
        The number in brackets is the gas that a call was given.";
    Tool::new("get_execution_trace", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// As call_contract, get_transaction or forc gave them.
    trace_events: Vec<Event>,
    /// The total_gas that came with them.
    total_gas: u64,
    /// Names to show in place of ids, by contract id, address or asset id.
    #[serde(default)]
    labels: BTreeMap<String, String>,
    /// ABIs by contract id, to decode the arguments, logs, results and reverts that are still raw.
    #[serde(default)]
    abis: AbiSources,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    trace: String,
}

async fn run(state: Arc<State>, args: Arguments, _: Call) -> Result<Output, ToolError> {
    let Arguments {
        mut trace_events,
        total_gas,
        labels,
        abis: sources,
    } = args;
    if labels.values().any(|label| label.len() > MAX_LABEL_BYTES) {
        return Err(ToolError::invalid_argument(format!(
            "a label is longer than {MAX_LABEL_BYTES} bytes"
        )));
    }
    let keys = Keys::of(&state);
    let labels = labels
        .into_iter()
        .map(|(id, label)| Ok((keys.id("a key of `labels`", &id)?, label)));
    let labels = labels.collect::<Result<HashMap<_, _>, ToolError>>()?;
    let mut abis = Abis::default();
    arguments::load_abis(&state, sources, &mut abis).await?;
    blocking(move || {
        trace::decode(&mut trace_events, &abis);
        Ok(Output {
            trace: trace::draw(&trace_events, total_gas, &labels),
        })
    })
    .await
}
