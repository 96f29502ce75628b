//! What to change in a command that the node refused.

use crate::{
    draft::{GAS_STATION, GAS_STATION_LIMIT},
    ids::{self, ChainId},
    node::Session,
    pact::{Keyset, code::Name},
    tx::{Command, Meta},
};

pub fn is_out_of_gas(error: &str) -> bool {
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
        Some(on_time(meta, None))
    } else if error.contains("Insufficient funds") {
        Some(format!(
            "Only the balance on chain {chain} counts, and {} KDA of the gas payer's is set aside first. \
             chainweb_balance shows every chain.",
            meta.largest_fee()
        ))
    } else {
        None
    }
}

/// For a command that the node takes as too early or too late.
pub fn on_time(meta: &Meta, node_clock: Option<i64>) -> String {
    let clock =
        node_clock.map(|clock| format!(", and the node's clock says {}", ids::time_text(clock)));
    format!(
        "It is valid from {} to {}{}; chainweb_chain_time gives the latest block's time. \
         If it was never mined, build it anew: chainweb_build_tx takes the time from the node.",
        ids::time_text(meta.creation_time),
        ids::time_text(meta.expiry()),
        clock.unwrap_or_default()
    )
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
