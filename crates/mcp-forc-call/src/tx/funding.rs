//! Gives a rehearsed draft real coins and limits, and signs it.

use fuel_vm::fuel_tx::{AssetId, Input, Receipt, Transaction, TxId, UniqueIdentifier};
use mcp_shared::ToolError;

use super::draft::{Action, Means, fee};
use super::rehearsal::{self, Rehearsal};
use super::{Limits, Signer};
use crate::ids::to_hex;
use crate::node::{Holder, Node, NodeError};

/// More coins make a larger fee, which may take more coins.
const MAX_ROUNDS: usize = 5;

/// A transaction that has passed the operator's limits. Submitting it uses it up.
pub struct Signed {
    pub(super) transaction: Transaction,
    pub id: TxId,
}

/// Funds and signs the draft of a rehearsal that succeeded. This is the only place that signs.
pub async fn fund(
    node: &Node,
    rehearsal: &Rehearsal,
    signer: &Signer,
    gas_price: u64,
    limits: &Limits,
) -> Result<Signed, ToolError> {
    let Rehearsal { chain, draft, .. } = rehearsal;
    limits.admit(chain.id(), draft.amount)?;
    let imaginary = draft.imaginary_coins(chain);
    let mut max_fee = priced(rehearsal, imaginary.clone(), gas_price)?.max_fee;
    for _ in 0..MAX_ROUNDS {
        limits.admit_fee(max_fee)?;
        let coins = select(node, rehearsal, max_fee).await?;
        // Finding the sender costs a contract gas for each coin.
        let means = if matches!(draft.action, Action::Call { .. }) && coins.len() != imaginary.len()
        {
            let again =
                rehearsal::run(node, chain.clone(), draft.clone(), coins.clone(), false).await?;
            if !again.execution.succeeded {
                let message = "the call passed its dry run, but failed a second one with the sender's real coins";
                return Err(ToolError::new("CALL_REVERTED", message)
                    .hint("Nothing was signed. The chain's state may have changed.")
                    .retryable());
            }
            priced(&again, coins, gas_price)?
        } else {
            priced(rehearsal, coins, gas_price)?
        };
        max_fee = means.max_fee;
        let covered = |(asset, amount)| {
            let is_of_asset = |coin: &Input| coin.asset_id(&chain.base_asset()) == Some(&asset);
            covers(&means.coins, is_of_asset, amount)
        };
        if draft.cost(chain, max_fee).into_iter().all(covered) {
            limits.admit_fee(max_fee)?;
            let id = draft
                .build(chain, &means, None)
                .id(&chain.parameters.chain_id());
            return Ok(Signed {
                transaction: draft.build(chain, &means, Some(signer.sign(id))),
                id,
            });
        }
    }
    Err(ToolError::new(
        "INSUFFICIENT_FUNDS",
        format!("the sender's coins are too small to pay a fee of up to {max_fee}"),
    ))
}

/// Leaves the script half as much gas again as it used, since state may change. The rest is refunded.
fn priced(rehearsal: &Rehearsal, coins: Vec<Input>, gas_price: u64) -> Result<Means, ToolError> {
    let Rehearsal {
        chain,
        draft,
        execution,
        ..
    } = rehearsal;
    let used = execution
        .receipts
        .iter()
        .find_map(Receipt::gas_used)
        .unwrap_or_default();
    let margin = if draft.target().is_some() {
        used / 2 + 5000
    } else {
        used
    };
    let gas_limit = used
        .saturating_add(margin)
        .min(draft.spare_gas(chain, &coins)?);
    let (_, fixed_gas) = draft.weigh(chain, &coins);
    Ok(Means {
        max_fee: fee(chain, fixed_gas + gas_limit, gas_price)?,
        coins,
        gas_limit,
    })
}

async fn select(
    node: &Node,
    Rehearsal { chain, draft, .. }: &Rehearsal,
    max_fee: u64,
) -> Result<Vec<Input>, ToolError> {
    let wanted = draft.cost(chain, max_fee);
    let room = usize::from(chain.parameters.tx_params().max_inputs())
        .saturating_sub(draft.contracts().count());
    let refusal = match node
        .coins(draft.sender, &wanted, (room / wanted.len()) as u16)
        .await
    {
        Err(refusal @ NodeError::Refused(_)) => refusal,
        coins => return Ok(unmixed(coins?, chain.base_asset(), &wanted)),
    };
    for (asset, needed) in wanted {
        let held = node.balance(Holder::Address(draft.sender), asset).await?;
        if held < u128::from(needed.max(1)) {
            let fee = if asset == chain.base_asset() {
                format!(", with a fee of up to {max_fee}")
            } else {
                String::new()
            };
            let message = format!(
                "{} holds {held} of asset {} and needs {needed}{fee}",
                to_hex(draft.sender),
                to_hex(asset)
            );
            return Err(ToolError::new("INSUFFICIENT_FUNDS", message)
                .hint("Fund the account, or use mode \"simulate\", which needs no funds."));
        }
    }
    Err(refusal.into())
}

/// A bridged coin is of the chain's true base asset, and does not name it. If the node lied about
/// that asset, a bridged coin has no change output, and all of it is burnt. Alone it then makes an
/// invalid transaction, so it joins other coins only when it is worth less than is to be spent.
fn unmixed(mut coins: Vec<Input>, base: AssetId, wanted: &[(AssetId, u64)]) -> Vec<Input> {
    let of_base = wanted.iter().find(|(asset, _)| *asset == base);
    let needed = of_base.map_or(0, |&(_, amount)| amount).max(1);
    let is_native = |coin: &Input| coin.is_coin() && coin.asset_id(&base) == Some(&base);
    if covers(&coins, is_native, needed) {
        coins.retain(Input::is_coin);
    } else if covers(&coins, Input::is_message, needed) {
        coins.retain(|coin| !is_native(coin));
    }
    coins
}

/// Whether those of `coins` that `count` add up to `amount`.
fn covers(coins: &[Input], count: impl Fn(&Input) -> bool, amount: u64) -> bool {
    let counted = coins.iter().filter(|coin| count(coin));
    counted
        .filter_map(Input::amount)
        .map(u128::from)
        .sum::<u128>()
        >= u128::from(amount)
}
