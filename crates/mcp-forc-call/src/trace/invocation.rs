//! The function and arguments of a call. Its receipt holds only pointers to them.

use std::collections::BTreeMap;

use fuel_vm::fuel_tx::field::ScriptData;
use fuel_vm::fuel_tx::{ConsensusParameters, Receipt, Transaction};
use fuels::types::param_types::ParamType;
use serde_json::Value;

use crate::abi::{Abis, Function};
use crate::ids;
use crate::value::Decoder;

const MAX_NAME_BYTES: usize = 256;
/// Only an ABI says where arguments end, so without one this much of the memory is kept.
const RAW_ARGUMENT_BYTES: usize = 256;

/// What was called, and with what.
#[derive(Debug, Clone)]
pub struct Invocation {
    pub method: String,
    /// When the ABI is at hand.
    pub arguments: Option<Vec<Value>>,
    /// When it is not: hex, without the zeros at its end.
    pub raw_arguments: Option<String>,
}

/// Invocations by the index of their receipt.
pub type Invocations = BTreeMap<usize, Invocation>;

impl Invocation {
    /// Follows the pointers of a call receipt. `memory` gives the bytes from an address onwards.
    pub(super) fn read<'m>(
        receipt: &Receipt,
        abis: &Abis,
        memory: impl Fn(u64) -> Option<&'m [u8]>,
    ) -> Option<Self> {
        let Receipt::Call {
            to, param1, param2, ..
        } = receipt
        else {
            return None;
        };
        let selector = memory(*param1)?;
        let selector = selector.get(..8 + MAX_NAME_BYTES).unwrap_or(selector);
        let name = Decoder::new(selector).next(&ParamType::StringSlice)?;
        let is_name =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let method = name.as_str().filter(is_name)?.to_owned();
        let bytes = memory(*param2).unwrap_or_default();
        let function = abis.function(*to, &method);
        Some(Self {
            arguments: function.and_then(|function| arguments(function, bytes)),
            raw_arguments: function.is_none().then(|| raw_arguments(bytes)),
            method,
        })
    }
}

fn arguments(function: &Function, bytes: &[u8]) -> Option<Vec<Value>> {
    let mut decoder = Decoder::new(bytes);
    let types = function.inputs.iter();
    types.map(|(_, ty)| decoder.next(ty)).collect()
}

fn raw_arguments(bytes: &[u8]) -> String {
    let mut kept = bytes.get(..RAW_ARGUMENT_BYTES).unwrap_or(bytes);
    while let [rest @ .., 0] = kept {
        kept = rest;
    }
    ids::to_hex(kept)
}

/// The arguments of `function`, if they lie within what [`Invocation::raw_arguments`] kept.
pub(super) fn decode_raw_arguments(function: &Function, hex: &str) -> Option<Vec<Value>> {
    let mut bytes = ids::parse_bytes(hex).ok()?;
    bytes.resize(RAW_ARGUMENT_BYTES, 0);
    arguments(function, &bytes)
}

/// The calls whose pointers lead into the script's data, as those of every SDK's script do.
pub fn made_by_script(
    transaction: &Transaction,
    parameters: &ConsensusParameters,
    receipts: &[Receipt],
    abis: &Abis,
) -> Invocations {
    let Transaction::Script(script) = transaction else {
        return Invocations::new();
    };
    let start = parameters.tx_params().tx_offset() + script.script_data_offset();
    let memory = |address: u64| {
        script
            .script_data()
            .get(usize::try_from(address).ok()?.checked_sub(start)?..)
    };
    let read = |(index, receipt)| Some((index, Invocation::read(receipt, abis, memory)?));
    receipts.iter().enumerate().filter_map(read).collect()
}
