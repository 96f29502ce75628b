//! What a person should know of a transaction before signing it.

use super::{Meta, Payload, Transaction};
use crate::{
    ids,
    pact::{Decimal, code},
};

pub fn warnings(tx: &Transaction, network_id: &str) -> Vec<String> {
    let (command, meta) = (&tx.command, &tx.command.meta);
    let checks = [
        (
            !tx.hash_matches(),
            "The hash is not that of `cmd`: signing it would approve some other command.",
        ),
        (
            tx.sigs.len() > command.signers.len(),
            "It has more signatures than signers, which a node refuses.",
        ),
        (
            command.network_id.as_deref() != Some(network_id),
            "It is not for the network that this server is set to.",
        ),
        (
            meta.creation_time > ids::now() + 10,
            "Its creation time is in the future, which a node refuses.",
        ),
        (
            !(1..=Meta::LONGEST_TTL).contains(&meta.ttl),
            "Its ttl is outside 1 to 172800 seconds, which a node refuses.",
        ),
        (
            meta.gas_limit > Meta::MOST_GAS,
            "Its gas limit is over the 150000 that a node takes by default.",
        ),
        (
            meta.gas_price.places() > Meta::MOST_PRICE_PLACES,
            "Its gas price has over 12 decimal places, which a node refuses.",
        ),
        (
            meta.gas_price < Meta::usual_gas_price(),
            "Its gas price is under the 0.00000001 that a node asks by default.",
        ),
        (
            meta.largest_fee() > Decimal::new(1, 0),
            "Its fee can be over 1 KDA, far more than is usual.",
        ),
        (
            command
                .verifiers
                .as_ref()
                .and_then(|list| list.get(0))
                .is_some(),
            "It has verifiers, which grant capabilities too and are not checked here.",
        ),
    ];
    let mut warnings: Vec<String> = checks
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|&(_, text)| text.into())
        .collect();
    for (index, signer) in command.signers.iter().enumerate() {
        if signer.capabilities().is_empty() {
            warnings.push(format!("Signer {index} is unscoped: its signature passes every keyset check that the code reaches."));
        }
        if let Some(addr) = signer.addr.as_ref().filter(|&addr| *addr != signer.pub_key) {
            warnings.push(format!(
                "Signer {index} has the address {addr:?}, which is not its key."
            ));
        }
    }
    if let Payload::Exec(exec) = &command.payload {
        warnings.extend(
            code::check_syntax(&exec.code, "code")
                .err()
                .map(|error| error.message),
        );
    }
    warnings
}
