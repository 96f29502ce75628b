//! Hands a command out for signing, and takes it back with its signatures.

use mcp_shared::{Call, ToolError, cap};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Node, Result,
    draft::Draft,
    ids::{self, ChainId, Hash},
    preflight::Preflight,
    tx::{Signature, Transaction, UnsignedTx},
};

const USUAL_GAS_LIMIT: i64 = 50_000;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    pub preflight: Preflight,
    /// The command to sign. Absent when the preflight failed or it was submitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    unsigned_tx: Option<UnsignedTx>,
    /// Present once the node has taken it into its mempool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_key: Option<Hash>,
    pub expires_at: String,
}

impl Handoff {
    pub async fn prepare(node: &Node, draft: Draft, gas_limit: Option<i64>) -> Result<Self> {
        let gas_limit = gas_limit
            .or(draft.station_limit())
            .unwrap_or(USUAL_GAS_LIMIT);
        let prepared = draft
            .prepare(&node.session().await?, Some(gas_limit))
            .await?;
        whole(Self {
            unsigned_tx: prepared
                .preflight
                .ok
                .then(|| UnsignedTx::new(&prepared.command)),
            preflight: prepared.preflight,
            request_key: None,
            expires_at: ids::time_text(prepared.command.meta.expiry()),
        })
    }

    pub async fn submit(
        node: &Node,
        chain: ChainId,
        tx: &Transaction,
        call: &Call,
    ) -> Result<Self> {
        let submission = node
            .submit(chain, tx, |key| call.point_of_no_return("requestKey", key))
            .await?;
        Ok(Self {
            preflight: submission.preflight,
            unsigned_tx: None,
            request_key: submission.request_key,
            expires_at: ids::time_text(tx.command.meta.expiry()),
        })
    }
}

/// The transaction to submit, if the caller gave one back.
pub fn handed_back(
    unsigned: Option<UnsignedTx>,
    sigs: Option<Vec<Signature>>,
) -> Result<Option<Transaction>> {
    let sigs = sigs.unwrap_or_default();
    match unsigned {
        Some(UnsignedTx { cmd, hash }) => Transaction::read(cmd, Some(hash), sigs).map(Some),
        None if sigs.is_empty() => Ok(None),
        None => Err(
            ToolError::invalid_argument("`sigs` needs the `unsignedTx` that they sign").hint(
                "Each call builds a new command, so hand back the `unsignedTx` of the first.",
            ),
        ),
    }
}

pub fn not_the_same(what: &str) -> ToolError {
    ToolError::new("TX_MISMATCH", format!("`unsignedTx` does not {what}"))
        .hint("chainweb_explain_tx shows what it does.")
}

/// Refuses a result that the cap would shorten, since part of a command or a proof is useless.
pub fn whole<R: Serialize>(result: R) -> Result<R> {
    // The tool adds a few short fields of its own.
    if cap::fits(&(&result, " ".repeat(128))) {
        return Ok(result);
    }
    Err(ToolError::new(
        "TX_TOO_LARGE",
        "the answer is too large to return whole; the limit is about 90 KB",
    )
    .hint("Split the code or data over several transactions."))
}
