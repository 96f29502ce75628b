//! `chainweb_build_tx`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    arguments::{self, Data, KeysetArgument, SignerArgument},
    handoff,
    signer_view::SignerView,
};
use crate::{
    Node, Result,
    crosschain::finishing_step,
    draft::{Draft, GAS_STATION},
    ids::{self, ChainId, Hash},
    node::Session,
    pact::{
        Decimal, Keyset,
        code::{self, Name},
        value,
    },
    preflight::Preflight,
    signers::Signers,
    transfer::Transfer,
    tx::{Payload, UnsignedTx},
};

pub fn tool() -> Tool<Node> {
    let description = "Builds an unsigned transaction on any profile, with gas from a preflight and time from the node. \
        Give one of `code`, `transfer` and `finish`. It refuses a receiver guard that would strand the coins. Nothing is sent.";
    Tool::new("chainweb_build_tx", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The chain that it runs on.
    chain_id: ChainId,
    /// Any Pact code.
    #[schemars(length(min = 1, max = 1_048_576))]
    code: Option<String>,
    /// The data for `code`.
    data: Data,
    /// A token transfer, on one chain or across chains.
    transfer: Option<TransferArgument>,
    /// The step that finishes a cross-chain transfer, on its target chain.
    finish: Option<Finish>,
    /// The gas payer. Required for `code`. Default: `transfer.from`, or for `finish` the gas station.
    sender: Option<String>,
    /// Who will sign. Default: the keys of the payer and of `transfer.from`. For `transfer` and `finish`
    /// the capabilities are filled in.
    #[schemars(length(max = 100))]
    signers: Option<Vec<SignerArgument>>,
    /// Default: what a preflight uses, with a margin.
    #[schemars(range(min = 1, max = 150_000))]
    gas_limit: Option<i64>,
    /// Default "0.00000001".
    gas_price: Option<Decimal>,
    /// Seconds to sign and mine it in. Default 900.
    #[schemars(range(min = 1, max = 172_800))]
    ttl: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TransferArgument {
    /// The sending account.
    #[schemars(length(min = 1, max = 1024))]
    from: String,
    /// The receiving account.
    #[schemars(length(min = 1, max = 1024))]
    to: String,
    /// Such as "1.5".
    amount: Decimal,
    /// A fungible-v2 module. Default coin.
    token: Option<Name>,
    /// The receiver's chain, if it is another.
    target_chain_id: Option<ChainId>,
    /// The receiver's keyset. Needed only for a new account that is not k:.
    receiver_guard: Option<KeysetArgument>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Finish {
    /// Of the transfer's first step.
    request_key: Hash,
    /// Default: search all chains.
    source_chain_id: Option<ChainId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    chain_id: ChainId,
    preflight: Preflight,
    /// The gas payer.
    sender: String,
    gas_limit: i64,
    gas_price: Decimal,
    /// In KDA.
    max_fee: Decimal,
    expires_at: String,
    /// How far this machine's clock is ahead of the node's.
    clock_drift_sec: Option<i64>,
    /// Each must sign, and `sigs` go in this order.
    signers: Vec<SignerView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    receiver: Option<Receiver>,
    unsigned_tx: UnsignedTx,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Receiver {
    chain_id: ChainId,
    /// The transfer creates the account.
    is_new: bool,
    /// Who will own the coins.
    guard: Value,
    /// What to know before signing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'static str>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    if given.data.is_some() && given.code.is_none() {
        return Err(ToolError::invalid_argument("`data` goes with `code` only"));
    }
    let (chain, signers) = (
        given.chain_id,
        Signers::new(arguments::signers(given.signers)),
    );
    let mut receiver = None;
    let (session, draft) = match (given.code, given.transfer, given.finish) {
        (Some(source), None, None) => {
            code::check_syntax(&source, "code")?;
            let sender = given.sender.ok_or_else(|| {
                ToolError::invalid_argument("`code` needs `sender`, the account that pays for gas")
            })?;
            let draft = Draft::new(
                chain,
                Payload::exec(source, given.data.unwrap_or_default().into()),
                sender,
            );
            let session = node.session().await?;
            // Only the caller knows what the code's own signers must be scoped to.
            let draft = if signers.are_chosen() {
                Draft {
                    signers: signers.list,
                    ..draft
                }
            } else {
                signers.complete(&session, draft).await?
            };
            (session, draft)
        }
        (None, Some(transfer), None) => {
            let session = node.session().await?;
            let (draft, found) =
                draft_transfer(&session, transfer.on(chain)?, given.sender, signers).await?;
            receiver = Some(found);
            (session, draft)
        }
        (None, None, Some(finish)) => {
            let session = node.session().await?;
            let payload =
                finishing_step(&session, chain, finish.request_key, finish.source_chain_id).await?;
            let draft = Draft::new(chain, payload, given.sender.unwrap_or(GAS_STATION.into()));
            let draft = signers.complete(&session, draft).await?;
            (session, draft)
        }
        _ => {
            return Err(ToolError::invalid_argument(
                "give exactly one of `code`, `transfer` and `finish`",
            ));
        }
    };
    let gas_limit = given.gas_limit.or(draft.station_limit());
    let prepared = draft
        .with_terms(given.gas_price, given.ttl)?
        .prepare(&session, gas_limit)
        .await?;
    if !prepared.preflight.ok {
        return Err(prepared.preflight.into_error());
    }
    let (command, meta) = (&prepared.command, &prepared.command.meta);
    handoff::whole(Report {
        chain_id: chain,
        preflight: prepared.preflight,
        sender: meta.sender.clone(),
        gas_limit: meta.gas_limit,
        gas_price: meta.gas_price.clone(),
        max_fee: meta.largest_fee(),
        expires_at: ids::time_text(meta.expiry()),
        clock_drift_sec: prepared.clock_drift,
        signers: command
            .signers
            .iter()
            .map(|signer| SignerView::new(signer, None))
            .collect(),
        receiver,
        unsigned_tx: UnsignedTx::new(command),
    })
}

impl TransferArgument {
    fn on(self, source: ChainId) -> Result<Transfer> {
        Ok(Transfer {
            token: self.token.unwrap_or_else(Name::coin),
            from: self.from,
            to: self.to,
            amount: self.amount,
            source,
            target: self.target_chain_id.unwrap_or(source),
            receiver_guard: self.receiver_guard.map(Keyset::try_from).transpose()?,
        })
    }
}

async fn draft_transfer(
    session: &Session<'_>,
    transfer: Transfer,
    sender: Option<String>,
    mut signers: Signers,
) -> Result<(Draft, Receiver)> {
    let plan = transfer.plan(session).await?;
    signers
        .grant(
            session,
            transfer.source,
            &transfer.token,
            &transfer.from,
            &plan.capability,
        )
        .await?;
    let receiver = Receiver {
        chain_id: transfer.target,
        is_new: plan.receiver_is_new,
        guard: value::plain(plan.receiver_guard),
        notes: plan.notes,
    };
    let draft = Draft::new(
        transfer.source,
        plan.payload,
        sender.unwrap_or(transfer.from),
    );
    Ok((signers.complete(session, draft).await?, receiver))
}
