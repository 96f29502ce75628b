//! The modules that a chain has.

use mcp_shared::ToolError;
use pact_lang::syntax::{Dialect, Storage, parse};
use serde::{Deserialize, de::DeserializeOwned};

use super::{Outcome, Session};
use crate::{
    Result,
    ids::ChainId,
    pact::code::{self, Name},
};

/// What `describe-module` gives.
#[derive(Deserialize)]
pub struct Deployed {
    pub name: String,
    pub hash: String,
    /// Pact 4 does not give it.
    pub tx_hash: Option<String>,
    #[serde(default)]
    pub interfaces: Vec<String>,
    /// Empty when the node does not have it.
    #[serde(default)]
    pub code: String,
}

impl Deployed {
    /// Whether it resumes a pact that the version with this hash yielded. Pact 5 tells which
    /// hashes a module blesses only through its source.
    pub fn resumes(&self, hash: &str) -> bool {
        let storage = Storage::default();
        self.hash == hash
            || parse(&self.code, Dialect::Pact, &storage)
                .modules()
                .flat_map(|(_, module)| &module.blessed)
                .any(|blessed| blessed.value() == hash)
    }
}

impl Session<'_> {
    pub async fn module(&self, chain: ChainId, name: &Name) -> Result<Deployed> {
        let outcome = self.read(chain, code::describe_module(name)).await?;
        if outcome.is_missing_module() {
            let message = format!("chain {chain} has no module {name}");
            return Err(ToolError::new("MODULE_NOT_FOUND", message)
                .hint("Give its namespace too. chainweb_describe_module with no `module` lists a chain's modules."));
        }
        value_of(&outcome)
    }

    pub async fn module_names(&self, chain: ChainId) -> Result<Vec<String>> {
        value_of(&self.read(chain, code::list_modules()).await?)
    }
}

fn value_of<T: DeserializeOwned>(outcome: &Outcome) -> Result<T> {
    let value = outcome.value().map_err(str::to_owned);
    let value = value.and_then(|value| T::deserialize(value).map_err(|cause| cause.to_string()));
    value.map_err(|cause| ToolError::new("DESCRIBE_MODULE_FAILED", cause))
}
