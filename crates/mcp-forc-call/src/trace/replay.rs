//! Runs a dry run again on a local fuel-vm, over the state that the node read for it.
//!
//! Receipts do not hold the names and arguments of nested calls, nor what was written to storage.
//! The replay adds those, and only for as long as its receipts equal the node's.

use std::collections::BTreeMap;

use fuel_core_client::client::schema::storage_read_replay::StorageReadReplayEvent as StorageRead;
use fuel_vm::checked_transaction::IntoChecked;
use fuel_vm::consts::VM_MAX_RAM;
use fuel_vm::fuel_asm::{Opcode, RegId};
use fuel_vm::fuel_storage::StorageWrite;
use fuel_vm::fuel_tx::{ConsensusParameters, Receipt, Script, Transaction};
use fuel_vm::interpreter::{Interpreter, InterpreterParams, MemoryInstance, NotSupportedEcal};
use fuel_vm::storage::{BlobData, ContractsAssetsStorage, InterpreterStorage, MemoryStorage};
use fuel_vm::verification::AttemptContinue;
use schemars::JsonSchema;
use serde::Serialize;

use super::invocation::{Invocation, Invocations};
use crate::abi::Abis;
use crate::ids::to_hex;

/// The columns of fuel-core's database that a script reads.
const CODE: u32 = 1;
const STATE: u32 = 2;
const BALANCES: u32 = 4;
const BLOBS: u32 = 20;

const MAX_STEPS: usize = 5_000_000;
const MAX_CALLS: usize = 1000;

/// Instructions whose answer the node's reads do not hold.
const BLOCK_READERS: [Opcode; 3] = [Opcode::TIME, Opcode::BHSH, Opcode::CB];

/// Like the node in a dry run, it goes on past a contract that the transaction did not declare.
type Vm = Interpreter<MemoryInstance, MemoryStorage, Script, NotSupportedEcal, AttemptContinue>;
type Key = ([u8; 32], [u8; 32]);

/// What a replay learnt.
#[derive(Debug, Default)]
pub struct Replay {
    pub invocations: Invocations,
    pub slots: Vec<Slot>,
}

/// A storage slot that was read or written.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Slot {
    contract_id: String,
    slot: String,
    /// Hex. `0x` is an unset slot.
    before: String,
    /// Absent when it cannot be known, as after the contract has read the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<String>,
}

/// Replays `transaction` at `height`. It gave `receipts` on the node.
pub fn replay(
    transaction: &Transaction,
    parameters: &ConsensusParameters,
    height: u32,
    reads: &[StorageRead],
    receipts: &[Receipt],
    abis: &Abis,
) -> Replay {
    let (storage, before) = load(reads, height);
    let mut vm = Vm::with_storage(
        MemoryInstance::new(),
        storage,
        InterpreterParams::new(0, parameters),
    );
    let mut invocations = Invocations::new();
    let exact = start(&mut vm, transaction, parameters, height)
        .and_then(|()| step(&mut vm, receipts, abis, &mut invocations))
        .is_some();

    let state = vm.as_ref().all_contract_state().filter(|_| exact);
    let after: BTreeMap<Key, &[u8]> = state
        .map(|(key, value)| ((**key.contract_id(), **key.state_key()), value.as_ref()))
        .collect();
    let written_unread = after.keys().filter(|key| !before.contains_key(key));
    let slots = before.keys().chain(written_unread).map(|key| Slot {
        contract_id: to_hex(key.0),
        slot: to_hex(key.1),
        before: to_hex(before.get(key).copied().unwrap_or_default()),
        after: exact.then(|| to_hex(after.get(key).copied().unwrap_or_default())),
    });
    Replay {
        invocations,
        slots: slots.collect(),
    }
}

/// The state before the transaction, and its storage slots apart.
fn load(reads: &[StorageRead], height: u32) -> (MemoryStorage, BTreeMap<Key, &[u8]>) {
    let mut storage = MemoryStorage::new(height.into(), Default::default());
    let mut slots = BTreeMap::new();
    for read in reads {
        let value = read.value.as_ref().map(|value| value.0.0.as_slice());
        let ([first, rest @ ..], []) = read.key.0.0.as_chunks::<32>() else {
            continue;
        };
        let owner = (*first).into();
        if let (STATE, [slot]) = (read.column.0, rest) {
            slots.insert((*first, *slot), value.unwrap_or_default());
        }
        let Ok(()) = match (read.column.0, rest, value) {
            (CODE, [], Some(code)) => storage.storage_contract_insert(&owner, code),
            (STATE, [slot], Some(value)) => {
                storage.contract_state_insert(&owner, &(*slot).into(), value)
            }
            (BALANCES, [asset], Some(value)) => {
                let balance = value.try_into().map_or(0, u64::from_be_bytes);
                storage.contract_asset_id_balance_insert(&owner, &(*asset).into(), balance)
            }
            (BLOBS, [], Some(blob)) => {
                StorageWrite::<BlobData>::write_bytes(&mut storage, &(*first).into(), blob)
            }
            _ => Ok(()),
        };
    }
    (storage, slots)
}

fn start(
    vm: &mut Vm,
    transaction: &Transaction,
    parameters: &ConsensusParameters,
    height: u32,
) -> Option<()> {
    let checked = transaction
        .as_script()?
        .clone()
        .into_checked_basic(height.into(), parameters)
        .ok()?;
    let ready = checked
        .into_ready(0, parameters.gas_costs(), parameters.fee_params(), None)
        .ok()?;
    vm.set_single_stepping(true);
    vm.transact(ready).ok().map(drop)
}

/// Steps to the end. Gives `None` unless the run was the node's in every respect.
fn step(
    vm: &mut Vm,
    receipts: &[Receipt],
    abis: &Abis,
    invocations: &mut Invocations,
) -> Option<()> {
    let mut compared = 0;
    let mut exact = true;
    for _ in 0..MAX_STEPS {
        let opcode = vm.memory().read_bytes::<_, 1>(register(vm, RegId::PC)).ok();
        exact &= !BLOCK_READERS
            .iter()
            .any(|&reader| opcode == Some([reader as u8]));
        let paused = vm.resume().ok()?.is_debug();
        for (index, receipt) in vm.receipts().iter().enumerate().skip(compared) {
            if receipts.get(index) != Some(receipt) || invocations.len() == MAX_CALLS {
                return None;
            }
            if let Some(mut call) = Invocation::read(receipt, abis, |at| memory_from(vm, at)) {
                // An argument may hold a time that the replay made up, while the receipts agree.
                if !exact {
                    (call.arguments, call.raw_arguments) = (None, None);
                }
                invocations.insert(index, call);
            }
        }
        compared = vm.receipts().len();
        if !paused {
            return (exact && compared == receipts.len()).then_some(());
        }
    }
    None
}

/// The memory from `address` to the end of the stack or heap that it lies in.
fn memory_from(vm: &Vm, address: u64) -> Option<&[u8]> {
    let end = if address >= register(vm, RegId::HP) {
        VM_MAX_RAM
    } else {
        register(vm, RegId::SP)
    };
    vm.memory().read(address, end.checked_sub(address)?).ok()
}

fn register(vm: &Vm, id: RegId) -> u64 {
    vm.registers()
        .get(usize::from(id.to_u8()))
        .copied()
        .unwrap_or_default()
}
