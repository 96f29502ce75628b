//! The one path on which a signature leaves the server.

use mcp_shared::ToolError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Mode, Node, Session};
use crate::{
    Result, advice,
    ids::{ChainId, Hash},
    preflight::Preflight,
    tx::{Meta, Transaction},
};

pub struct Submission {
    pub preflight: Preflight,
    /// `None` when the preflight failed, and so nothing was sent.
    pub request_key: Option<Hash>,
}

impl Node {
    /// Checks `tx` offline, then by a preflight, and only then sends it. `before_sending`
    /// learns the request key at the last moment at which nothing has happened.
    pub(crate) async fn submit(
        &self,
        chain: ChainId,
        tx: &Transaction,
        before_sending: impl FnOnce(Hash),
    ) -> Result<Submission> {
        self.check_writable()?;
        let signed = tx.with_signatures()?;
        if tx.command.meta.chain_id != chain.to_string() {
            let message = format!(
                "the command is for chain {:?}, not for chain {chain}",
                tx.command.meta.chain_id
            );
            return Err(ToolError::new("CHAIN_MISMATCH", message));
        }
        let (named, network) = (
            tx.command.network_id.as_deref().unwrap_or_default(),
            self.config.network_id,
        );
        if named != network {
            let message = format!("the command is for network {named:?}, not for {network:?}");
            return Err(ToolError::new("NETWORK_ID_MISMATCH", message));
        }
        let session = self.fresh_session().await?;
        let outcome = session.local(chain, &signed, Mode::PREFLIGHT, true).await;
        let preflight = Preflight::judge(&session, chain, &tx.command, outcome).await?;
        if !preflight.ok {
            session.check_not_mined(chain, tx.unsigned.hash).await?;
        }
        let request_key = preflight.ok.then_some(tx.unsigned.hash);
        if let Some(key) = request_key {
            before_sending(key);
            session
                .send(chain, signed, key, &tx.command.meta)
                .await
                .map_err(|error| error.with("requestKey", key))?;
        }
        Ok(Submission {
            preflight,
            request_key,
        })
    }
}

impl Session<'_> {
    /// A transaction often fails its preflight because it has already run. A caller who took that
    /// for "never sent" would build it anew and pay twice.
    async fn check_not_mined(&self, chain: ChainId, key: Hash) -> Result<()> {
        match self.find(key, Some(chain)).await {
            Ok(Some((_, outcome))) if !outcome.was_dropped() => {
                Err(already_mined().with("requestKey", key))
            }
            // The preflight's reason is still the best answer when this look fails.
            _ => Ok(()),
        }
    }

    /// Never retries: after a lost answer the caller must learn that it may be in.
    async fn send(&self, chain: ChainId, signed: Value, key: Hash, meta: &Meta) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Accepted {
            request_keys: Vec<Hash>,
        }
        let ask = self
            .ask_pact(chain, "send")?
            .post(&json!({"cmds": [signed]}));
        let answer = match self.transport.send_once(ask).await {
            Ok(answer) => answer,
            Err(error) if error.may_have_arrived() => return Err(may_be_in(error.into())),
            Err(error) => return Err(self.transport.explain(error)),
        };
        match answer.json::<Accepted>() {
            Ok(accepted) if accepted.request_keys == [key] => Ok(()),
            Ok(_) => Err(may_be_in(ToolError::new(
                "SEND_NO_REQUEST_KEY",
                "the node did not answer with the transaction's hash as its request key",
            ))),
            // 408 is a proxy that gave up, and says nothing of the node.
            Err(error) if matches!(answer.response.status, 400..=407 | 409..=499) => {
                Err(refused(error, meta, answer.clock()))
            }
            Err(error) => Err(may_be_in(error)),
        }
    }
}

fn refused(mut error: ToolError, meta: &Meta, node_clock: Option<i64>) -> ToolError {
    error.retryable |= error.message.contains("Transaction validation timed out");
    if error.message.contains("already exists on chain") {
        return already_mined();
    }
    // A preflight lets both pass, since it does not look at the node's clock.
    if error.message.contains("too far in the future")
        || error.message.contains("time-to-live is expired")
    {
        return error.hint(advice::on_time(meta, node_clock));
    }
    error
}

fn already_mined() -> ToolError {
    ToolError::new("ALREADY_MINED", "the transaction is already in a block")
        .hint("It was mined before: chainweb_tx_status gives its result.")
}

fn may_be_in(mut error: ToolError) -> ToolError {
    error.message = format!(
        "the transaction may be in the mempool all the same: {}",
        error.message
    );
    error.with("mayBeSubmitted", true).hint(
        "Poll `requestKey`. Sending the same signed transaction again is safe; building a new one could pay twice.",
    )
}
