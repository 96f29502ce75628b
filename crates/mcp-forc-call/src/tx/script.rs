//! The two scripts that this server runs: a call, and a transfer to a contract.

use fuel_vm::fuel_asm::{GTFArgs, Instruction, RegId, op};
use fuel_vm::fuel_tx::{AssetId, ConsensusParameters, ContractId};
use fuels::core::codec::encode_fn_selector;
use fuels::core::offsets::base_offset_script;

const DATA: u8 = 0x10;
const AMOUNT: u8 = 0x11;
const ASSET: u8 = 0x12;
const TARGET: u8 = 0x13;
const GAS: u8 = 0x14;

/// Where the asset, the contract and the selector lie in the data, which starts with the amount.
const ASSET_AT: u16 = 8;
const TARGET_AT: u16 = ASSET_AT + 32;
const SELECTOR_AT: usize = TARGET_AT as usize + 32 + 2 * 8;

/// A script's code and data.
pub type Code = (Vec<u8>, Vec<u8>);

/// Coins on their way to a contract.
pub struct Payment {
    pub to: ContractId,
    pub amount: u64,
    pub asset: AssetId,
}

impl Payment {
    /// Transfers the coins without calling the contract.
    pub fn transfer(&self) -> Code {
        (
            with_registers(&[op::tr(TARGET, AMOUNT, ASSET)]),
            self.data(),
        )
    }

    /// Calls `function` with the coins, and with `gas` or else all that there is.
    pub fn call(
        &self,
        function: &str,
        arguments: &[u8],
        gas: Option<u64>,
        parameters: &ConsensusParameters,
    ) -> Code {
        let code = match gas {
            None => with_registers(&[op::call(TARGET, AMOUNT, ASSET, RegId::CGAS)]),
            // The gas is the last word of the data.
            Some(_) => with_registers(&[
                op::gtf_args(GAS, RegId::ZERO, GTFArgs::ScriptDataLength),
                op::add(GAS, GAS, DATA),
                op::subi(GAS, GAS, 8),
                op::lw(GAS, GAS, 0),
                op::call(TARGET, AMOUNT, ASSET, GAS),
            ]),
        };
        let selector = encode_fn_selector(function);
        let selector_at =
            base_offset_script(parameters) + code.len().next_multiple_of(8) + SELECTOR_AT;
        let mut data = self.data();
        data.extend((selector_at as u64).to_be_bytes());
        data.extend(((selector_at + selector.len()) as u64).to_be_bytes());
        data.extend(selector);
        data.extend(arguments);
        data.extend(gas.into_iter().flat_map(u64::to_be_bytes));
        (code, data)
    }

    fn data(&self) -> Vec<u8> {
        [&self.amount.to_be_bytes()[..], &*self.asset, &*self.to].concat()
    }
}

fn with_registers(body: &[Instruction]) -> Vec<u8> {
    let load = [
        op::gtf_args(DATA, RegId::ZERO, GTFArgs::ScriptData),
        op::lw(AMOUNT, DATA, 0),
        op::addi(ASSET, DATA, ASSET_AT),
        op::addi(TARGET, DATA, TARGET_AT),
    ];
    load.iter()
        .chain(body)
        .copied()
        .chain([op::ret(RegId::ONE)])
        .collect()
}
