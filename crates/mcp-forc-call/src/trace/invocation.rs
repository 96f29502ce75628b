//! The function and arguments of a call. Its receipt holds only pointers to them.

use std::collections::BTreeMap;

use fuel_vm::fuel_tx::field::ScriptData;
use fuel_vm::fuel_tx::{ConsensusParameters, Receipt, Transaction};
use fuels::types::param_types::ParamType;
use serde_json::Value;

use crate::abi::Abis;
use crate::value::Decoder;

const MAX_NAME_BYTES: usize = 256;

/// What was called, and with what if the ABI is at hand.
#[derive(Debug, Clone)]
pub struct Invocation {
    pub method: String,
    pub arguments: Option<Vec<Value>>,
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
        let arguments = abis.function(*to, &method).and_then(|function| {
            let mut decoder = Decoder::new(memory(*param2).unwrap_or_default());
            function
                .inputs
                .iter()
                .map(|(_, ty)| decoder.next(ty))
                .collect()
        });
        Some(Self { method, arguments })
    }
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
