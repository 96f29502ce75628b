//! Where a cross-chain transfer stands.
//!
//! A node keeps no index of them, so the next step is tried on the target chain.

use mcp_shared::ToolError;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Result,
    ids::{ChainId, Hash},
    node::{Outcome, Proof, Session},
    tx::{Continuation, Payload},
};

/// A mined step that yielded to another chain.
pub struct Crossing {
    request_key: Hash,
    source: ChainId,
    pub target: ChainId,
    pub pact_id: String,
    /// The step that is due on the target chain.
    pub step: u32,
}

pub enum State {
    Finished,
    WaitingForProof(String),
    /// With the payload that finishes it.
    Ready(Payload),
    Stuck(String),
}

impl Crossing {
    pub fn of(request_key: Hash, source: ChainId, outcome: &Outcome) -> Option<Self> {
        let state = outcome
            .continuation
            .as_ref()
            .filter(|_| outcome.error().is_none())?;
        Some(Self {
            request_key,
            source,
            target: target_of(state)?,
            pact_id: state.get("pactId")?.as_str()?.into(),
            step: u32::deserialize(state.get("step")?).ok()?.checked_add(1)?,
        })
    }

    pub async fn state(&self, session: &Session<'_>) -> Result<State> {
        // This needs no proof, and an old transfer's proof may have expired.
        if self.is_done(&session.read(self.target, self.next_step(None)).await?) {
            return Ok(State::Finished);
        }
        let payload = match session
            .proof(self.source, self.target, self.request_key)
            .await?
        {
            Proof::Ready(proof) => self.next_step(Some(proof)),
            Proof::NotMined(reason) | Proof::TooEarly(reason) => {
                return Ok(State::WaitingForProof(reason));
            }
        };
        let outcome = session.read(self.target, payload.clone()).await?;
        Ok(match outcome.error() {
            None => State::Ready(payload),
            Some(_) if self.is_done(&outcome) => State::Finished,
            Some(error) => State::Stuck(explain(error)),
        })
    }

    fn next_step(&self, proof: Option<String>) -> Payload {
        Payload::Cont(Continuation {
            pact_id: self.pact_id.clone(),
            step: self.step,
            rollback: false,
            data: json!({}),
            proof,
        })
    }

    /// A pact with further steps is not completed, but the target chain expects a later one.
    fn is_done(&self, attempt: &Outcome) -> bool {
        let error = attempt.error().unwrap_or_default();
        let expected = error.rsplit_once("Execution environment step:");
        let expected = expected.and_then(|(_, step)| step.trim().parse::<u32>().ok());
        error.starts_with("Requested defpact execution already completed")
            || error.starts_with("resumePact: pact completed") // Pact 4
            || expected.is_some_and(|expected| expected > self.step)
    }
}

/// The payload that finishes, on `chain`, the transfer that `key` began.
pub async fn finishing_step(
    session: &Session<'_>,
    chain: ChainId,
    key: Hash,
    source: Option<ChainId>,
) -> Result<Payload> {
    let found = session.find(key, source).await?;
    let (source, outcome) = found.ok_or_else(|| {
        ToolError::new(
            "TX_NOT_FOUND",
            format!("{key} is in no block of the chains searched"),
        )
    })?;
    let crossing = Crossing::of(key, source, &outcome).ok_or_else(|| {
        ToolError::new(
            "NOT_CROSS_CHAIN",
            format!("{key} failed, or left nothing to finish on another chain"),
        )
    })?;
    let target = crossing.target;
    if target != chain {
        return Err(ToolError::new(
            "CHAIN_MISMATCH",
            format!("the transfer goes to chain {target}, so that must be `chainId`"),
        ));
    }
    match crossing.state(session).await? {
        State::Ready(payload) => Ok(payload),
        State::Finished => Err(ToolError::new(
            "ALREADY_FINISHED",
            format!("the transfer has already arrived on chain {target}"),
        )),
        State::WaitingForProof(reason) => Err(ToolError::new("PROOF_NOT_READY", reason)
            .hint("Try again in a minute.")
            .retryable()),
        State::Stuck(reason) => Err(ToolError::new("TRANSFER_STUCK", reason)),
    }
}

/// A pact that wraps a transfer yields nothing itself: the pact nested in it does.
fn target_of(state: &Value) -> Option<ChainId> {
    match state.pointer("/yield/provenance/targetChainId") {
        Some(target) => ChainId::deserialize(target).ok(),
        None => state
            .get("nested")?
            .as_object()?
            .values()
            .find_map(target_of),
    }
}

fn explain(error: &str) -> String {
    let meaning = if error.contains("account guards do not match") {
        "The receiver exists on the target chain with another guard. The step can pass only if its owner rotates it to the guard that the transfer names"
    } else if error.contains("protocol violation") || error.contains("protocol guard violation") {
        "The transfer's guard does not fit the receiver's name, so that account can never be made with it"
    } else if error.to_lowercase().contains("yield provenance") {
        "The module on the target chain is another version than the one that began the transfer. The step can pass once its owner blesses that hash"
    } else if error.contains("target header is not in the chain") {
        "The target chain does not accept the proof: it is too old, or its block was just replaced in a fork"
    } else {
        "The step fails on the target chain when run with no signer"
    };
    format!("{meaning}. The node says: {error}")
}
