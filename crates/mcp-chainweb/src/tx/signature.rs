//! Checks signatures as Pact does.

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD_INDIFFERENT},
};
use coset::{Algorithm, CborSerializable, CoseKey, Label, iana};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Signer;
use crate::ids::Hash;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Valid,
    Invalid,
    Missing,
    /// Only a node can check it.
    UnknownScheme,
}

pub fn verify(signer: &Signer, sig: Option<&str>, hash: Hash) -> Verdict {
    let Some(sig) = sig else {
        return Verdict::Missing;
    };
    let check = match signer.scheme() {
        "ED25519" => plain,
        "WebAuthn" => webauthn,
        _ => return Verdict::UnknownScheme,
    };
    check(&signer.pub_key, sig, hash).map_or(Verdict::Invalid, |()| Verdict::Valid)
}

fn plain(key: &str, sig: &str, hash: Hash) -> Option<()> {
    ed25519(&hex::decode(key).ok()?, &hash.0, &hex::decode(sig).ok()?)
}

fn webauthn(key: &str, sig: &str, hash: Hash) -> Option<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Assertion {
        authenticator_data: String,
        #[serde(rename = "clientDataJSON")]
        client_data: String,
        signature: String,
    }
    let assertion: Assertion = serde_json::from_str(sig).ok()?;
    let client_data = URL_SAFE_NO_PAD_INDIFFERENT
        .decode(assertion.client_data)
        .ok()?;
    let client: Value = serde_json::from_slice(&client_data).ok()?;
    if *client.get("challenge")? != hash.to_string() {
        return None;
    }
    let mut message = STANDARD.decode(assertion.authenticator_data).ok()?;
    message.extend(Sha256::digest(client_data));
    let signature = STANDARD.decode(assertion.signature).ok()?;

    // Older wallets leave the prefix out.
    let key = hex::decode(key.strip_prefix("WEBAUTHN-").unwrap_or(key)).ok()?;
    let key = CoseKey::from_slice(&key).ok()?;
    let coordinate = |name: iana::Ec2KeyParameter| {
        let (_, value) = key
            .params
            .iter()
            .find(|(label, _)| *label == Label::Int(name as i64))?;
        value.as_bytes().map(Vec::as_slice)
    };
    let x = coordinate(iana::Ec2KeyParameter::X)?;
    match key.alg.as_ref()? {
        Algorithm::Assigned(iana::Algorithm::EdDSA) => ed25519(x, &message, &signature),
        Algorithm::Assigned(iana::Algorithm::ES256) => {
            let uncompressed = [&[4], x, coordinate(iana::Ec2KeyParameter::Y)?].concat();
            es256(&uncompressed, &message, &signature)
        }
        _ => None,
    }
}

fn ed25519(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    use ed25519_dalek::{Signature, Verifier, VerifyingKey};
    let signature = Signature::from_slice(signature).ok()?;
    VerifyingKey::try_from(key)
        .ok()?
        .verify(message, &signature)
        .ok()
}

fn es256(point: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    use p256::ecdsa::{Signature, VerifyingKey, signature::Verifier};
    let signature = Signature::from_der(signature).ok()?;
    VerifyingKey::from_sec1_bytes(point)
        .ok()?
        .verify(message, &signature)
        .ok()
}
