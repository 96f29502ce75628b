//! `chainweb_local`

use std::sync::Arc;

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Data, SignerArgument};
use crate::{
    Node, Result, advice,
    draft::{DEVNET_SENDER, Draft},
    ids::{self, ChainId},
    node::{Effects, Mode, Status},
    tx::{Meta, Payload, UnsignedTx},
};

pub fn tool() -> Tool<Node> {
    let description =
        "Runs Pact code on a chain and stores nothing. A read needs no account, gas or signature.";
    Tool::new("chainweb_local", description, run)
        .read_only()
        .open_world()
        .is_error_when(|report| report["status"] == "failure")
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// Pact code.
    #[schemars(length(min = 1, max = 1_048_576))]
    code: String,
    /// What read-msg and its kin read.
    data: Data,
    /// The gas payer. Default sender00.
    sender: Option<String>,
    /// Keys that count as having signed.
    #[schemars(length(max = 100))]
    signers: Option<Vec<SignerArgument>>,
    /// Default 150000.
    #[schemars(range(min = 1, max = 150_000))]
    gas_limit: Option<i64>,
    /// Run it as a transaction, for a true gas figure. Needs `sender` and its key in `signers`.
    #[serde(default)]
    preflight: bool,
    /// Run on the state this many blocks back.
    rewind_depth: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    status: Status,
    /// What to change after a failed preflight.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(flatten)]
    effects: Effects,
    /// A hash of the writes.
    logs: Option<String>,
    warnings: Vec<String>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let (session, chain) = (node.session().await?, given.chain_id);
    let payload = Payload::exec(given.code, given.data.unwrap_or_default().into());
    let draft = Draft {
        signers: arguments::signers(given.signers),
        gas_limit: given.gas_limit.unwrap_or(Meta::MOST_GAS),
        // A preflight asks only that it has not expired, so this machine's clock will do.
        ttl: Meta::LONGEST_TTL,
        ..Draft::new(chain, payload, given.sender.unwrap_or(DEVNET_SENDER.into()))
    };
    let mode = Mode {
        preflight: given.preflight,
        rewind_depth: given.rewind_depth,
    };
    let command = draft.at(&session, ids::now());
    let outcome = session
        .dry_run(chain, &UnsignedTx::new(&command), mode)
        .await?;
    let hint = match outcome.error() {
        Some(error) if mode.preflight => advice::advise(&session, chain, &command, error).await,
        _ => None,
    };
    Ok(Report {
        status: outcome.status(),
        hint,
        logs: outcome.logs.clone(),
        warnings: outcome.warnings.clone(),
        effects: outcome.into_effects(),
    })
}
