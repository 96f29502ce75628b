//! `get_node_info`.

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::Serialize;

use super::arguments::NodeChoice;
use crate::State;
use crate::ids::to_hex;

pub fn tool() -> Tool<State> {
    let description = "Describes a Fuel node: its URL, chain id, base asset, height and gas price, \
        and who signs there within what limits.";
    Tool::new("get_node_info", description, run)
        .read_only()
        .open_world()
}

#[derive(Serialize, JsonSchema)]
struct Output {
    /// A provider's own path is left out, since it may hold an access key.
    url: String,
    chain_name: String,
    chain_id: String,
    base_asset_id: String,
    block_height: u32,
    /// The node's estimate.
    gas_price: String,
    /// The address that signs when a call brings no key, or null.
    signer: Option<String>,
    /// Whether this server signs for this chain.
    live_allowed: bool,
    /// The most that one transaction may send, or null for no limit.
    max_amount: Option<String>,
    max_fee: String,
}

async fn run(state: Arc<State>, choice: NodeChoice, _: Call) -> Result<Output, ToolError> {
    let node = choice.node(&state).await?;
    let (chain, gas_price) = tokio::try_join!(node.chain(), node.gas_price(0))?;
    Ok(Output {
        url: node.shown_url(),
        chain_name: chain.name.clone(),
        chain_id: chain.id().to_string(),
        base_asset_id: to_hex(chain.base_asset()),
        block_height: chain.height,
        gas_price: gas_price.to_string(),
        signer: state
            .signer_on(&node)
            .map(|signer| to_hex(signer.address())),
        live_allowed: state.limits.admit(chain.id(), 0).is_ok(),
        max_amount: state.limits.max_amount.map(|amount| amount.to_string()),
        max_fee: state.limits.max_fee.to_string(),
    })
}
