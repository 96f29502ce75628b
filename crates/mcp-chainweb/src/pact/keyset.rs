//! Keysets, and the account and namespace names that they own.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ids::Hash;

/// A key in a form that a node accepts in a keyset.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(description = "A public key: 64 hex digits, or WEBAUTHN-<hex>.")]
pub struct PublicKey(pub String);

impl TryFrom<String> for PublicKey {
    type Error = &'static str;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        let is_webauthn = |hex: &str| (64..=1024).contains(&hex.len()) && is_lower_hex(hex);
        if is_ed25519(&key) || key.strip_prefix("WEBAUTHN-").is_some_and(is_webauthn) {
            Ok(Self(key))
        } else {
            Err("a public key is 64 lower-case hex digits with no `k:`, or WEBAUTHN- and hex")
        }
    }
}

fn is_ed25519(key: &str) -> bool {
    key.len() == 64 && is_lower_hex(key)
}

fn is_lower_hex(text: &str) -> bool {
    text.bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The fields are in the order that Pact hashes them in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyset {
    pub pred: String,
    pub keys: BTreeSet<String>,
}

impl Keyset {
    /// `None` for any other kind of guard.
    pub fn from_guard(guard: &Value) -> Option<Self> {
        Self::deserialize(guard).ok()
    }

    /// The one keyset that a `k:` account can have.
    pub fn of_account(account: &str) -> Option<Self> {
        let key = account.strip_prefix("k:").filter(|key| is_ed25519(key))?;
        Some(Self {
            pred: "keys-all".into(),
            keys: [key.to_owned()].into(),
        })
    }

    /// How many of the keys must sign; `None` when a module's function decides.
    pub fn threshold(&self) -> Option<usize> {
        match self.pred.as_str() {
            "keys-all" => Some(self.keys.len()),
            "keys-any" => Some(1),
            "keys-2" => Some(2),
            _ => None,
        }
    }

    /// Pact's `create-principal`.
    pub fn principal(&self) -> String {
        let joined: String = self.keys.iter().map(String::as_str).collect();
        if self.keys.len() == 1 && self.pred == "keys-all" && is_ed25519(&joined) {
            format!("k:{joined}")
        } else {
            format!("w:{}:{}", Hash::of(&joined), self.pred)
        }
    }

    /// `ns.create-principal-namespace`, which writes the hash as a number and so drops its leading
    /// zeros.
    pub fn namespace(&self) -> String {
        let digits = hex::encode(Hash::of(&json!(self).to_string()).0);
        format!("n_{:.40}", digits.trim_start_matches('0'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn principals_and_namespaces_match_the_vectors() {
        let vectors: Value =
            serde_json::from_str(include_str!("../../tests/fixtures/vectors.json")).unwrap();
        for vector in vectors["principals"].as_array().unwrap() {
            let keyset = Keyset::from_guard(vector).unwrap();
            assert_eq!(keyset.principal(), vector["principal"]);
            assert_eq!(keyset.namespace(), vector["namespace"]);
        }
    }
}
