//! The JSON inside a transaction's `cmd`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _, ser::Error as _};
use serde_json::{Number, Value};

use super::unique_keys::UniqueKeys;
use crate::pact::Decimal;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    #[serde(deserialize_with = "one_payload")]
    pub payload: Payload,
    pub signers: Vec<Signer>,
    pub meta: Meta,
    pub network_id: Option<String>,
    pub nonce: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verifiers: Option<Value>,
}

impl Command {
    pub fn parse(cmd: &str) -> serde_json::Result<Self> {
        serde_json::from_str::<UniqueKeys>(cmd)?;
        serde_json::from_str(cmd)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Payload {
    Exec(Execution),
    Cont(Continuation),
}

impl Payload {
    pub fn exec(code: String, data: Value) -> Self {
        Self::Exec(Execution { code, data })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub code: String,
    #[serde(default)]
    pub data: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    pub pact_id: String,
    pub step: u32,
    pub rollback: bool,
    #[serde(default)]
    pub data: Value,
    pub proof: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Signer {
    pub pub_key: String,
    pub scheme: Option<String>,
    /// What Pact takes as the signer's key when it checks a keyset, if not `pub_key`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clist: Option<Vec<Capability>>,
}

impl Signer {
    /// With no capabilities the signer is unscoped.
    pub fn new(pub_key: String, capabilities: Vec<Capability>) -> Self {
        let scheme = if pub_key.starts_with("WEBAUTHN-") {
            "WebAuthn"
        } else {
            "ED25519"
        };
        Self {
            pub_key,
            scheme: Some(scheme.into()),
            addr: None,
            clist: Some(capabilities).filter(|list| !list.is_empty()),
        }
    }

    pub fn scheme(&self) -> &str {
        self.scheme.as_deref().unwrap_or("ED25519")
    }

    pub fn capabilities(&self) -> &[Capability] {
        self.clist.as_deref().unwrap_or_default()
    }

    pub fn grant(&mut self, capability: &Capability) {
        if !self.capabilities().contains(capability) {
            self.clist.get_or_insert_default().push(capability.clone());
        }
    }

    pub fn may_pay_gas(&self) -> bool {
        self.capabilities().is_empty() || self.capabilities().contains(&Capability::gas())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Capability {
    /// Such as coin.GAS.
    pub name: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Vec<Value>,
}

impl Capability {
    pub fn gas() -> Self {
        Self {
            name: "coin.GAS".into(),
            args: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    /// Kept as text, since the node compares it as text.
    pub chain_id: String,
    pub sender: String,
    #[serde(deserialize_with = "whole")]
    pub gas_limit: i64,
    #[serde(serialize_with = "bare_number")]
    pub gas_price: Decimal,
    #[serde(deserialize_with = "whole")]
    pub ttl: i64,
    #[serde(deserialize_with = "whole")]
    pub creation_time: i64,
}

impl Meta {
    /// The node's default ceiling on a transaction's gas.
    pub const MOST_GAS: i64 = 150_000;
    pub const LONGEST_TTL: i64 = 172_800;
    pub const MOST_PRICE_PLACES: i64 = 12;

    /// The least that a node takes by default.
    pub fn usual_gas_price() -> Decimal {
        Decimal::new(1, 8)
    }

    /// What a failed transaction costs, and the most that any can.
    pub fn largest_fee(&self) -> Decimal {
        self.gas_price.times(self.gas_limit)
    }

    pub fn expiry(&self) -> i64 {
        self.creation_time.saturating_add(self.ttl)
    }
}

/// Some wallets write the unused kind as `null`.
fn one_payload<'de, D: Deserializer<'de>>(input: D) -> Result<Payload, D::Error> {
    #[derive(Deserialize)]
    struct Either {
        exec: Option<Execution>,
        cont: Option<Continuation>,
    }
    let Either { exec, cont } = Either::deserialize(input)?;
    let payload = exec.map(Payload::Exec).xor(cont.map(Payload::Cont));
    payload.ok_or_else(|| D::Error::custom("the payload needs exactly one of `exec` and `cont`"))
}

fn whole<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
    let number = Decimal::deserialize(input)?.rounded();
    number.ok_or_else(|| D::Error::custom("a number in `meta` is too large"))
}

fn bare_number<S: Serializer>(number: &Decimal, out: S) -> Result<S::Ok, S::Error> {
    let number: Number = number.to_string().parse().map_err(S::Error::custom)?;
    number.serialize(out)
}
