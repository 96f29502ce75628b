//! What the node says of a command that it ran.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    ids::Hash,
    pact::{code::Name, value},
};

/// Each node keeps its own list of what it threw out.
pub const DROPPED_NOTE: &str = "A dropped transaction was thrown out while this node built a block, and has cost nothing. \
    Another node may still mine it: until it has expired, a replacement could pay twice.";

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub gas: i64,
    result: Ending,
    /// A hash of the writes.
    pub logs: Option<String>,
    events: Option<Vec<NodeEvent>>,
    pub continuation: Option<Value>,
    meta_data: Option<Place>,
    /// From the wrapper of a preflight.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
struct Ending {
    status: Status,
    #[serde(default, alias = "error")]
    data: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Success,
    Failure,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    block_height: Option<u64>,
    block_hash: Option<Hash>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeEvent {
    name: String,
    module: ModuleName,
    params: Vec<Value>,
    module_hash: String,
}

#[derive(Debug, Clone, Deserialize)]
struct ModuleName {
    namespace: Option<String>,
    name: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Event {
    module: String,
    name: String,
    params: Vec<Value>,
    module_hash: String,
}

/// An outcome with its values in plain JSON.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    /// The value, or on failure the node's error object.
    result: Value,
    gas_used: i64,
    events: Vec<Event>,
    /// The state of the defpact that it started or continued, or null.
    continuation: Value,
}

impl Outcome {
    pub fn status(&self) -> Status {
        self.result.status
    }

    /// The value in Pact's own encoding, or the error's message.
    pub fn value(&self) -> Result<&Value, &str> {
        let data = &self.result.data;
        match self.status() {
            Status::Success => Ok(data),
            Status::Failure => Err(data
                .get("message")
                .unwrap_or(data)
                .as_str()
                .unwrap_or("no reason given")),
        }
    }

    /// [`value`](Self::value), for one that may be too large to copy.
    pub fn into_value(self) -> Result<Value, String> {
        match self.error() {
            Some(error) => Err(error.to_owned()),
            None => Ok(self.result.data),
        }
    }

    pub fn error(&self) -> Option<&str> {
        self.value().err()
    }

    /// Knows the wordings of Pact 5 and of Pact 4.
    pub fn is_missing_row(&self) -> bool {
        self.error().is_some_and(|error| {
            error.contains("No value found in table") || error.contains("row not found")
        })
    }

    /// Knows the wordings of Pact 5 and of Pact 4. They are the same whether the module is absent
    /// or only lacks that member.
    pub fn is_unknown_name(&self, module: &Name, member: &str) -> bool {
        self.error().is_some_and(|error| {
            error == format!("Module {module} has no such member: {member}")
                || error.starts_with(&format!("Cannot resolve {module}.{member}"))
        })
    }

    /// Of `describe-module`, in the wordings of Pact 5 and of Pact 4.
    pub fn is_missing_module(&self) -> bool {
        self.error().is_some_and(|error| {
            error.starts_with("Cannot find module") || error.starts_with("Module not found")
        })
    }

    /// `/poll` reports a transaction that was thrown out of the mempool as a failure in no block.
    pub fn was_dropped(&self) -> bool {
        self.meta_data.is_none()
            && self
                .error()
                .is_some_and(|error| error.contains("badlisted"))
    }

    pub fn block_height(&self) -> Option<u64> {
        self.meta_data.as_ref()?.block_height
    }

    pub fn block_hash(&self) -> Option<Hash> {
        self.meta_data.as_ref()?.block_hash
    }

    pub fn into_effects(self) -> Effects {
        let mut continuation = self.continuation.unwrap_or_default();
        unwrap_pact_state(&mut continuation);
        Effects {
            result: match self.result.status {
                Status::Success => value::plain(self.result.data),
                Status::Failure => self.result.data,
            },
            gas_used: self.gas,
            events: self.events.into_iter().flatten().map(Event::from).collect(),
            continuation,
        }
    }
}

impl From<NodeEvent> for Event {
    fn from(event: NodeEvent) -> Self {
        let ModuleName { namespace, name } = event.module;
        Self {
            module: namespace.map_or_else(String::new, |namespace| namespace + ".") + &name,
            name: event.name,
            params: event.params.into_iter().map(value::plain).collect(),
            module_hash: event.module_hash,
        }
    }
}

/// Only these parts are Pact values. Elsewhere, as in `step`, a bare number is a count.
fn unwrap_pact_state(state: &mut Value) {
    if let Some(arguments) = state.pointer_mut("/continuation/args") {
        value::unwrap(arguments);
    }
    if let Some(Value::Object(yielded)) = state.pointer_mut("/yield/data") {
        yielded.values_mut().for_each(value::unwrap);
    }
    if let Some(Value::Object(nested)) = state.get_mut("nested") {
        nested.values_mut().for_each(unwrap_pact_state);
    }
}
