//! `chainweb_send`

use std::sync::Arc;

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::handoff::Handoff;
use crate::{
    Node, Result,
    ids::{ChainId, Hash},
    preflight::Preflight,
    tx::{Signature, Transaction},
};

pub fn tool() -> Tool<Node> {
    let description = "Submits a transaction that was signed elsewhere (devnet only). It is sent only if its hash, \
        signatures, chain, network and preflight pass. Then call chainweb_poll.";
    Tool::new("chainweb_send", description, run).open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// The signed transaction.
    signed_tx: SignedTx,
}

#[derive(Deserialize, JsonSchema)]
struct SignedTx {
    /// The command's JSON text, exactly as hashed.
    cmd: String,
    hash: Hash,
    /// One for each signer, in their order.
    #[schemars(length(max = 100))]
    sigs: Vec<Signature>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// The transaction is in the node's mempool, and not yet in a block.
    request_key: Hash,
    preflight: Preflight,
    expires_at: String,
}

async fn run(node: Arc<Node>, given: Arguments, call: Call) -> Result<Report> {
    node.check_writable()?;
    let SignedTx { cmd, hash, sigs } = given.signed_tx;
    let tx = Transaction::read(cmd, Some(hash), sigs)?;
    let submission = Handoff::submit(&node, given.chain_id, &tx, &call).await?;
    match submission.request_key {
        Some(request_key) => Ok(Report {
            request_key,
            preflight: submission.preflight,
            expires_at: submission.expires_at,
        }),
        None => Err(submission.preflight.into_error()),
    }
}
