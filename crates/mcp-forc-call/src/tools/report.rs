//! What the tools say about a transaction that ran.

use std::collections::HashMap;

use fuel_vm::fuel_tx::field::{Script as _, ScriptData};
use fuel_vm::fuel_tx::{Receipt, Transaction};
use mcp_shared::ToolError;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::Mode;
use crate::abi::Abis;
use crate::ids::to_hex;
use crate::node::{Chain, Execution};
use crate::trace::{self, Event, Invocations, Log, Movement, Slot};

/// A call or a transfer that succeeded.
#[derive(Serialize, JsonSchema)]
pub struct Report {
    pub mode: Mode,
    /// Only a live transaction has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tx_hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_height: Option<u32>,
    pub sender: String,
    /// In the base asset: what was paid when live, else what `total_gas` costs at the gas price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fee: Option<String>,
    /// The coins that move, apart from the fee. Not in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movements: Option<Vec<Movement>>,
    /// The storage slots touched. Only when simulating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Vec<Slot>>,
    #[serde(flatten)]
    pub course: Course,
}

/// What happened inside a transaction.
#[derive(Serialize, JsonSchema)]
pub struct Course {
    pub total_gas: u64,
    pub logs: Vec<Log>,
    /// For get_execution_trace.
    pub trace_events: Vec<Event>,
    /// From verbosity 1, and always when live.
    #[serde(skip_serializing_if = "Option::is_none")]
    receipts: Option<Vec<Map<String, Value>>>,
    /// The drawn call tree, from verbosity 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<String>,
    /// The script's code and data, at verbosity 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<Script>,
}

#[derive(Serialize, JsonSchema)]
struct Script {
    code: String,
    data: String,
}

/// How much to say about a transaction.
#[derive(Default)]
pub struct Telling {
    pub abis: Abis,
    /// Whether the caller has the outermost call's arguments and result apart from the trace.
    pub own_call: bool,
    pub verbosity: u8,
}

impl Telling {
    /// Tells `execution`. `invocations` are the calls that a replay found, if there was one.
    pub fn course(
        &self,
        chain: &Chain,
        transaction: Option<&Transaction>,
        execution: &Execution,
        mut invocations: Invocations,
    ) -> Course {
        let (abis, verbosity) = (&self.abis, self.verbosity);
        let Execution {
            receipts,
            total_gas,
            ..
        } = execution;
        if let Some(transaction) = transaction {
            invocations.extend(trace::made_by_script(
                transaction,
                &chain.parameters,
                receipts,
                abis,
            ));
        }
        let mut trace_events = trace::events(receipts, &invocations, abis);
        if self.own_call {
            trace::abridge_outermost(&mut trace_events);
        }
        let script = transaction
            .and_then(Transaction::as_script)
            .filter(|_| verbosity >= 3);
        Course {
            total_gas: *total_gas,
            logs: trace::logs(&trace_events),
            receipts: (verbosity >= 1).then(|| receipts.iter().map(trace::receipt_json).collect()),
            trace: (verbosity >= 2)
                .then(|| trace::draw(&trace_events, *total_gas, &HashMap::new())),
            script: script.map(|script| Script {
                code: to_hex(script.script()),
                data: to_hex(script.script_data()),
            }),
            trace_events,
        }
    }
}

impl Report {
    /// What `read` takes from the receipts, or else an error that holds all of this report.
    pub fn outcome<T>(
        &self,
        execution: &Execution,
        read: impl Fn(&[Receipt]) -> Result<T, ToolError>,
    ) -> Result<T, ToolError> {
        let outcome = match execution.succeeded {
            true => read(&execution.receipts),
            false => Err(self.failure()),
        };
        outcome.map_err(|error| self.explain(error))
    }

    /// The error for a transaction that reverted or panicked.
    fn failure(&self) -> ToolError {
        let error = match trace::failure(&self.course.trace_events) {
            Some(failure) if failure.is_panic => ToolError::new("CALL_PANICKED", failure.reason),
            Some(failure) => ToolError::new("CALL_REVERTED", failure.reason)
                .with("revert_info", failure.revert_info),
            None => ToolError::new(
                "CALL_REVERTED",
                "the transaction failed, and its receipts give no reason",
            ),
        };
        match (self.mode, &self.tx_hash) {
            (Mode::Live, None) => {
                error.hint("This was the dry run that comes first. Nothing was signed or sent.")
            }
            (Mode::Live, Some(_)) => error
                .hint("The transaction is in a block and its fee was paid. All else was undone."),
            _ => error,
        }
    }

    /// Adds all that is known to `error`.
    fn explain(&self, error: ToolError) -> ToolError {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else {
            return error;
        };
        fields
            .into_iter()
            .fold(error, |error, (name, value)| error.with(&name, value))
    }
}
