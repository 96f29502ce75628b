//! `chainweb_chain_time`

use std::sync::Arc;

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Node, Result,
    ids::{ChainId, Hash},
};

pub fn tool() -> Tool<Node> {
    let description = "Gives the time, height and hash of a chain's latest block.";
    Tool::new("chainweb_chain_time", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    chain_id: ChainId,
    /// In Unix seconds.
    creation_time_sec: i64,
    block_height: u64,
    block_hash: Hash,
    /// How far this machine's clock is ahead of the node's.
    clock_drift_sec: Option<i64>,
}

async fn run(node: Arc<Node>, Arguments { chain_id }: Arguments, _: Call) -> Result<Report> {
    let session = node.session().await?;
    let cut = session.cut().await?;
    let header = session.latest_header(&cut, chain_id).await?;
    Ok(Report {
        chain_id,
        creation_time_sec: header.seconds(),
        block_height: header.height,
        block_hash: header.hash,
        clock_drift_sec: cut.clock_drift(),
    })
}
