//! Unsigned dry runs, repeated until the transaction declares all that it needs.

use std::sync::Arc;

use fuel_core_client::client::schema::storage_read_replay::StorageReadReplayEvent;
use fuel_vm::fuel_asm::PanicReason;
use fuel_vm::fuel_tx::{ContractId, Input, Receipt, ScriptExecutionResult, Transaction};
use mcp_shared::ToolError;

use super::draft::{Draft, Means, Needs};
use crate::ids::to_hex;
use crate::node::{Chain, Execution, Node, NodeError, Tip};

const MAX_ROUNDS: usize = 8;
/// A contract that has reached more than this is not remembered, or every call would declare them.
const MAX_REMEMBERED_CONTRACTS: usize = 32;

/// A transaction that the node ran and did not keep.
#[derive(Debug)]
pub struct Rehearsal {
    pub chain: Arc<Chain>,
    /// With what it turned out to need.
    pub draft: Draft,
    pub transaction: Transaction,
    pub execution: Execution,
    /// The state that the node read, if that was asked for.
    pub reads: Vec<StorageReadReplayEvent>,
    pub tip: Tip,
}

/// Rehearses in one request where the node and the contract are known, and else afresh.
pub async fn rehearse_from_memory(node: &Node, draft: Draft) -> Result<Rehearsal, ToolError> {
    if let Some((chain, needs)) = draft.target().and_then(|target| node.recall(target)) {
        match rehearse(
            node,
            chain,
            Draft {
                needs,
                ..draft.clone()
            },
            false,
        )
        .await
        {
            Ok(rehearsal) if rehearsal.chain.holds_at(rehearsal.tip) => return Ok(rehearsal),
            Err(error) if error.retryable => return Err(error),
            // What was remembered may be of a chain that has changed since.
            _ => {}
        }
    }
    rehearse(node, node.chain().await?, draft, false).await
}

/// Rehearses `draft`, finding the contracts that it reaches and the outputs that it fills. The state
/// that it reads is recorded on request, and when it nests calls: that makes the node send code.
pub async fn rehearse(
    node: &Node,
    chain: Arc<Chain>,
    mut draft: Draft,
    record: bool,
) -> Result<Rehearsal, ToolError> {
    let mut has_spare_outputs = false;
    for _ in 0..MAX_ROUNDS {
        let coins = draft.imaginary_coins(&chain);
        let record = record || draft.needs.replay;
        let mut rehearsal = run(node, chain.clone(), draft, coins, record).await?;
        let undeclared = take_undeclared(&mut rehearsal.execution.receipts);
        let receipts = &rehearsal.execution.receipts;
        let needs = &mut rehearsal.draft.needs;
        needs.replay |= nests_calls(receipts);
        let failed = script_failed(receipts);

        // Two outputs are kept for change, and one for the target.
        let room = usize::from(chain.parameters.tx_params().max_outputs())
            .saturating_sub(needs.contracts.len() + 3);
        if lacks_output(receipts) && needs.variable_outputs < room {
            needs.variable_outputs = (needs.variable_outputs * 8).max(8).min(room);
            has_spare_outputs = true;
        } else if !failed && (has_spare_outputs || !undeclared.is_empty()) {
            if std::mem::take(&mut has_spare_outputs) {
                needs.variable_outputs = receipts
                    .iter()
                    .filter(|it| matches!(it, Receipt::TransferOut { .. }))
                    .count();
            }
            needs.contracts.extend(undeclared);
        } else if record || !needs.replay {
            remember(node, &rehearsal.draft, failed);
            return Ok(rehearsal);
        }
        draft = rehearsal.draft;
    }
    let message =
        format!("the call still needed other contracts or outputs after {MAX_ROUNDS} dry runs");
    Err(ToolError::new("CALL_DOES_NOT_SETTLE", message))
}

/// A call that failed never settled its outputs, so it only tells whether its contract nests calls.
fn remember(node: &Node, draft: &Draft, failed: bool) {
    let Some(target) = draft.target() else {
        return;
    };
    let mut needs = draft.needs.clone();
    if failed {
        let known = node
            .recall(target)
            .map(|(_, known)| known)
            .unwrap_or_default();
        needs = Needs {
            replay: needs.replay || known.replay,
            ..known
        };
    }
    let needs = Some(needs).filter(|needs| needs.contracts.len() <= MAX_REMEMBERED_CONTRACTS);
    node.remember(target, needs.unwrap_or_default());
}

/// One dry run of `draft` with `coins` and all the gas that the chain allows.
pub(super) async fn run(
    node: &Node,
    chain: Arc<Chain>,
    draft: Draft,
    coins: Vec<Input>,
    record: bool,
) -> Result<Rehearsal, ToolError> {
    let means = Means {
        gas_limit: draft.spare_gas(&chain, &coins)?,
        coins,
        max_fee: 0,
    };
    let transaction = draft.build(&chain, &means, None);
    let ran = node.dry_run(&transaction, record).await;
    let lacks_contract =
        |receipt| panic_reason(receipt) == Some(PanicReason::InputContractDoesNotExist);
    if ran.as_ref().map_or_else(
        |error| matches!(error, NodeError::Refused(_)),
        |(it, ..)| it.receipts.iter().any(lacks_contract),
    ) {
        require_contracts(node, &chain, draft.contracts().collect()).await?;
    }
    let (execution, reads, tip) = ran?;
    Ok(Rehearsal {
        chain,
        draft,
        transaction,
        execution,
        reads,
        tip,
    })
}

/// The node does not say which of a transaction's contracts it lacks.
async fn require_contracts(
    node: &Node,
    chain: &Chain,
    contracts: Vec<ContractId>,
) -> Result<(), ToolError> {
    for contract in contracts {
        if !node.has_contract(contract).await? {
            let message = format!(
                "there is no contract {} on the chain {:?} at {}",
                to_hex(contract),
                chain.name,
                node.shown_url()
            );
            return Err(ToolError::new("CONTRACT_NOT_FOUND", message)
                .hint("Check the id and node_url, or deploy it with deploy_contract."));
        }
    }
    Ok(())
}

/// A dry run goes on past an undeclared contract, and names each in a panic after its result.
fn take_undeclared(receipts: &mut Vec<Receipt>) -> Vec<ContractId> {
    let result = receipts
        .iter()
        .position(|receipt| matches!(receipt, Receipt::ScriptResult { .. }));
    let appended = receipts.split_off(result.map_or(receipts.len(), |result| result + 1));
    appended
        .iter()
        .filter_map(Receipt::contract_id)
        .copied()
        .collect()
}

fn lacks_output(receipts: &[Receipt]) -> bool {
    use fuel_abi_types::error_codes::FAILED_TRANSFER_TO_ADDRESS_SIGNAL as NO_FREE_OUTPUT;
    receipts.iter().any(|receipt| {
        matches!(
            receipt,
            Receipt::Revert {
                ra: NO_FREE_OUTPUT,
                ..
            }
        ) || panic_reason(receipt) == Some(PanicReason::OutputNotFound)
    })
}

fn nests_calls(receipts: &[Receipt]) -> bool {
    let by_contract = |receipt: &Receipt| matches!(receipt, Receipt::Call { id, .. } if *id != ContractId::zeroed());
    receipts.iter().any(by_contract)
}

fn script_failed(receipts: &[Receipt]) -> bool {
    receipts
        .iter()
        .filter_map(Receipt::result)
        .any(|result| *result != ScriptExecutionResult::Success)
}

fn panic_reason(receipt: &Receipt) -> Option<PanicReason> {
    receipt.reason().map(|panic| *panic.reason())
}
