//! Where a cross-chain transfer stands.
//!
//! A node keeps no index of them, so the next step is tried on the target chain.

use serde::Deserialize;
use serde_json::json;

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
            target: ChainId::deserialize(state.pointer("/yield/provenance/targetChainId")?).ok()?,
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
            || expected.is_some_and(|expected| expected > self.step)
    }
}

fn explain(error: &str) -> String {
    let meaning = if error.contains("account guards do not match") {
        "The receiver exists on the target chain with another guard. The step can pass only if its owner rotates it to the guard that the transfer names"
    } else if error.contains("protocol violation") || error.contains("protocol guard violation") {
        "The transfer's guard does not fit the receiver's name, so that account can never be made with it"
    } else if error.contains("target header is not in the chain") {
        "The target chain does not accept the proof: it is too old, or its block was just replaced in a fork"
    } else {
        "The step fails on the target chain when run with no signer"
    };
    format!("{meaning}. The node says: {error}")
}
