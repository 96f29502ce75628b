//! `chainweb_read_table`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Node, Result,
    ids::ChainId,
    pact::{
        code::{self, Name},
        value,
    },
};

/// Pact says "no such member" of a module that is not deployed, too.
pub const TABLE_HINT: &str =
    "chainweb_describe_module shows whether this chain has the module, and its tables.";

pub fn tool() -> Tool<Node> {
    let description = "Reads one row of a module's table. A missing row gives `keyFound: false`.";
    Tool::new("chainweb_read_table", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// Such as coin or free.my-token.
    module: Name,
    /// Such as coin-table.
    table: Name,
    /// The row's key: any text.
    #[schemars(length(max = 65_536))]
    key: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    key_found: bool,
    /// The row, or null.
    row: Value,
    gas_used: i64,
    chain_id: ChainId,
    /// The row was shortened to fit.
    truncated: bool,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let payload = code::read_row(&given.module, &given.table, &given.key);
    let outcome = node.session().await?.read(given.chain_id, payload).await?;
    let (key_found, gas_used) = (!outcome.is_missing_row(), outcome.gas);
    let mut row = match outcome.into_value() {
        Ok(row) => row,
        Err(_) if !key_found => Value::Null,
        Err(error) => return Err(ToolError::new("READ_TABLE_FAILED", error).hint(TABLE_HINT)),
    };
    // A row is an object, whatever its one field is called.
    row.as_object_mut()
        .into_iter()
        .flat_map(|row| row.values_mut())
        .for_each(value::unwrap);
    Ok(Report {
        key_found,
        row,
        gas_used,
        chain_id: given.chain_id,
        truncated: false,
    })
}
