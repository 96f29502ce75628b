//! `chainweb_tx_status`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Node, Result,
    crosschain::{Crossing, State},
    ids::{ChainId, Hash},
    node::{DROPPED_NOTE, Effects, Outcome, Session, Status, on_chains},
};

pub fn tool() -> Tool<Node> {
    let description = "Finds a transaction on any chain, with its result, events and confirmations. For a cross-chain \
        transfer it says whether it is finished, waiting for a proof, ready to finish or stuck, and why.";
    Tool::new("chainweb_tx_status", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    request_key: Hash,
    /// Default: search all chains.
    chain_id: Option<ChainId>,
    /// The transaction's `expiresAt`, to tell expired from not yet mined.
    expires_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    request_key: Hash,
    status: Fate,
    /// Null when unknown.
    chain_id: Option<ChainId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cross_chain: Option<CrossChain>,
    /// The blocks on top of its own.
    confirmations: Option<u64>,
    block_height: Option<u64>,
    block_hash: Option<Hash>,
    #[serde(flatten)]
    effects: Effects,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Fate {
    Success,
    Failure,
    Dropped,
    Expired,
    InMempool,
    NotSeen,
}

impl Fate {
    fn note(self) -> Option<&'static str> {
        Some(match self {
            Self::Success | Self::Failure => return None,
            Self::Dropped => DROPPED_NOTE,
            Self::Expired => {
                "It is in no block of the chains searched, and they are past `expiresAt`: it can no longer be mined there."
            }
            Self::InMempool => "It waits in the node's mempool for a block.",
            Self::NotSeen => {
                "It is in no block of the chains searched. It may be waiting, expired, never sent or on \
                another network. Until it has expired, do not build a replacement."
            }
        })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CrossChain {
    state: Stage,
    reason: String,
    target_chain_id: ChainId,
    pact_id: String,
    /// The step that is due on the target chain.
    step: u32,
    /// When ready: the arguments of chainweb_build_tx that finish it.
    #[serde(skip_serializing_if = "Option::is_none")]
    build_tx_arguments: Option<Value>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Stage {
    Finished,
    WaitingForProof,
    ReadyToFinish,
    Stuck,
    /// The node could not be asked.
    Unknown,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let expiry = given
        .expires_at
        .map(|text| text.parse::<jiff::Timestamp>())
        .transpose();
    let expiry = expiry.map_err(|_| {
        ToolError::invalid_argument("`expiresAt` must be a time such as 2030-01-31T12:00:00Z")
    })?;
    let (session, key) = (node.session().await?, given.request_key);
    // Before the search, so that a block mined in between cannot make it look expired.
    let expired = match expiry {
        Some(expiry) => chains_are_past(&session, given.chain_id, expiry.as_second()).await?,
        None => false,
    };
    if let Some((chain, outcome)) = session.find(key, given.chain_id).await? {
        return Ok(found(&session, key, chain, outcome).await);
    }
    let fate = match given.chain_id {
        _ if expired => Fate::Expired,
        Some(chain) if session.is_in_mempool(chain, key).await == Some(true) => Fate::InMempool,
        _ => Fate::NotSeen,
    };
    Ok(Report::new(key, fate, given.chain_id))
}

impl Report {
    fn new(request_key: Hash, status: Fate, chain_id: Option<ChainId>) -> Self {
        Self {
            request_key,
            status,
            chain_id,
            note: status.note(),
            cross_chain: None,
            confirmations: None,
            block_height: None,
            block_hash: None,
            effects: Effects::default(),
        }
    }
}

/// Block time decides what can still be mined, not a clock.
async fn chains_are_past(
    session: &Session<'_>,
    chain: Option<ChainId>,
    expiry: i64,
) -> Result<bool> {
    let (chains, cut) = (
        session.chains(chain.map(|chain| vec![chain]))?,
        session.cut().await?,
    );
    let (headers, failed) = on_chains(&chains, |chain| session.latest_header(&cut, chain)).await?;
    Ok(failed.is_empty() && headers.iter().all(|(_, header)| header.seconds() > expiry))
}

async fn found(session: &Session<'_>, key: Hash, chain: ChainId, outcome: Outcome) -> Report {
    let fate = match outcome.status() {
        Status::Success => Fate::Success,
        Status::Failure if outcome.was_dropped() => Fate::Dropped,
        Status::Failure => Fate::Failure,
    };
    let (cut, cross_chain) =
        tokio::join!(session.cut(), cross_chain(session, key, chain, &outcome));
    let tip = cut.and_then(|cut| cut.tip(chain)).ok();
    Report {
        cross_chain,
        confirmations: tip
            .zip(outcome.block_height())
            .map(|(tip, height)| tip.height.saturating_sub(height)),
        block_height: outcome.block_height(),
        block_hash: outcome.block_hash(),
        effects: outcome.into_effects(),
        ..Report::new(key, fate, Some(chain))
    }
}

async fn cross_chain(
    session: &Session<'_>,
    key: Hash,
    source: ChainId,
    outcome: &Outcome,
) -> Option<CrossChain> {
    let crossing = Crossing::of(key, source, outcome)?;
    let target = crossing.target;
    let (state, reason) = match crossing.state(session).await {
        Ok(State::Finished) => (
            Stage::Finished,
            format!("The step has run on chain {target}."),
        ),
        Ok(State::WaitingForProof(text)) => (
            Stage::WaitingForProof,
            format!("Chain {target} needs a few more blocks. The node says: {text}"),
        ),
        Ok(State::Ready(_)) => (
            Stage::ReadyToFinish,
            format!("Nobody has sent the step to chain {target} yet. Anyone can."),
        ),
        Ok(State::Stuck(reason)) => (Stage::Stuck, reason),
        Err(error) => (Stage::Unknown, error.message),
    };
    let arguments =
        json!({"chainId": target, "finish": {"requestKey": key, "sourceChainId": source}});
    Some(CrossChain {
        build_tx_arguments: (state == Stage::ReadyToFinish).then_some(arguments),
        state,
        reason,
        target_chain_id: target,
        pact_id: crossing.pact_id,
        step: crossing.step,
    })
}
