//! Whether a command would succeed, and in plain words why not.

use mcp_shared::ToolError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Result,
    draft::{GAS_STATION, GAS_STATION_LIMIT},
    ids::{self, ChainId},
    node::{Mode, Outcome, Session},
    pact::{Keyset, code::Name},
    tx::{Command, Meta, UnsignedTx},
};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preflight {
    pub ok: bool,
    pub gas_used: i64,
    /// The node's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Preflight {
    /// Runs the command unsigned.
    pub async fn run(session: &Session<'_>, chain: ChainId, command: &Command) -> Result<Self> {
        let outcome = session
            .dry_run(chain, &UnsignedTx::new(command), Mode::PREFLIGHT)
            .await;
        Self::judge(session, chain, command, outcome).await
    }

    /// A refusal of the command's metadata is a failed preflight too; other errors stay errors.
    pub async fn judge(
        session: &Session<'_>,
        chain: ChainId,
        command: &Command,
        outcome: Result<Outcome>,
    ) -> Result<Self> {
        let (gas_used, error) = match outcome {
            Ok(outcome) => (outcome.gas, outcome.error().map(str::to_owned)),
            Err(refusal) => match refusal.message.split_once(": Metadata validation failed") {
                Some((_, reasons)) => (0, Some(format!("Metadata validation failed{reasons}"))),
                None => return Err(refusal),
            },
        };
        let hint = match &error {
            Some(error) => advise(session, chain, command, error).await,
            None => None,
        };
        Ok(Self {
            ok: error.is_none(),
            gas_used,
            error,
            hint,
        })
    }

    pub fn ran_out_of_gas(&self) -> bool {
        self.error.as_deref().is_some_and(is_out_of_gas)
    }

    pub fn into_error(self) -> ToolError {
        let reason = self.error.unwrap_or_default();
        let mut error = ToolError::new(
            "PREFLIGHT_FAILED",
            format!("the preflight failed, and nothing was sent: {reason}"),
        );
        error.hint = self.hint;
        error
    }
}

fn is_out_of_gas(error: &str) -> bool {
    error.starts_with("Gas limit") || error.contains("tx too big for gas limit")
}

/// What to change so that `error` goes away, if that is known.
pub async fn advise(
    session: &Session<'_>,
    chain: ChainId,
    command: &Command,
    error: &str,
) -> Option<String> {
    let meta = &command.meta;
    let buys_gas = error.contains("Failed to buy gas");
    if meta.sender == GAS_STATION && (buys_gas || is_out_of_gas(error)) {
        Some(format!(
            "The gas station {GAS_STATION} on chain {chain} pays for at most {GAS_STATION_LIMIT} gas at a price of {}, \
             and only where it exists and has funds; this command asks for {} at {}. \
             Keep within that, or pay with a `sender` of your own on chain {chain}.",
            Meta::usual_gas_price(),
            meta.gas_limit,
            meta.gas_price
        ))
    } else if buys_gas {
        let cause = why_gas_is_refused(session, chain, command)
            .await
            .unwrap_or_default();
        Some(format!(
            "The account {:?} pays for gas on chain {chain}{cause}.",
            meta.sender
        ))
    } else if is_out_of_gas(error) {
        Some(format!(
            "It needs more than its gasLimit of {}.",
            meta.gas_limit
        ))
    } else if error.contains("Tx time outside of valid range") {
        Some(format!(
            "It is valid from {} to {}; compare chainweb_chain_time. If it was never mined, build it anew.",
            ids::time_text(meta.creation_time),
            ids::time_text(meta.expiry())
        ))
    } else {
        None
    }
}

async fn why_gas_is_refused(
    session: &Session<'_>,
    chain: ChainId,
    command: &Command,
) -> Option<String> {
    let meta = &command.meta;
    let Some(payer) = session
        .account(chain, &Name::coin(), &meta.sender)
        .await
        .ok()?
    else {
        return Some(", and does not exist there".into());
    };
    if payer.balance < meta.largest_fee() {
        return Some(format!(
            ", and holds {} of the {} that it needs",
            payer.balance,
            meta.largest_fee()
        ));
    }
    let keyset = Keyset::from_guard(&payer.guard)?;
    let pays = |key: &str| {
        command
            .signers
            .iter()
            .any(|signer| signer.pub_key == key && signer.may_pay_gas())
    };
    let missing: Vec<&str> = keyset
        .keys
        .iter()
        .map(String::as_str)
        .filter(|key| !pays(key))
        .collect();
    (!missing.is_empty()).then(|| {
        format!(
            "; of its {} keyset, these keys do not sign for coin.GAS: {}",
            keyset.pred,
            missing.join(", ")
        )
    })
}
