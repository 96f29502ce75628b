//! A private key, which cannot be printed and signs only a funded draft of our own.

use fuel_vm::fuel_crypto::{Message, SecretKey, Signature};
use fuel_vm::fuel_tx::{Address, Bytes32, Input, TxId, Witness};
use mcp_shared::Secret;

use crate::ids;

/// An account that this server can spend from.
#[derive(Clone)]
pub struct Signer {
    key: SecretKey,
    address: Address,
}

impl Signer {
    /// Reads 64 hex digits. The error says what is wrong without showing any of them.
    pub fn parse(text: &Secret) -> Result<Self, String> {
        let bytes: Bytes32 = ids::parse_id(text.expose()).map_err(|cause| cause.to_string())?;
        SecretKey::try_from(bytes)
            .map(Self::new)
            .map_err(|_| "it is outside the range of secp256k1 keys".into())
    }

    /// A new account that nobody else knows.
    #[cfg(feature = "embedded-node")]
    pub fn random() -> Self {
        Self::new(SecretKey::random(&mut rand::thread_rng()))
    }

    fn new(key: SecretKey) -> Self {
        Self {
            key,
            address: Input::owner(&key.public_key()),
        }
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// Whether `text` holds this key in hex.
    pub fn is_shown_in(&self, text: &str) -> bool {
        text.to_ascii_lowercase().contains(&hex::encode(*self.key))
    }

    pub(super) fn sign(&self, id: TxId) -> Witness {
        Signature::sign(&self.key, &Message::from_bytes(*id))
            .to_vec()
            .into()
    }
}
