//! Trace events in forc's layout. They are read back too, as we write them or as forc does.

use std::fmt;

use fuel_abi_types::abi::program::{ErrorPosition, PanickingCall};
use fuel_vm::fuel_types::ContractId;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::ids;

/// One step of a transaction. `index` is that of its receipt, and `id` the contract that acted.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Event {
    Call {
        index: usize,
        method: Option<String>,
        arguments: Option<Vec<Value>>,
        /// The start of their bytes, for an ABI that comes later.
        #[serde(skip_serializing_if = "Option::is_none")]
        raw_arguments: Option<String>,
        to: Id,
        amount: Word,
        #[serde(skip_serializing_if = "Option::is_none")]
        asset_id: Option<Id>,
        gas: u64,
    },
    Return {
        index: usize,
        id: Id,
        val: Word,
    },
    ReturnData {
        index: usize,
        id: Id,
        data: Value,
        /// Whether `data` is still the hex of its bytes.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        raw: bool,
    },
    Panic {
        index: usize,
        id: Id,
        reason: String,
        contract_id: Option<Id>,
    },
    Revert {
        index: usize,
        id: Id,
        ra: Word,
        revert_info: Option<Box<RevertInfo>>,
    },
    Log {
        index: usize,
        id: Id,
        ra: Word,
        rb: Word,
        rc: Word,
        rd: Word,
    },
    LogData {
        index: usize,
        id: Id,
        log_id: Option<Word>,
        #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
        type_name: Option<String>,
        #[serde(default)]
        value: Value,
        len: u64,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        raw: bool,
    },
    Transfer {
        index: usize,
        id: Id,
        to: Id,
        amount: Word,
        asset_id: Id,
    },
    ScriptResult {
        index: usize,
        result: Value,
        gas_used: u64,
    },
    MessageOut {
        index: usize,
        sender: Id,
        recipient: Id,
        nonce: Value,
        digest: String,
        amount: Word,
        data: Option<String>,
    },
    Mint {
        index: usize,
        contract_id: Id,
        asset_id: Id,
        val: Word,
    },
    Burn {
        index: usize,
        contract_id: Id,
        asset_id: Id,
        val: Word,
    },
}

/// The twelve variants would double the size of every schema that holds them.
impl JsonSchema for Event {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Event".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "description": "One event, such as {\"Call\": {…}}." })
    }
}

/// Why a contract reverted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RevertInfo {
    pub revert_code: Word,
    pub message: Option<String>,
    pub value: Option<Value>,
    pub location: Option<ErrorPosition>,
    pub backtrace: Vec<PanickingCall>,
    /// Whether the code is one of the standard library's, such as that of `require`.
    pub is_known_error: bool,
    /// Whether nothing but the code is known.
    pub is_raw: bool,
}

/// 32 bytes, written with `0x` and read with or without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id(pub [u8; 32]);

impl Id {
    pub fn contract(self) -> ContractId {
        self.0.into()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&ids::to_hex(self.0))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = ids::parse_id(&String::deserialize(deserializer)?);
        id.map(Self)
            .map_err(|cause| D::Error::custom(format!("an id is malformed: {cause}")))
    }
}

/// A u64, written as a string so that no client rounds it, and read from a number too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Word(pub u64);

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let word = value.as_u64().or_else(|| value.as_str()?.parse().ok());
        word.map(Self)
            .ok_or_else(|| D::Error::custom("an amount, code or value is not a u64"))
    }
}
