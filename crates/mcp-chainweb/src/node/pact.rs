//! The Pact endpoints that change nothing: `/local`, `/poll` and `/spv`.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream::FuturesUnordered};
use mcp_shared::ToolError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Session, http::Ask};
use crate::{
    Result,
    draft::Draft,
    ids::{self, ChainId, Hash},
    tx::{Payload, UnsignedTx},
};

/// How `/local` runs a command.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mode {
    /// Buy gas and check the metadata, as a block would.
    pub preflight: bool,
    pub rewind_depth: Option<u32>,
}

impl Mode {
    pub const PREFLIGHT: Self = Self {
        preflight: true,
        rewind_depth: None,
    };
}

pub enum Proof {
    Ready(String),
    /// The source chain does not know the transaction.
    NotMined(String),
    /// The target chain does not yet build on the transaction's block.
    TooEarly(String),
}

impl Session<'_> {
    /// Runs `payload` with no account, signer or gas.
    pub async fn read(&self, chain: ChainId, payload: Payload) -> Result<Outcome> {
        let command = Draft::new(chain, payload, String::new()).at(self, ids::now());
        self.dry_run(chain, &UnsignedTx::new(&command), Mode::default())
            .await
    }

    /// Runs a command as if all its signers had signed.
    pub async fn dry_run(&self, chain: ChainId, tx: &UnsignedTx, mode: Mode) -> Result<Outcome> {
        self.local(chain, &tx.without_signatures(), mode, false)
            .await
    }

    pub(super) async fn local(
        &self,
        chain: ChainId,
        tx: &Value,
        mode: Mode,
        verify: bool,
    ) -> Result<Outcome> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Wrapper {
            preflight_result: Option<Outcome>,
            #[serde(default)]
            preflight_warnings: Vec<String>,
        }
        let ask = self
            .ask_pact(chain, "local")?
            .query("preflight", Some(mode.preflight))
            .query("signatureVerification", Some(verify))
            .query("rewindDepth", mode.rewind_depth);
        let answer = self.transport.read(ask.post(tx)).await?;
        if answer.response.body.trim_ascii() == br#""Transaction timed out""# {
            let message = "the node stopped the code at its own time limit: Transaction timed out";
            return Err(ToolError::new("LOCAL_TIMED_OUT", message).retryable());
        }
        // Code that does not parse gets a bare result, even from a preflight.
        let wrapper: Wrapper = answer.json()?;
        match wrapper.preflight_result {
            Some(mut outcome) => {
                outcome.warnings = wrapper.preflight_warnings;
                Ok(outcome)
            }
            None => answer.json(),
        }
    }

    /// The outcomes of those `keys` that lie under at least `depth` blocks.
    pub async fn poll(
        &self,
        chain: ChainId,
        keys: &[Hash],
        depth: Option<u32>,
    ) -> Result<BTreeMap<Hash, Outcome>> {
        let ask = self
            .ask_pact(chain, "poll")?
            .query("confirmationDepth", depth);
        self.transport
            .read(ask.post(&json!({"requestKeys": keys})))
            .await?
            .json()
    }

    /// Looks for a transaction on one chain or on all. `None` means that every chain answered.
    pub async fn find(
        &self,
        key: Hash,
        chain: Option<ChainId>,
    ) -> Result<Option<(ChainId, Outcome)>> {
        let ask = |chain| async move { (chain, self.poll(chain, &[key], None).await) };
        let chains = self.chains(chain.map(|chain| vec![chain]))?;
        let mut answers: FuturesUnordered<_> = chains.into_iter().map(ask).collect();
        let mut failures = BTreeMap::new();
        while let Some((chain, answer)) = answers.next().await {
            match answer.map(|mut outcomes| outcomes.remove(&key)) {
                Ok(Some(outcome)) => return Ok(Some((chain, outcome))),
                Ok(None) => {}
                Err(error) => drop(failures.insert(chain, error)),
            }
        }
        let unasked: Vec<ChainId> = failures.keys().copied().collect();
        failures.into_values().next().map_or(Ok(None), |mut error| {
            error.message = format!(
                "the transaction may be on a chain that failed: {}",
                error.message
            );
            Err(error.with("failedChainIds", unasked))
        })
    }

    /// `None` when the node does not say. Only some proxies pass on questions about the mempool.
    pub async fn is_in_mempool(&self, chain: ChainId, key: Hash) -> Option<bool> {
        let ask = self.ask_chain(chain, &["mempool", "member"]).ok()?;
        let answer = self
            .transport
            .send_once(ask.post(&json!([key])))
            .await
            .ok()?;
        answer.json().ok().map(|[member]: [bool; 1]| member)
    }

    pub async fn proof(&self, source: ChainId, target: ChainId, key: Hash) -> Result<Proof> {
        self.check_chain(target)?;
        let ask = self.ask_chain(source, &["pact", "spv"])?;
        let body = json!({"requestKey": key, "targetChainId": target});
        let answer = self.transport.read(ask.post(&body)).await?;
        match (answer.response.status, answer.text()) {
            (400, text) if text.contains("SPV target not reachable") => Ok(Proof::TooEarly(text)),
            (400, text) if text.contains("Transaction hash not found") => Ok(Proof::NotMined(text)),
            _ => answer.json().map(Proof::Ready),
        }
    }

    pub(super) fn ask_pact(&self, chain: ChainId, endpoint: &str) -> Result<Ask> {
        self.ask_chain(chain, &["pact", "api", "v1", endpoint])
    }
}
