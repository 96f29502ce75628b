//! `chainweb_continue_pact`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    arguments::{self, Data},
    handoff::{self, Handoff},
};
use crate::{
    Node, Result,
    draft::{DEVNET_SENDER, Draft, GAS_STATION},
    ids::ChainId,
    pact::{Decimal, PublicKey},
    tx::{Capability, Continuation, Payload, Signature, Signer, UnsignedTx},
};

const MOST_PROOF_BYTES: usize = 2 << 20;

pub fn tool() -> Tool<Node> {
    let description = "Continues a defpact (devnet only). It runs a preflight and returns `unsignedTx`. Call again with \
        `unsignedTx` and any `sigs` to submit it. With no `signerKey` the cross-chain gas station pays.";
    Tool::new("chainweb_continue_pact", description, run).open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// `continuation.pactId` of the step before.
    #[schemars(length(min = 1, max = 256))]
    pact_id: String,
    /// The step to run, counted from 0.
    #[schemars(range(max = 1024))]
    step: u32,
    target_chain_id: ChainId,
    signer_key: Option<PublicKey>,
    /// Undo the step instead.
    #[serde(default)]
    rollback: bool,
    /// From chainweb_spv_proof, when the step before ran on another chain.
    proof: Option<String>,
    /// The command's data.
    env_data: Data,
    /// What `signerKey` signs for. Default coin.GAS.
    #[schemars(length(min = 1, max = 16))]
    signer_capabilities: Option<Vec<Capability>>,
    /// Default 50000, or 850 for the gas station.
    #[schemars(range(min = 1, max = 150_000))]
    gas_limit: Option<i64>,
    /// Default "0.00000001".
    gas_price: Option<Decimal>,
    /// Seconds to sign and mine it in. Default 900.
    #[schemars(range(min = 1, max = 172_800))]
    ttl: Option<i64>,
    /// The gas payer. Default sender00 with a signer, else kadena-xchain-gas.
    sender: Option<String>,
    /// From the first call. Submits it as it is.
    unsigned_tx: Option<UnsignedTx>,
    /// The signatures of `unsignedTx`.
    #[schemars(length(max = 100))]
    sigs: Option<Vec<Signature>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    target_chain_id: ChainId,
    /// The node took the transaction. chainweb_poll says whether it succeeded.
    submitted: bool,
    #[serde(flatten)]
    handoff: Handoff,
}

async fn run(node: Arc<Node>, mut given: Arguments, call: Call) -> Result<Report> {
    node.check_writable()?;
    let target_chain_id = given.target_chain_id;
    let handoff = match handoff::handed_back(given.unsigned_tx.take(), given.sigs.take())? {
        Some(tx) if given.describes(&tx.command.payload) => {
            Handoff::submit(&node, target_chain_id, &tx, &call).await?
        }
        Some(_) => {
            return Err(handoff::not_the_same(
                "continue this `pactId` with this `step` and `rollback`",
            ));
        }
        None => prepare(&node, given).await?,
    };
    Ok(Report {
        target_chain_id,
        submitted: handoff.request_key.is_some(),
        handoff,
    })
}

impl Arguments {
    fn describes(&self, payload: &Payload) -> bool {
        matches!(payload, Payload::Cont(signed)
            if (&signed.pact_id, signed.step, signed.rollback) == (&self.pact_id, self.step, self.rollback))
    }
}

async fn prepare(node: &Node, given: Arguments) -> Result<Handoff> {
    // Tools that print the node's answer leave its quotes around the proof.
    let proof = given
        .proof
        .as_deref()
        .map(|proof| proof.trim().trim_matches('"'));
    arguments::check_size(
        "PROOF_TOO_LARGE",
        "proof",
        proof.unwrap_or_default(),
        MOST_PROOF_BYTES,
    )?;
    let payload = Payload::Cont(Continuation {
        pact_id: given.pact_id,
        step: given.step,
        rollback: given.rollback,
        data: arguments::env_data(given.env_data)?,
        proof: proof.filter(|proof| !proof.is_empty()).map(str::to_owned),
    });
    let (signers, usual_sender) = match (given.signer_key, given.signer_capabilities) {
        (Some(key), capabilities) => (
            vec![Signer::new(
                key.0,
                capabilities.unwrap_or(vec![Capability::gas()]),
            )],
            DEVNET_SENDER,
        ),
        (None, None) => (Vec::new(), GAS_STATION),
        (None, Some(_)) => {
            return Err(ToolError::invalid_argument(
                "`signerCapabilities` needs `signerKey`",
            ));
        }
    };
    let sender = given.sender.unwrap_or(usual_sender.into());
    let draft = Draft {
        signers,
        ..Draft::new(given.target_chain_id, payload, sender)
    };
    let draft = draft.with_terms(given.gas_price, given.ttl)?;
    Handoff::prepare(node, draft, given.gas_limit).await
}
