//! What a transaction is to do, and how it is put together. No node ever adds to it.

use std::collections::BTreeSet;

use fuel_vm::fuel_tx::policies::Policies;
use fuel_vm::fuel_tx::{
    Address, AssetId, BlobBody, BlobId, BlobIdExt, Chargeable, Contract, ContractId, Input, Output,
    Salt, StorageSlot, Transaction, UtxoId, Witness,
};
use fuel_vm::fuel_types::canonical::Serialize;
use mcp_shared::ToolError;

use super::script::Payment;
use crate::node::Chain;

/// The signature is witness 0, and code is witness 1.
const CODE_WITNESS: u16 = 1;
const SIGNATURE_BYTES: usize = 64;

/// The purpose of a transaction.
#[derive(Debug, Clone)]
pub enum Action {
    Call {
        contract: ContractId,
        function: String,
        arguments: Vec<u8>,
        gas: Option<u64>,
    },
    PayAddress(Address),
    PayContract(ContractId),
    Create {
        code: Vec<u8>,
        salt: Salt,
        slots: Vec<StorageSlot>,
    },
    Upload(Vec<u8>),
}

/// What a call turns out to need.
#[derive(Debug, Clone, Default)]
pub struct Needs {
    /// The contracts that it reaches, besides the one that it calls.
    pub contracts: BTreeSet<ContractId>,
    /// One for each payment that a contract makes to an address.
    pub variable_outputs: usize,
    /// Whether the contract makes calls itself, whose names and arguments only a replay can learn.
    pub replay: bool,
}

/// A transaction without its coins, limits and signature.
#[derive(Debug, Clone)]
pub struct Draft {
    pub action: Action,
    pub sender: Address,
    pub amount: u64,
    /// `None` is the base asset.
    pub asset: Option<AssetId>,
    pub needs: Needs,
}

/// What turns a draft into a transaction.
#[derive(Debug, Clone, Default)]
pub struct Means {
    pub coins: Vec<Input>,
    pub gas_limit: u64,
    pub max_fee: u64,
}

impl Draft {
    /// A draft that sends no coins.
    pub fn new(action: Action, sender: Address) -> Self {
        Self {
            action,
            sender,
            amount: 0,
            asset: None,
            needs: Needs::default(),
        }
    }

    /// The contract that is called or paid.
    pub fn target(&self) -> Option<ContractId> {
        match self.action {
            Action::Call { contract, .. } | Action::PayContract(contract) => Some(contract),
            _ => None,
        }
    }

    /// Every contract that the transaction declares, the target first.
    pub(super) fn contracts(&self) -> impl Iterator<Item = ContractId> {
        let others = self
            .needs
            .contracts
            .iter()
            .copied()
            .filter(|&id| Some(id) != self.target());
        self.target().into_iter().chain(others)
    }

    /// What the sender must put in, the base asset first, for the amount and `fee`.
    pub(super) fn cost(&self, chain: &Chain, fee: u64) -> Vec<(AssetId, u64)> {
        let base = chain.base_asset();
        match self.asset {
            Some(other) if other != base && self.amount > 0 => {
                vec![(base, fee), (other, self.amount)]
            }
            _ => vec![(base, self.amount.saturating_add(fee))],
        }
    }

    /// Coins that exist on no chain, so that a rehearsal needs no funds and can never be submitted.
    pub(super) fn imaginary_coins(&self, chain: &Chain) -> Vec<Input> {
        let coin = |((asset, amount), index)| {
            Input::coin_signed(
                UtxoId::new(Default::default(), index),
                self.sender,
                amount,
                asset,
                Default::default(),
                0,
            )
        };
        self.cost(chain, 0).into_iter().zip(0..).map(coin).collect()
    }

    /// The transaction, with zeros in place of `signature` when there is none.
    pub(super) fn build(
        &self,
        chain: &Chain,
        means: &Means,
        signature: Option<Witness>,
    ) -> Transaction {
        let (zero, asset) = (Default::default(), self.asset.unwrap_or(chain.base_asset()));
        let declare = |id| Input::contract(Default::default(), zero, zero, Default::default(), id);
        let inputs = self
            .contracts()
            .map(declare)
            .chain(means.coins.iter().cloned())
            .collect();

        let mut outputs: Vec<_> = self
            .contracts()
            .zip(0..)
            .map(|(_, index)| Output::contract(index, zero, zero))
            .collect();
        // Whatever is not spent goes back to the sender.
        outputs.extend(
            self.cost(chain, 0)
                .into_iter()
                .map(|(asset, _)| Output::change(self.sender, 0, asset)),
        );
        let variable = Output::variable(Address::zeroed(), 0, AssetId::zeroed());
        outputs.extend(std::iter::repeat_n(variable, self.needs.variable_outputs));

        let policies = Policies::new().with_max_fee(means.max_fee);
        let mut witnesses = vec![signature.unwrap_or_else(|| vec![0; SIGNATURE_BYTES].into())];
        let payment = |to| Payment {
            to,
            amount: self.amount,
            asset,
        };
        let (script, data) = match &self.action {
            Action::Call {
                contract,
                function,
                arguments,
                gas,
            } => payment(*contract).call(function, arguments, *gas, &chain.parameters),
            Action::PayContract(contract) => payment(*contract).transfer(),
            Action::PayAddress(address) => {
                outputs.push(Output::coin(*address, self.amount, asset));
                Default::default()
            }
            Action::Create { code, salt, slots } => {
                let state_root = Contract::initial_state_root(slots.iter());
                outputs.push(Output::contract_created(
                    contract_id(code, salt, slots),
                    state_root,
                ));
                witnesses.push(code.clone().into());
                return Transaction::create(
                    CODE_WITNESS,
                    policies,
                    *salt,
                    slots.clone(),
                    inputs,
                    outputs,
                    witnesses,
                )
                .into();
            }
            Action::Upload(bytes) => {
                witnesses.push(bytes.clone().into());
                let body = BlobBody {
                    id: BlobId::compute(bytes),
                    witness_index: CODE_WITNESS,
                };
                return Transaction::blob(body, policies, inputs, outputs, witnesses).into();
            }
        };
        Transaction::script(
            means.gas_limit,
            script,
            data,
            policies,
            inputs,
            outputs,
            witnesses,
        )
        .into()
    }

    /// The size of the transaction with `coins`, and the gas that it costs before anything runs.
    pub(super) fn weigh(&self, chain: &Chain, coins: &[Input]) -> (u64, u64) {
        let transaction = self.build(
            chain,
            &Means {
                coins: coins.to_vec(),
                ..Means::default()
            },
            None,
        );
        let (costs, fees) = (chain.parameters.gas_costs(), chain.parameters.fee_params());
        let gas = match &transaction {
            Transaction::Script(script) => script.max_gas(costs, fees),
            Transaction::Create(create) => create.max_gas(costs, fees),
            Transaction::Blob(blob) => blob.max_gas(costs, fees),
            _ => 0,
        };
        (transaction.size() as u64, gas)
    }

    /// The gas that the chain leaves for running the script, once the transaction is paid for.
    pub(super) fn spare_gas(&self, chain: &Chain, coins: &[Input]) -> Result<u64, ToolError> {
        let (size, gas) = self.weigh(chain, coins);
        let rules = chain.parameters.tx_params();
        let (max_size, max_gas) = (rules.max_size(), rules.max_gas_per_tx());
        max_gas.checked_sub(gas).filter(|_| size <= max_size).ok_or_else(|| {
            let message = format!("the transaction takes {size} bytes and {gas} gas, and this chain allows {max_size} and {max_gas}");
            ToolError::new("TRANSACTION_TOO_LARGE", message)
        })
    }
}

pub(super) fn contract_id(code: &[u8], salt: &Salt, slots: &[StorageSlot]) -> ContractId {
    Contract::id(
        salt,
        &Contract::root_from_code(code),
        &Contract::initial_state_root(slots.iter()),
    )
}

/// What `gas` costs at `price`, in the base asset.
pub fn fee(chain: &Chain, gas: u64, price: u64) -> Result<u64, ToolError> {
    let factor = chain.parameters.fee_params().gas_price_factor();
    let fee = (u128::from(gas) * u128::from(price)).div_ceil(factor.into());
    fee.try_into().map_err(|_| {
        ToolError::invalid_argument("gas_price is so high that the fee does not fit in a u64")
    })
}
