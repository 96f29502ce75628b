//! `transfer_assets`.

use std::sync::Arc;

use fuel_vm::fuel_tx::AssetId;
use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Mode, Sending};
use super::report::{Report, Telling};
use super::run::Runner;
use crate::State;
use crate::ids::to_hex;
use crate::node::Kind;
use crate::tx::{Action, Draft};

pub fn tool() -> Tool<State> {
    let description = "Sends coins to an address or a contract, asking the node which it is. Refuses a recipient \
        where the coins would be lost. It is live unless mode is simulate, which previews the transfer and its fee.";
    Tool::new("transfer_assets", description, run)
        .open_world()
        .secret_arguments(arguments::SECRETS)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// An address or a contract id, as 32 bytes of hex.
    recipient: String,
    /// What the recipient must be. The id of a contract on another chain looks like an address.
    recipient_type: Option<RecipientType>,
    /// In the asset's smallest unit.
    amount: String,
    /// Default: the base asset.
    asset_id: Option<String>,
    /// Default: live. The others sign nothing, and need no key or funds.
    mode: Option<Mode>,
    #[serde(flatten)]
    sending: Sending,
    /// 1 adds the receipts, 2 the drawn trace, 3 the script.
    #[serde(default)]
    #[schemars(range(max = 3))]
    verbosity: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum RecipientType {
    Address,
    Contract,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    recipient: String,
    recipient_type: RecipientType,
    amount: String,
    asset_id: String,
    #[serde(flatten)]
    report: Report,
}

async fn run(state: Arc<State>, args: Arguments, call: Call) -> Result<Output, ToolError> {
    let keys = args.sending.keys(&state)?;
    let recipient = keys.id("`recipient`", &args.recipient)?;
    let asset = keys.optional_id("`asset_id`", args.asset_id.as_ref())?;
    let amount = arguments::amount("`amount`", &args.amount)?;
    if amount == 0 {
        return Err(ToolError::invalid_argument("`amount` must be above 0"));
    }
    let runner = Runner::new(
        &state,
        &call,
        args.mode.unwrap_or(Mode::Live),
        &args.sending,
    )
    .await?;

    let (chain, kind) = tokio::try_join!(
        runner.node.chain(),
        runner.node.kind_of(recipient, runner.sender)
    )?;
    let asset = asset.unwrap_or(chain.base_asset());
    let recipient_type = classify(recipient, kind, [asset, chain.base_asset()])?;
    let action = match (recipient_type, args.recipient_type) {
        (RecipientType::Address, Some(RecipientType::Contract)) => {
            return Err(refused("is no contract on this chain"));
        }
        (RecipientType::Contract, Some(RecipientType::Address)) => {
            return Err(refused("is a contract, not an address"));
        }
        (RecipientType::Address, _) => Action::PayAddress(recipient.into()),
        (RecipientType::Contract, _) => Action::PayContract(recipient.into()),
    };
    let draft = Draft {
        amount,
        asset: Some(asset),
        ..Draft::new(action, runner.sender)
    };
    let ((), report) = runner
        .run(
            draft,
            Telling {
                verbosity: args.verbosity,
                ..Telling::default()
            },
            |_| Ok(()),
        )
        .await?;
    Ok(Output {
        recipient: to_hex(recipient),
        recipient_type,
        amount: amount.to_string(),
        asset_id: to_hex(asset),
        report,
    })
}

fn classify(
    recipient: [u8; 32],
    kind: Kind,
    known_assets: [AssetId; 2],
) -> Result<RecipientType, ToolError> {
    let what = match kind {
        _ if recipient == [0; 32] => "the zero address",
        _ if known_assets.contains(&recipient.into()) => "an asset id",
        Kind::Contract => return Ok(RecipientType::Contract),
        Kind::Unknown => return Ok(RecipientType::Address),
        Kind::Asset => "an asset id",
        Kind::Blob => "a blob id",
        Kind::Block => "a block id",
        Kind::Transaction => "a transaction id",
    };
    Err(refused(&format!(
        "is {what}, and coins sent there would be lost"
    )))
}

fn refused(why: &str) -> ToolError {
    ToolError::new("RECIPIENT_REFUSED", format!("`recipient` {why}"))
}
