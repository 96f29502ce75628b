//! Arguments that several tools take. No error repeats a value, which may be a misplaced key.

use std::collections::BTreeMap;
use std::sync::Arc;

use mcp_shared::{Secret, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::abi::Abis;
use crate::node::Node;
use crate::tx::Signer;
use crate::{State, ids};

const MAX_ABIS: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    DryRun,
    Simulate,
    Live,
}

#[derive(Deserialize, JsonSchema)]
pub struct NodeChoice {
    /// `embedded` (a private, funded node inside this server), `testnet`, `devnet`, `mainnet`, or a
    /// loopback or allowed URL. Default: the server's.
    node_url: Option<String>,
}

impl NodeChoice {
    pub async fn node(&self, state: &State) -> Result<Arc<Node>, ToolError> {
        state.nodes.node(self.node_url.as_deref()).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Sending {
    #[serde(flatten)]
    pub node: NodeChoice,
    /// Private key for live mode. Leave it out to use the server's own, which keeps the key out of
    /// the conversation.
    signing_key: Option<Secret>,
    /// The address to act as in dry-run and simulate. Default: the signer's, else zero.
    pub sender: Option<String>,
    /// The price at which the fee is figured. Default: the node's estimate.
    pub gas_price: Option<String>,
}

impl Sending {
    /// The account of `signing_key`.
    pub fn signer(&self) -> Result<Option<Signer>, ToolError> {
        let given = self.signing_key.as_ref().map(Signer::parse).transpose();
        given.map_err(|cause| {
            let message = format!("`signing_key` is not a private key: {cause}");
            ToolError::new("SIGNING_KEY_INVALID", message)
        })
    }

    /// The operator's key and the call's own.
    pub fn keys(&self, state: &State) -> Result<Keys, ToolError> {
        let mut keys = Keys::of(state);
        keys.0.extend(self.signer()?);
        Ok(keys)
    }
}

/// The names of the arguments in [`Sending`] that are secret.
pub const SECRETS: &[&str] = &["signing_key"];

/// ABIs by contract id, each inline, a path or a URL.
pub type AbiSources = BTreeMap<String, Value>;

/// Adds the ABIs of an `abis` argument to `abis`.
pub async fn load_abis(
    state: &State,
    sources: AbiSources,
    abis: &mut Abis,
) -> Result<(), ToolError> {
    if sources.len() > MAX_ABIS {
        return Err(ToolError::invalid_argument(format!(
            "`abis` may hold {MAX_ABIS} ABIs at most"
        )));
    }
    for (contract, source) in sources {
        let contract = Keys::of(state).id("a key of `abis`", &contract)?;
        let abi = state
            .sources
            .abi(source)
            .await
            .map_err(|error| error.with("abi_of", ids::to_hex(contract)))?;
        abis.add(contract, abi);
    }
    Ok(())
}

/// The private keys that a call knows. A key looks like any id, so ids are read through this, and
/// a misplaced key reaches no node and no answer.
pub struct Keys(Vec<Signer>);

impl Keys {
    /// The operator's key.
    pub fn of(state: &State) -> Self {
        Self(state.signer.iter().cloned().collect())
    }

    /// Refuses `text` if a key is in it. `what` names the argument.
    pub fn refuse_in(&self, what: &str, text: &str) -> Result<(), ToolError> {
        if self.0.iter().any(|key| key.is_shown_in(text)) {
            let message = format!("{what} holds the private key itself, not an address or id");
            return Err(ToolError::invalid_argument(message));
        }
        Ok(())
    }

    /// A 32-byte id.
    pub fn id<T: From<[u8; 32]>>(&self, what: &str, text: &str) -> Result<T, ToolError> {
        self.refuse_in(what, text)?;
        ids::parse_id(text).map_err(|cause| {
            ToolError::invalid_argument(format!("{what} must be 32 bytes in hex, but {cause}"))
        })
    }

    pub fn optional_id<T: From<[u8; 32]>>(
        &self,
        what: &str,
        text: Option<&String>,
    ) -> Result<Option<T>, ToolError> {
        text.map(|text| self.id(what, text)).transpose()
    }
}

/// An amount of coins or gas.
pub fn amount(what: &str, text: &str) -> Result<u64, ToolError> {
    text.trim().parse().map_err(|_| {
        ToolError::invalid_argument(format!(
            "{what} must be a whole number from 0 to {}, in the smallest unit",
            u64::MAX
        ))
    })
}

pub fn optional_amount(what: &str, text: Option<&String>) -> Result<Option<u64>, ToolError> {
    text.map(|text| amount(what, text)).transpose()
}
