//! `chainweb_poll`

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};

use crate::{
    Node, Result,
    ids::{ChainId, Hash},
    node::{DROPPED_NOTE, Effects, Outcome, Status},
};

/// For the last look, which starts when the wait is over.
const GRACE: Duration = Duration::from_secs(3);
const PENDING_NOTE: &str = "`pending` means only that this chain has no result at this depth: the transaction may be \
    waiting, expired, never sent or on another chain. chainweb_tx_status searches all chains.";

pub fn tool() -> Tool<Node> {
    let description = "Waits for the results of transactions on one chain. Running out of time gives `complete: false`.";
    Tool::new("chainweb_poll", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// The transactions.
    #[schemars(length(min = 1, max = 20))]
    request_keys: Vec<Hash>,
    /// How long to wait; 0 looks once. Default 120000.
    #[schemars(range(max = 600_000))]
    timeout_ms: Option<u64>,
    /// Default 5000.
    #[schemars(range(min = 250, max = 30_000))]
    interval_ms: Option<u64>,
    /// Wait until this many blocks lie on top.
    confirmation_depth: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    results: Vec<Entry>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    request_key: Hash,
    status: Progress,
    /// This node threw it out of its mempool, and has it in no block.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dropped: bool,
    #[serde(flatten)]
    effects: Effects,
    /// -1 when in no block.
    block_height: i128,
    /// Empty when in no block.
    block_hash: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Success,
    Failure,
    Pending,
}

impl Entry {
    fn new(request_key: Hash, outcome: Option<&Outcome>) -> Self {
        Self {
            request_key,
            status: match outcome.map(Outcome::status) {
                Some(Status::Success) => Progress::Success,
                Some(Status::Failure) => Progress::Failure,
                None => Progress::Pending,
            },
            dropped: outcome.is_some_and(Outcome::was_dropped),
            effects: outcome
                .cloned()
                .map(Outcome::into_effects)
                .unwrap_or_default(),
            block_height: outcome
                .and_then(Outcome::block_height)
                .map_or(-1, i128::from),
            block_hash: outcome
                .and_then(Outcome::block_hash)
                .map(String::from)
                .unwrap_or_default(),
        }
    }
}

async fn run(node: Arc<Node>, given: Arguments, call: Call) -> Result<Report> {
    let started = Instant::now();
    let wait = Duration::from_millis(given.timeout_ms.unwrap_or(120_000));
    let interval = Duration::from_millis(given.interval_ms.unwrap_or(5000));
    let keys = &given.request_keys;
    let mut found = BTreeMap::new();
    loop {
        let limit = node
            .config
            .time_limit
            .min(wait.saturating_sub(started.elapsed()) + GRACE);
        // All keys each time, since a fork can undo a result that an earlier round saw.
        let round = async {
            node.session_within(limit)
                .await?
                .poll(given.chain_id, keys, given.confirmation_depth)
                .await
        };
        found = round.await.map_err(|error| {
            let seen: Vec<Entry> = found
                .iter()
                .map(|(&key, outcome)| Entry::new(key, Some(outcome)))
                .collect();
            error.with("results", seen)
        })?;
        let done = keys.iter().filter(|key| found.contains_key(key)).count();
        let complete = done == keys.len();
        if complete || started.elapsed() >= wait {
            let any_dropped = found.values().any(Outcome::was_dropped);
            return Ok(Report {
                complete,
                note: (!complete)
                    .then_some(PENDING_NOTE)
                    .or(any_dropped.then_some(DROPPED_NOTE)),
                results: keys
                    .iter()
                    .map(|&key| Entry::new(key, found.get(&key)))
                    .collect(),
            });
        }
        let note = format!("{done} of {} have a result", keys.len());
        call.progress(
            started.elapsed().as_millis() as usize,
            wait.as_millis() as usize,
            &note,
        );
        sleep_until((Instant::now() + interval).min(started + wait)).await;
    }
}
