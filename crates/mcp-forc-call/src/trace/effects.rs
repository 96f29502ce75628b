//! The coins that a transaction moved, apart from its fee.

use fuel_vm::fuel_tx::field::Outputs;
use fuel_vm::fuel_tx::{Address, AssetId, Output, Transaction};
use schemars::JsonSchema;
use serde::Serialize;

use super::event::{Event, Id};

/// Coins that changed hands.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Movement {
    /// `transfer`, `mint`, `burn` or `message_out`.
    kind: &'static str,
    /// Absent for a mint.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    /// Absent for a burn.
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    asset_id: String,
    amount: String,
}

/// The movements of a transaction whose coins all came from `sender`.
pub fn movements(
    transaction: &Transaction,
    events: &[Event],
    sender: Address,
    base_asset: AssetId,
) -> Vec<Movement> {
    let mut moved = Vec::new();
    let mut add = |kind, from: Option<Id>, to: Option<Id>, asset: Id, amount: u64| {
        let [from, to] = [from, to].map(|party| party.map(|id| id.to_string()));
        if amount > 0 {
            moved.push(Movement {
                kind,
                from,
                to,
                asset_id: asset.to_string(),
                amount: amount.to_string(),
            });
        }
    };
    let mut actors = vec![Id(*sender)];
    for output in transaction
        .as_script()
        .into_iter()
        .flat_map(|script| script.outputs())
    {
        if let Output::Coin {
            to,
            amount,
            asset_id,
        } = *output
        {
            add(
                "transfer",
                Some(Id(*sender)),
                Some(Id(*to)),
                Id(*asset_id),
                amount,
            );
        }
    }
    for event in events {
        let actor = actors.last().copied();
        match *event {
            Event::Call {
                to,
                amount,
                asset_id,
                ..
            } => {
                add(
                    "transfer",
                    actor,
                    Some(to),
                    asset_id.unwrap_or(Id(*base_asset)),
                    amount.0,
                );
                actors.push(to);
            }
            Event::Return { .. } | Event::ReturnData { .. } => drop(actors.pop()),
            Event::Transfer {
                to,
                amount,
                asset_id,
                ..
            } => add("transfer", actor, Some(to), asset_id, amount.0),
            Event::Mint { asset_id, val, .. } => add("mint", None, actor, asset_id, val.0),
            Event::Burn { asset_id, val, .. } => add("burn", actor, None, asset_id, val.0),
            Event::MessageOut {
                recipient, amount, ..
            } => add(
                "message_out",
                actor,
                Some(recipient),
                Id(*base_asset),
                amount.0,
            ),
            _ => {}
        }
    }
    moved
}
