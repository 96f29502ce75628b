//! `chainweb_keys`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{page, read_table::TABLE_HINT};
use crate::{
    Node, Result,
    ids::ChainId,
    pact::{
        code::{self, Name},
        value,
    },
};

pub fn tool() -> Tool<Node> {
    let description = "Lists the row keys of a module's table, a page at a time.";
    Tool::new("chainweb_keys", description, run)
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
    /// Default 1000.
    #[schemars(range(min = 1, max = 10_000))]
    limit: Option<u32>,
    /// The `nextOffset` of the page before.
    #[serde(default)]
    offset: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// On this page.
    count: usize,
    total: usize,
    has_more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    gas_used: i64,
    chain_id: ChainId,
    keys: Vec<String>,
}

#[derive(Deserialize)]
struct Found {
    total: usize,
    page: Vec<String>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let payload = code::page_of_keys(
        &given.module,
        &given.table,
        given.offset,
        given.limit.unwrap_or(1000),
    );
    let outcome = node.session().await?.read(given.chain_id, payload).await?;
    let failed = |cause: &str| ToolError::new("KEYS_FAILED", cause).hint(TABLE_HINT);
    let gas_used = outcome.gas;
    let found = value::plain(outcome.into_value().map_err(|cause| failed(&cause))?);
    let Found {
        total,
        page: mut keys,
    } = Found::deserialize(found).map_err(|_| failed("the node gave no list of keys"))?;
    page::fit(&mut keys);
    let next_offset = page::next_offset(given.offset, keys.len(), total);
    Ok(Report {
        count: keys.len(),
        total,
        has_more: next_offset.is_some(),
        next_offset,
        gas_used,
        chain_id: given.chain_id,
        keys,
    })
}
