//! `get_balances`.

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{Keys, NodeChoice};
use crate::State;
use crate::ids::to_hex;
use crate::node::Holder;

pub fn tool() -> Tool<State> {
    let description =
        "Lists the assets that an address or a contract holds, in each asset's smallest unit.";
    Tool::new("get_balances", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// An address or a contract id, as 32 bytes of hex. Default: the signer's address.
    owner: Option<String>,
    /// Give only this asset's balance.
    asset_id: Option<String>,
    #[serde(flatten)]
    node: NodeChoice,
    /// The most assets to list. Default: 50.
    #[schemars(range(min = 1, max = 500))]
    limit: Option<u32>,
    /// The next_cursor of the page before.
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    owner: String,
    /// `address` or `contract`.
    owner_type: &'static str,
    balances: Vec<Balance>,
    /// Present when there are more.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Balance {
    asset_id: String,
    amount: String,
}

async fn run(state: Arc<State>, args: Arguments, _: Call) -> Result<Output, ToolError> {
    let keys = Keys::of(&state);
    let owner = keys.optional_id("`owner`", args.owner.as_ref())?;
    let asset = keys.optional_id("`asset_id`", args.asset_id.as_ref())?;
    let node = args.node.node(&state).await?;
    let owner: [u8; 32] = owner
        .or_else(|| Some(*state.signer_on(&node)?.address()))
        .ok_or_else(|| {
            ToolError::invalid_argument("`owner` is needed, since this server has no signing key")
        })?;
    let (holder, owner_type) = match node.has_contract(owner.into()).await? {
        true => (Holder::Contract(owner.into()), "contract"),
        false => (Holder::Address(owner.into()), "address"),
    };
    let (balances, next_cursor) = match asset {
        Some(asset) => (vec![(asset, node.balance(holder, asset).await?)], None),
        None => {
            node.balances(holder, args.limit.unwrap_or(50), args.cursor.as_deref())
                .await?
        }
    };
    let balances = balances.into_iter().map(|(asset, amount)| Balance {
        asset_id: to_hex(asset),
        amount: amount.to_string(),
    });
    Ok(Output {
        owner: to_hex(owner),
        owner_type,
        balances: balances.collect(),
        next_cursor,
    })
}
