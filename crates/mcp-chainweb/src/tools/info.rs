//! `chainweb_info`

use std::{collections::BTreeMap, sync::Arc};

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Node, Result,
    ids::ChainId,
    node::{FailedChain, on_chains},
};

pub fn tool() -> Tool<Node> {
    let description = "Says which network the node is on, its chains and their latest block times, and whether this profile may write.";
    Tool::new("chainweb_info", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    network_id: String,
    /// The version of the node's software.
    node_version: String,
    api_version: String,
    profile: &'static str,
    read_only: bool,
    /// How far this machine's clock is ahead of the node's.
    clock_drift_sec: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failed_chains: Vec<FailedChain>,
    chain_ids: Vec<ChainId>,
    /// The time of each chain's latest block, in Unix seconds.
    chain_timestamps: BTreeMap<ChainId, i64>,
}

async fn run(node: Arc<Node>, _: Arguments, _: Call) -> Result<Report> {
    let session = node.fresh_session().await?;
    let cut = session.cut().await?;
    let clock_drift_sec = cut.clock_drift();
    let (headers, failed_chains) = on_chains(&session.info.chains, |chain| {
        session.latest_header(&cut, chain)
    })
    .await?;
    let info = session.info;
    Ok(Report {
        network_id: info.network_id,
        node_version: info.software_version.unwrap_or("unknown".into()),
        api_version: info.api_version,
        profile: node.config.profile.name,
        read_only: !node.config.profile.writable,
        clock_drift_sec,
        failed_chains,
        chain_ids: info.chains,
        chain_timestamps: headers
            .into_iter()
            .map(|(chain, header)| (chain, header.seconds()))
            .collect(),
    })
}
