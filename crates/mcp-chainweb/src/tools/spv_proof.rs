//! `chainweb_spv_proof`

use std::{sync::Arc, time::Duration};

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::handoff;
use crate::{
    Node, Result,
    ids::{ChainId, Hash},
    node::Proof,
};

pub fn tool() -> Tool<Node> {
    let description = "Gets the proof that lets a mined step continue on another chain. `ready: false` means ask again later.";
    Tool::new("chainweb_spv_proof", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    request_key: Hash,
    /// The chain it ran on. Default: search all.
    source_chain_id: Option<ChainId>,
    target_chain_id: ChainId,
    /// The time limit. Default 30000.
    #[schemars(range(min = 1000, max = 30_000))]
    timeout_ms: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    ready: bool,
    /// Why it is not ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// Null when no chain has the transaction yet.
    source_chain_id: Option<ChainId>,
    target_chain_id: ChainId,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<String>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let (key, target) = (given.request_key, given.target_chain_id);
    check_differ(given.source_chain_id, target)?;
    let session = node
        .session_within(
            given
                .timeout_ms
                .map_or(node.config.time_limit, Duration::from_millis),
        )
        .await?;
    let source = match given.source_chain_id {
        None => session.find(key, None).await?.map(|(chain, _)| chain),
        named => named,
    };
    check_differ(source, target)?;
    let proof = match source {
        None => Err("No chain has mined this transaction.".into()),
        Some(source) => match session.proof(source, target, key).await? {
            Proof::Ready(proof) => Ok(proof),
            Proof::TooEarly(text) => Err(format!(
                "The target chain needs a few more blocks. The node says: {text}"
            )),
            Proof::NotMined(text) => Err(format!(
                "It is not mined yet, or not on chain {source}; leave `sourceChainId` out to search. The node says: {text}"
            )),
        },
    };
    handoff::whole(Report {
        ready: proof.is_ok(),
        message: proof.as_ref().err().cloned(),
        source_chain_id: source,
        target_chain_id: target,
        proof: proof.ok(),
    })
}

fn check_differ(source: Option<ChainId>, target: ChainId) -> Result<()> {
    if source == Some(target) {
        return Err(ToolError::new(
            "SPV_SAME_CHAIN",
            format!("chain {target} is both source and target, and needs no proof"),
        ));
    }
    Ok(())
}
