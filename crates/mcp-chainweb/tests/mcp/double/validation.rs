//! The node's checks of a transaction, in its order and its words.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bigdecimal::BigDecimal;
use ed25519_dalek::{Signature, VerifyingKey};
use pact_lang::syntax::{Dialect, Storage, parse};
use serde_json::Value;

use super::{State, contracts::Run, hash, world::decimal};

#[derive(Clone)]
pub struct Tx {
    pub json: Value,
    pub command: Value,
}

impl Tx {
    /// Fails with the body of a 400.
    pub fn read(json: &Value) -> Result<Self, String> {
        let sigs = json["sigs"]
            .as_array()
            .ok_or("Error in $: key \"sigs\" not found")?;
        if let Some(index) = sigs.iter().position(|sig| !sig["sig"].is_string()) {
            return Err(format!(
                "Error in $.sigs[{index}]: parsing UserSig failed, expected Object, but encountered Null"
            ));
        }
        let command: Value = serde_json::from_str(json["cmd"].as_str().unwrap_or_default())
            .map_err(|cause| format!("Validation failed: {cause}"))?;
        let meta = [
            "chainId",
            "sender",
            "gasLimit",
            "gasPrice",
            "ttl",
            "creationTime",
        ]
        .map(|name| format!("/meta/{name}"));
        let required = ["/payload", "/nonce", "/signers"]
            .into_iter()
            .chain(meta.iter().map(String::as_str));
        match required
            .into_iter()
            .find(|path| command.pointer(path).is_none())
        {
            Some(path) => Err(format!("Validation failed: key {path:?} not found")),
            None => Ok(Self {
                json: json.clone(),
                command,
            }),
        }
    }

    pub fn key(&self) -> &str {
        self.json["hash"].as_str().unwrap()
    }

    pub fn meta(&self, name: &str) -> i64 {
        self.command["meta"][name].as_i64().unwrap()
    }

    pub fn price(&self) -> BigDecimal {
        decimal(&self.command["meta"]["gasPrice"])
    }

    pub fn signers(&self) -> &[Value] {
        self.command["signers"].as_array().unwrap()
    }

    pub fn hash_is_right(&self) -> bool {
        hash(self.json["cmd"].as_str().unwrap()) == self.key()
    }

    pub fn syntax_error(&self) -> Option<String> {
        let storage = Storage::default();
        let code = self.command["payload"]["exec"]["code"].as_str()?;
        parse(code, Dialect::Pact, &storage)
            .errors
            .first()
            .map(ToString::to_string)
    }

    pub fn signature_fault(&self) -> Option<String> {
        let (signers, sigs) = (self.signers(), self.json["sigs"].as_array().unwrap());
        if signers.len() != sigs.len() {
            return Some(format!(
                "The number of signers and signatures do not match. Number of signers: {}. Number of signatures: {}.",
                signers.len(),
                sigs.len()
            ));
        }
        let verify = |signer: &Value, sig: &Value| {
            let key =
                VerifyingKey::try_from(&*hex::decode(signer["pubKey"].as_str()?).ok()?).ok()?;
            let sig = Signature::from_slice(&hex::decode(sig["sig"].as_str()?).ok()?).ok()?;
            key.verify_strict(&URL_SAFE_NO_PAD.decode(self.key()).ok()?, &sig)
                .ok()
        };
        let bad = signers
            .iter()
            .zip(sigs)
            .position(|(signer, sig)| verify(signer, sig).is_none())?;
        Some(format!(
            "The signature at position {bad} is invalid: invalid ed25519 signature."
        ))
    }

    pub fn preflight_faults(
        &self,
        state: &State,
        chain: usize,
        parent_time: i64,
    ) -> Vec<&'static str> {
        let checks = [
            (!self.is_for(chain), "Chain id mismatch"),
            (
                self.meta("gasLimit") > 180_000,
                "Transaction Gas limit exceeds block gas limit",
            ),
            (
                self.price().round(12) != self.price(),
                "Gas price decimal precision too high",
            ),
            (
                self.command["networkId"] != state.network,
                "Network id mismatch",
            ),
            (
                self.is_expired(parent_time),
                "Tx time outside of valid range",
            ),
        ];
        checks
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text)
            .collect()
    }

    pub fn send_fault(&self, state: &State, id: usize) -> Option<String> {
        let (chain, clock, price) = (&state.chains[id], state.clock(), self.price());
        let elsewhere = !self.is_for(id) || self.command["networkId"] != state.network;
        let unrounded = format!(
            "insert error: This transaction's gas price: {price} is not correctly rounded. It should be rounded to at most 12 decimal places."
        );
        let too_cheap =
            format!("Transaction gas price ({price}) is below minimum gas price (1.0e-8)");
        let checks = [
            (
                self.meta("gasLimit") > 150_000,
                "Transaction gas limit exceeds block gas limit (150000)",
            ),
            (price.round(12) != price, &unrounded),
            (price < "1e-8".parse::<BigDecimal>().unwrap(), &too_cheap),
            (
                self.meta("creationTime") >= clock + 10 || self.is_early(chain.tip().seconds),
                "Transaction creation time too far in the future",
            ),
            (
                self.is_expired(clock),
                "Transaction time-to-live is expired",
            ),
            (
                chain.find(self.key()).is_some(),
                "Transaction already exists on chain",
            ),
            (
                chain.badlisted.iter().any(|key| key == self.key()),
                "Transaction is badlisted because it previously failed to validate.",
            ),
            (
                elsewhere,
                "Transaction metadata (chain id, chainweb version) conflicts with this endpoint",
            ),
            (!self.hash_is_right(), "Invalid transaction hash"),
        ];
        let gas_fault = || {
            Run::new(state, id, self, &mut chain.tip().world.clone())
                .buy_gas()
                .err()
        };
        (checks
            .into_iter()
            .find(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned()))
        .or_else(|| Some(format!("Pact parse error: {}", self.syntax_error()?)))
        .or_else(|| {
            Some(format!(
                "Invalid transaction sigs: {}",
                self.signature_fault()?
            ))
        })
        .or_else(|| Some(format!("Attempt to buy gas failed with: {}", gas_fault()?)))
    }

    fn is_for(&self, chain: usize) -> bool {
        self.command["meta"]["chainId"].as_str() == Some(&chain.to_string())
    }

    fn is_early(&self, block_time: i64) -> bool {
        self.meta("creationTime") > block_time + 95
    }

    fn is_expired(&self, time: i64) -> bool {
        !(1..=172_800).contains(&self.meta("ttl"))
            || self.meta("creationTime") + self.meta("ttl") <= time
    }
}
