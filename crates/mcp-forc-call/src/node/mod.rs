//! A Fuel node's GraphQL API. The SDK's client cannot be held to an allowlist, so only its typed
//! queries are used, and they travel through the guarded client.

mod directory;
#[cfg(feature = "embedded-node")]
pub mod embedded;
mod error;
mod lookup;
mod queries;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fuel_vm::fuel_tx::{AssetId, ConsensusParameters, ContractId};
use mcp_shared::net::{HttpClient, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use directory::Directory;
pub use error::NodeError;
pub use lookup::{Holder, Kind};
pub use queries::{Execution, Status};

use crate::tx::{Needs, Signer};

/// A recorded dry run holds the code of every contract that it reaches.
const MAX_ANSWER_BYTES: usize = 64 << 20;
const MAX_KNOWN_CONTRACTS: usize = 4096;
const API_PATH: &str = "/v1/graphql";

/// One node, and what has been learnt about it.
pub struct Node {
    http: HttpClient,
    url: Url,
    /// The embedded node's own account.
    pub throwaway: Option<Signer>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    chain: Option<Arc<Chain>>,
    needs: HashMap<ContractId, Needs>,
}

/// A chain's rules, as of `height`.
#[derive(Debug)]
pub struct Chain {
    pub name: String,
    pub height: u32,
    pub parameters: ConsensusParameters,
    version: Option<u32>,
}

/// What a node says about itself with every answer.
#[derive(Debug, Default, Clone, Copy, Deserialize)]
pub struct Tip {
    #[serde(rename = "current_fuel_block_height")]
    pub height: Option<u32>,
    #[serde(rename = "current_consensus_parameters_version")]
    version: Option<u32>,
}

impl Chain {
    pub fn id(&self) -> u64 {
        self.parameters.chain_id().into()
    }

    pub fn base_asset(&self) -> AssetId {
        *self.parameters.base_asset_id()
    }

    /// False after an upgrade, or once a development node has started afresh.
    pub fn holds_at(&self, tip: Tip) -> bool {
        tip.version == self.version && tip.height.is_none_or(|height| height >= self.height)
    }
}

impl Node {
    fn new(http: HttpClient, url: Url, throwaway: Option<Signer>) -> Self {
        Self {
            http,
            url,
            throwaway,
            known: Mutex::default(),
        }
    }

    /// The URL without a provider's own path or query, which may hold an access key.
    pub fn shown_url(&self) -> String {
        let usual = self.url.path() == API_PATH && self.url.query().is_none();
        self.url.origin().ascii_serialization() + if usual { API_PATH } else { "" }
    }

    /// The chain as last fetched, and what calls to `contract` have needed on it.
    pub fn recall(&self, contract: ContractId) -> Option<(Arc<Chain>, Needs)> {
        let known = self.known();
        Some((
            known.chain.clone()?,
            known.needs.get(&contract).cloned().unwrap_or_default(),
        ))
    }

    /// Keeps what a call to `contract` needed, so that the next takes one request.
    pub fn remember(&self, contract: ContractId, needs: Needs) {
        let mut known = self.known();
        if known.needs.len() >= MAX_KNOWN_CONTRACTS {
            known.needs.clear();
        }
        known.needs.insert(contract, needs);
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends one GraphQL operation, once.
    async fn ask<T: DeserializeOwned>(
        &self,
        operation: impl Serialize,
    ) -> Result<(T, Tip), NodeError> {
        #[derive(Deserialize)]
        struct Answer<'a> {
            #[serde(borrow)]
            data: Option<&'a RawValue>,
            errors: Option<Vec<Problem>>,
            extensions: Option<Tip>,
        }
        #[derive(Deserialize)]
        struct Problem {
            message: String,
        }

        let body = serde_json::to_vec(&operation).map_err(NodeError::malformed)?;
        let response = self
            .http
            .post_json(self.url.clone(), body)
            .most_bytes(MAX_ANSWER_BYTES)
            .send()
            .await?;
        // The body is not quoted: any program may be listening on a loopback port.
        let not_graphql = || NodeError::NotGraphQl {
            url: self.shown_url(),
            status: response.status,
        };
        let answer: Answer = serde_json::from_slice(&response.body).map_err(|_| not_graphql())?;
        if let Some(problem) = answer.errors.into_iter().flatten().next() {
            return Err(NodeError::Refused(format!("{:.1000}", problem.message)));
        }
        let data = answer
            .data
            .and_then(|data| serde_json::from_str(data.get()).ok());
        Ok((
            data.ok_or_else(not_graphql)?,
            answer.extensions.unwrap_or_default(),
        ))
    }

    async fn query<T: DeserializeOwned, V: Serialize>(
        &self,
        operation: cynic::Operation<T, V>,
    ) -> Result<(T, Tip), NodeError> {
        self.ask(operation).await
    }
}
