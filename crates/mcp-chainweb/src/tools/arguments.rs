//! Arguments that several tools take.

use mcp_shared::ToolError;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    Result,
    pact::{Keyset, PublicKey, code::Name},
    tx::{Capability, Signer},
};

const MOST_DATA_BYTES: usize = 64 << 10;

/// A command's `data`.
pub type Data = Option<Map<String, Value>>;

/// The `envData` of a command that is handed out for signing.
pub fn env_data(data: Data) -> Result<Value> {
    let data = Value::from(data.unwrap_or_default());
    check_size(
        "ENV_DATA_TOO_LARGE",
        "envData",
        &data.to_string(),
        MOST_DATA_BYTES,
    )?;
    Ok(data)
}

pub fn check_size(code: &'static str, argument: &str, text: &str, most_bytes: usize) -> Result<()> {
    if text.len() <= most_bytes {
        return Ok(());
    }
    Err(ToolError::new(
        code,
        format!(
            "`{argument}` has {} bytes; the limit is {most_bytes}",
            text.len()
        ),
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignerArgument {
    public_key: PublicKey,
    /// What it signs for. With none it signs for everything but managed capabilities.
    capabilities: Option<Vec<Capability>>,
}

pub fn signers(given: Option<Vec<SignerArgument>>) -> Vec<Signer> {
    let convert = |given: SignerArgument| {
        Signer::new(given.public_key.0, given.capabilities.unwrap_or_default())
    };
    given.into_iter().flatten().map(convert).collect()
}

#[derive(Deserialize, JsonSchema)]
pub struct KeysetArgument {
    /// Its keys.
    #[schemars(length(min = 1, max = 32))]
    keys: Vec<PublicKey>,
    /// keys-all (default), keys-any, keys-2 or module.function.
    pred: Option<Name>,
}

impl TryFrom<KeysetArgument> for Keyset {
    type Error = ToolError;

    fn try_from(given: KeysetArgument) -> Result<Self> {
        let keyset = Self {
            pred: given
                .pred
                .map_or("keys-all".into(), |pred| pred.to_string()),
            keys: given.keys.into_iter().map(|key| key.0).collect(),
        };
        if keyset.threshold().is_none() && !keyset.pred.contains('.') {
            return Err(ToolError::invalid_argument(
                "`pred` must be keys-all, keys-any, keys-2 or module.function",
            ));
        }
        Ok(keyset)
    }
}
