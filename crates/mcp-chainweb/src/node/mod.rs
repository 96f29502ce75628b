//! The client of a node's HTTP API.
//!
//! Every request goes through a [`Session`], which exists only once the node has shown that it is
//! on the configured network.

mod accounts;
mod blocks;
mod http;
mod modules;
mod outcome;
mod pact;
mod submit;

use std::{sync::OnceLock, time::Duration};

use futures_util::future::join_all;
use mcp_shared::{ConfigError, Environment, ToolError, net::HttpClient};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use self::http::Transport;
pub use self::{
    accounts::Lookup,
    blocks::MinedTx,
    modules::Deployed,
    outcome::{DROPPED_NOTE, Effects, Outcome, Status},
    pact::{Mode, Proof},
};
use crate::{Result, config::Config, ids::ChainId};

/// Over all calls. Public nodes sit behind rate limits.
const MOST_OPEN_REQUESTS: usize = 32;

/// The configured node. No request is made until a tool needs one.
pub struct Node {
    pub(crate) config: Config,
    http: HttpClient,
    places: Semaphore,
    verified: OnceLock<Info>,
}

/// What `/info` says.
#[derive(Debug, Clone, Deserialize)]
pub struct Info {
    #[serde(rename = "nodeVersion")]
    pub network_id: String,
    #[serde(rename = "nodePackageVersion")]
    pub software_version: Option<String>,
    #[serde(rename = "nodeApiVersion")]
    pub api_version: String,
    #[serde(rename = "nodeChains")]
    pub chains: Vec<ChainId>,
}

/// The requests of one call, which share a deadline.
pub struct Session<'n> {
    transport: Transport<'n>,
    pub info: Info,
}

/// A chain that could not be asked.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailedChain {
    pub chain_id: ChainId,
    pub error: String,
}

impl Node {
    /// Reads the settings.
    pub fn from_environment(environment: &Environment) -> Result<Self, ConfigError> {
        let config = Config::read(environment)?;
        Ok(Self {
            http: HttpClient::new(config.allowlist.clone()),
            config,
            places: Semaphore::new(MOST_OPEN_REQUESTS),
            verified: OnceLock::new(),
        })
    }

    pub(crate) async fn session(&self) -> Result<Session<'_>> {
        self.session_within(self.config.time_limit).await
    }

    pub(crate) async fn session_within(&self, limit: Duration) -> Result<Session<'_>> {
        let transport = Transport::new(self, limit);
        match self.verified.get() {
            Some(info) => Ok(Session {
                transport,
                info: info.clone(),
            }),
            None => self.verify(transport).await,
        }
    }

    /// A session that asks again who the node is, since another may have taken its port.
    pub(crate) async fn fresh_session(&self) -> Result<Session<'_>> {
        self.verify(Transport::new(self, self.config.time_limit))
            .await
    }

    pub(crate) fn check_writable(&self) -> Result<()> {
        let profile = self.config.profile;
        if profile.writable {
            return Ok(());
        }
        let message = format!(
            "PROFILE_WRITE_BLOCKED: the {} profile is read-only",
            profile.name
        );
        Err(ToolError::new("PROFILE_WRITE_BLOCKED", message)
            .hint("chainweb_build_tx makes an unsigned command that the user's wallet can sign and submit."))
    }

    async fn verify<'n>(&'n self, transport: Transport<'n>) -> Result<Session<'n>> {
        let mut info: Info = transport.read(transport.ask(&["info"])).await?.json()?;
        let (expected, found) = (self.config.network_id, &info.network_id);
        if found != expected {
            let hint = if self.config.profile.network_ids.contains(&found.as_str()) {
                format!("Set PACT_COMMUNITY_CHAINWEB_NETWORK_ID to {found}.")
            } else {
                format!(
                    "Point the server at a {} node, or change the profile.",
                    self.config.profile.name
                )
            };
            let message = format!("the node is on network \"{found:.64}\", not {expected:?}");
            return Err(ToolError::new("NETWORK_ID_MISMATCH", message).hint(hint));
        }
        info.chains.sort();
        self.verified.get_or_init(|| info.clone());
        Ok(Session { transport, info })
    }
}

impl Session<'_> {
    pub fn check_chain(&self, chain: ChainId) -> Result<()> {
        if self.info.chains.contains(&chain) {
            return Ok(());
        }
        let count = self.info.chains.len();
        let message =
            format!("there is no chain {chain}: the node has {count} chains, counted from 0");
        Err(ToolError::new("CHAIN_NOT_FOUND", message))
    }

    /// The chains that were asked for, each once, or else all.
    pub fn chains(&self, wanted: Option<Vec<ChainId>>) -> Result<Vec<ChainId>> {
        let mut chains = wanted.unwrap_or_else(|| self.info.chains.clone());
        chains.sort();
        chains.dedup();
        chains
            .iter()
            .try_for_each(|&chain| self.check_chain(chain))?;
        Ok(chains)
    }
}

/// Asks the chains concurrently, and fails only when none of them answers.
pub async fn on_chains<T, F: Future<Output = Result<T>>>(
    chains: &[ChainId],
    ask: impl Fn(ChainId) -> F,
) -> Result<(Vec<(ChainId, T)>, Vec<FailedChain>)> {
    let answers = join_all(chains.iter().copied().map(ask)).await;
    let (mut answered, mut failed, mut last_error) = (Vec::new(), Vec::new(), None);
    for (&chain_id, answer) in chains.iter().zip(answers) {
        match answer {
            Ok(answer) => answered.push((chain_id, answer)),
            Err(error) => {
                failed.push(FailedChain {
                    chain_id,
                    error: error.message.clone(),
                });
                last_error = Some(error);
            }
        }
    }
    match last_error {
        Some(error) if answered.is_empty() => Err(error),
        _ => Ok((answered, failed)),
    }
}
