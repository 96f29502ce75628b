//! `chainweb_block`

use std::{collections::BTreeMap, sync::Arc};

use mcp_shared::{Call, Tool, ToolError, cap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page;
use crate::{
    Node, Result,
    ids::{self, ChainId, Hash},
    node::{Effects, MinedTx, Status},
    pact::actions,
    tx::Command,
};

pub fn tool() -> Tool<Node> {
    let description =
        "Gives the height of every chain or, with `chainId`, one block's header and transactions.";
    Tool::new("chainweb_block", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: Option<ChainId>,
    /// Default: the latest block.
    height: Option<u64>,
    /// The block's hash, in place of `height`.
    hash: Option<Hash>,
    /// Add each transaction's whole command, result and events.
    #[serde(default)]
    details: bool,
    /// The most transactions. Default 20.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<u32>,
    /// The `nextOffset` of the page before.
    #[serde(default)]
    offset: u32,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    /// By chain, when no chain was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    heights: Option<BTreeMap<ChainId, u64>>,
    #[serde(flatten)]
    block: Option<Block>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Block {
    chain_id: ChainId,
    height: u64,
    hash: Hash,
    parent: Hash,
    payload_hash: Hash,
    created_at: String,
    transaction_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    transactions: Vec<Entry>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    request_key: Hash,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    gas_used: i64,
    /// The gas payer. Null when the command cannot be read.
    sender: Option<String>,
    /// What it does, in short.
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cmd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Effects>,
}

impl Entry {
    fn new(mined: &MinedTx, details: bool) -> Result<Self> {
        let (tx, outcome) = mined.decode()?;
        let command = Command::parse(&tx.cmd);
        let summary = match &command {
            Ok(command) => actions::of(&command.payload).join(" "),
            Err(cause) => format!("The command cannot be read: {cause}"),
        };
        Ok(Self {
            request_key: tx.hash,
            status: outcome.status(),
            error: outcome.error().map(str::to_owned),
            gas_used: outcome.gas,
            sender: command.ok().map(|command| command.meta.sender),
            summary: cap::shorten(&summary, 300).into_owned(),
            cmd: details.then_some(tx.cmd),
            outcome: details.then(|| outcome.into_effects()),
        })
    }
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let Some(chain_id) = given.chain_id else {
        if given.height.is_some() || given.hash.is_some() {
            return Err(ToolError::invalid_argument(
                "`height` and `hash` need `chainId`",
            ));
        }
        let tips = node.session().await?.cut().await?.tips;
        let heights = tips
            .into_iter()
            .map(|(chain, tip)| (chain, tip.height))
            .collect();
        return Ok(Report {
            heights: Some(heights),
            block: None,
        });
    };
    let session = node.session().await?;
    let header = match (given.height, given.hash) {
        (None, None) => {
            session
                .latest_header(&session.cut().await?, chain_id)
                .await?
        }
        (Some(height), None) => {
            session
                .header_at(&session.cut().await?, chain_id, height)
                .await?
        }
        (None, Some(hash)) => session.header(chain_id, hash).await?,
        (Some(_), Some(_)) => {
            return Err(ToolError::invalid_argument(
                "give `height` or `hash`, not both",
            ));
        }
    };
    let mined = session.transactions(chain_id, &header).await?;
    let wanted = mined
        .iter()
        .skip(given.offset as usize)
        .take(given.limit.unwrap_or(20) as usize);
    let mut transactions = wanted
        .map(|tx| Entry::new(tx, given.details))
        .collect::<Result<_>>()?;
    page::fit(&mut transactions);
    let block = Block {
        chain_id,
        height: header.height,
        hash: header.hash,
        parent: header.parent,
        payload_hash: header.payload_hash,
        created_at: ids::time_text(header.seconds()),
        transaction_count: mined.len(),
        next_offset: page::next_offset(given.offset, transactions.len(), mined.len()),
        transactions,
    };
    Ok(Report {
        heights: None,
        block: Some(block),
    })
}
