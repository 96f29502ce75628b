//! The transactions that deploy a contract. One too large for a single transaction is uploaded in
//! blobs, behind the SDK's loader contract.

use std::collections::BTreeMap;

use fuel_vm::fuel_tx::{Address, BlobId, BlobIdExt, ContractId, Salt, StorageSlot};
use fuels::programs::contract::loader_contract_asm;
use mcp_shared::ToolError;

use super::draft::{Action, Draft, contract_id};
use crate::ids::to_hex;
use crate::node::Chain;

/// Below this, a chain's limits leave no sensible way to upload anything.
const SMALLEST_BLOB: usize = 4096;

/// What is to be sent, in order: the blobs, then the contract.
pub struct Deployment {
    pub contract_id: ContractId,
    /// By blob id. Equal parts of the code share one.
    pub blobs: BTreeMap<[u8; 32], Draft>,
    pub create: Draft,
}

impl Deployment {
    pub fn plan(
        chain: &Chain,
        sender: Address,
        code: Vec<u8>,
        salt: Salt,
        mut slots: Vec<StorageSlot>,
    ) -> Result<Self, ToolError> {
        let rules = chain.parameters.contract_params();
        slots.sort();
        if let Some((slot, _)) = slots
            .iter()
            .zip(slots.iter().skip(1))
            .find(|(one, next)| one.key() == next.key())
        {
            let message = format!("the storage slot {} is given twice", to_hex(slot.key()));
            return Err(ToolError::new("STORAGE_SLOTS_INVALID", message));
        }
        if slots.len() as u64 > rules.max_storage_slots() {
            let message = format!(
                "there are {} storage slots, and this chain allows {}",
                slots.len(),
                rules.max_storage_slots()
            );
            return Err(ToolError::new("TRANSACTION_TOO_LARGE", message));
        }
        let deployment = |code: Vec<u8>, blobs| Self {
            contract_id: contract_id(&code, &salt, &slots),
            blobs,
            create: Draft::new(
                Action::Create {
                    code,
                    salt,
                    slots: slots.clone(),
                },
                sender,
            ),
        };
        if code.len() as u64 <= rules.contract_max_size() {
            let whole = deployment(code.clone(), BTreeMap::new());
            if fits(chain, &whole.create) {
                return Ok(whole);
            }
        }

        let upload = |bytes: &[u8]| Draft::new(Action::Upload(bytes.to_vec()), sender);
        // The loader joins the blobs at word boundaries.
        let mut size = code.len().next_multiple_of(8);
        while size > SMALLEST_BLOB
            && (size as u64 > chain.parameters.tx_params().max_size()
                || !fits(chain, &upload(&vec![0; size])))
        {
            size = (size * 7 / 8).next_multiple_of(8);
        }
        let ids: Vec<_> = code
            .chunks(size)
            .map(|part| *BlobId::compute(part))
            .collect();
        let loader = loader_contract_asm(&ids).map_err(ToolError::internal)?;
        Ok(deployment(
            loader,
            ids.into_iter().zip(code.chunks(size).map(upload)).collect(),
        ))
    }
}

/// Whether `draft` stays within the chain's limits, with a twentieth left for the sender's coins.
fn fits(chain: &Chain, draft: &Draft) -> bool {
    let (size, gas) = draft.weigh(chain, &draft.imaginary_coins(chain));
    let rules = chain.parameters.tx_params();
    size <= rules.max_size() / 20 * 19 && gas <= rules.max_gas_per_tx() / 20 * 19
}
