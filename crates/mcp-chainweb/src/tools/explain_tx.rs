//! `chainweb_explain_tx`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::signer_view::SignerView;
use crate::{
    Node, Result,
    ids::{self, ChainId, Hash},
    node::{Effects, Mode, Outcome},
    pact::{Decimal, actions, value},
    preflight::Preflight,
    tx::{Payload, Signature, Transaction, Verdict, warnings},
};

pub fn tool() -> Tool<Node> {
    let description = "Explains a transaction offline: what it does, who must sign for what, which signatures are valid, \
        its largest fee and its expiry. Nothing is submitted.";
    Tool::new("chainweb_explain_tx", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// Signed, partly signed or unsigned.
    tx: TxArgument,
    /// Also run a preflight on the node. Signatures are not sent.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct TxArgument {
    /// The command's JSON text, exactly as hashed.
    cmd: String,
    hash: Option<Hash>,
    /// In the order of the signers; null where missing.
    #[schemars(length(max = 100))]
    sigs: Option<Vec<Signature>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// The hash that `cmd` really has.
    request_key: Hash,
    /// False when the given hash is another.
    hash_valid: bool,
    /// The hash is right and every signer's signature is valid.
    fully_signed: bool,
    warnings: Vec<String>,
    /// Each top-level form in a line, with the values that it reads from `data` filled in.
    actions: Vec<String>,
    signers: Vec<SignerView>,
    network_id: Option<String>,
    chain_id: String,
    /// The gas payer.
    sender: String,
    gas_limit: i64,
    gas_price: Decimal,
    /// In KDA. A failed transaction costs this much.
    max_fee: Decimal,
    created_at: String,
    expires_at: String,
    /// By this machine's clock.
    expired: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dry_run: Option<DryRun>,
    /// Null for a continuation.
    code: Option<String>,
    data: Value,
}

#[derive(Serialize, JsonSchema)]
struct DryRun {
    #[serde(flatten)]
    preflight: Preflight,
    /// Null when the node refused to run it.
    outcome: Option<Effects>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let TxArgument { cmd, hash, sigs } = given.tx;
    let network_id = node.config.network_id;
    let (tx, mut report) = mcp_shared::blocking(move || {
        let tx = Transaction::read(cmd, hash, sigs.unwrap_or_default())?;
        let report = explain(&tx, network_id);
        Ok((tx, report))
    })
    .await?;
    if given.dry_run {
        report.dry_run = Some(dry_run(&node, &tx).await?);
    }
    Ok(report)
}

fn explain(tx: &Transaction, network_id: &str) -> Report {
    let (command, meta) = (&tx.command, &tx.command.meta);
    let signers: Vec<_> = tx
        .verdicts()
        .map(|(signer, verdict)| SignerView::new(signer, Some(verdict)))
        .collect();
    let all_valid = signers
        .iter()
        .all(|signer| signer.signature == Some(Verdict::Valid));
    let (code, data) = match &command.payload {
        Payload::Exec(exec) => (Some(exec.code.clone()), &exec.data),
        Payload::Cont(step) => (None, &step.data),
    };
    Report {
        request_key: tx.unsigned.hash,
        hash_valid: tx.hash_matches(),
        fully_signed: tx.hash_matches() && all_valid && tx.sigs.len() == signers.len(),
        warnings: warnings(tx, network_id),
        actions: actions::of(&command.payload),
        signers,
        network_id: command.network_id.clone(),
        chain_id: meta.chain_id.clone(),
        sender: meta.sender.clone(),
        gas_limit: meta.gas_limit,
        gas_price: meta.gas_price.clone(),
        max_fee: meta.largest_fee(),
        created_at: ids::time_text(meta.creation_time),
        expires_at: ids::time_text(meta.expiry()),
        expired: meta.expiry() <= ids::now(),
        dry_run: None,
        code,
        data: value::plain(data.clone()),
    }
}

async fn dry_run(node: &Node, tx: &Transaction) -> Result<DryRun> {
    let chain = ChainId::try_from(tx.command.meta.chain_id.clone()).map_err(|cause| {
        ToolError::new(
            "INVALID_COMMAND",
            format!("`meta.chainId` is invalid: {cause}"),
        )
    })?;
    let session = node.session().await?;
    let ran = session.dry_run(chain, &tx.unsigned, Mode::PREFLIGHT).await;
    let outcome = ran.as_ref().ok().cloned().map(Outcome::into_effects);
    Ok(DryRun {
        preflight: Preflight::judge(&session, chain, &tx.command, ran).await?,
        outcome,
    })
}
