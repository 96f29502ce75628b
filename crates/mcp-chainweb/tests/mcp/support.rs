//! A server on a double, and a wallet.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::{Signer, SigningKey};
use mcp_shared::testing::{Client, Launch};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::double::{Double, hash};

/// The server under a profile, with no node of ours. Only for calls that make no request.
pub fn offline(profile: &str) -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_mcp-chainweb"))
        .env("PACT_COMMUNITY_CHAINWEB_MODE", profile)
        .env("PACT_COMMUNITY_CHAINWEB_PROFILE", profile)
}

/// The server under a profile, with its node at a loopback origin.
pub fn launch(profile: &str, origin: &str) -> Launch {
    offline(profile)
        .env("NODE_ENV", "test")
        .env("PACT_COMMUNITY_TEST_ALLOW_ORIGINS", origin)
        .env("PACT_COMMUNITY_CHAINWEB_BASE_URL", origin)
}

pub fn devnet() -> (Double, Client) {
    let node = Double::start("development");
    let client = launch("devnet", &node.origin).start();
    (node, client)
}

/// The loopback origin of a real devnet, for the tests that need no more than a node's API.
pub fn real_devnet() -> Option<String> {
    std::env::var("CHAINWEB_TEST_DEVNET_URL").ok()
}

fn network_id() -> String {
    let named = real_devnet().and(std::env::var("CHAINWEB_TEST_NETWORK_ID").ok());
    named.unwrap_or("development".into())
}

/// The server on the real devnet if there is one, and otherwise on a double.
pub fn any_devnet() -> Launch {
    let origin = real_devnet().unwrap_or_else(|| Double::start("development").origin);
    launch("devnet", &origin).env("PACT_COMMUNITY_CHAINWEB_NETWORK_ID", network_id())
}

/// Like [`own_tx`], for [`any_devnet`].
pub fn any_devnet_tx(code: &str, change: impl FnOnce(&mut Value)) -> Value {
    own_tx(code, |command| {
        command["networkId"] = network_id().into();
        change(command);
    })
}

pub fn vectors() -> Value {
    serde_json::from_str(include_str!("../fixtures/vectors.json")).unwrap()
}

#[track_caller]
pub fn assert_says(text: &Value, wanted: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(wanted)),
        "{text} lacks {wanted:?}"
    );
}

/// A key that guards nothing of value.
pub struct Key(SigningKey);

impl Key {
    /// The keys of the vectors are `alice`, `bob` and `carol`.
    pub fn named(name: &str) -> Self {
        Self(SigningKey::from_bytes(
            &Sha256::digest(format!("throwaway test key {name}")).into(),
        ))
    }

    /// The published key of every devnet's funded account.
    pub fn sender00() -> Self {
        let secret =
            hex::decode("251a920c403ae8c8f65f59142316af3c82b631fba46ddea92ee8c95035bd2898")
                .unwrap();
        Self(SigningKey::try_from(&*secret).unwrap())
    }

    pub fn public(&self) -> String {
        hex::encode(self.0.verifying_key())
    }

    pub fn secret(&self) -> String {
        hex::encode(self.0.to_bytes())
    }

    pub fn sign(&self, message: &[u8]) -> [u8; 64] {
        self.0.sign(message).to_bytes()
    }

    pub fn account(&self) -> String {
        format!("k:{}", self.public())
    }
}

pub fn keyset(pred: &str, keys: &[&Key]) -> Value {
    let mut keys: Vec<String> = keys.iter().map(|key| key.public()).collect();
    keys.sort();
    json!({"pred": pred, "keys": keys})
}

/// Signs as a careful wallet does: it hashes `cmd` itself.
#[track_caller]
pub fn sign(unsigned: &Value, keys: &[&Key]) -> Value {
    let digest = hash(unsigned["cmd"].as_str().unwrap());
    assert_eq!(
        unsigned["hash"], digest,
        "the hash is not that of the command"
    );
    let bytes = URL_SAFE_NO_PAD.decode(&digest).unwrap();
    let sigs: Value = keys
        .iter()
        .map(|key| json!({"sig": hex::encode(key.sign(&bytes))}))
        .collect();
    json!({"cmd": unsigned["cmd"], "hash": digest, "sigs": sigs})
}

pub fn command_of(tx: &Value) -> Value {
    serde_json::from_str(tx["cmd"].as_str().unwrap()).unwrap()
}

/// A transaction of `sender00` for chain 0 that the server had no part in.
pub fn own_tx(code: &str, change: impl FnOnce(&mut Value)) -> Value {
    let key = Key::sender00();
    let mut command = json!({
        "payload": {"exec": {"code": code, "data": {}}}, "signers": [{"pubKey": key.public()}],
        "meta": {
            "chainId": "0", "sender": "sender00", "gasLimit": 2500, "gasPrice": 1e-8, "ttl": 600,
            "creationTime": jiff::Timestamp::now().as_second() - 30,
        },
        "networkId": "development", "nonce": "test",
    });
    change(&mut command);
    let cmd = command.to_string();
    sign(&json!({"hash": hash(&cmd), "cmd": cmd}), &[&key])
}

/// Signs and sends what `chainweb_build_tx` gave, and returns the request key.
#[track_caller]
pub fn submit(client: &mut Client, built: &Value, keys: &[&Key]) -> Value {
    let arguments =
        json!({"chainId": built["chainId"], "signedTx": sign(&built["unsignedTx"], keys)});
    client.ok("chainweb_send", arguments)["requestKey"].take()
}

/// Waits for a transaction that must succeed, and returns its result.
#[track_caller]
pub fn mined(client: &mut Client, chain: &str, key: &Value) -> Value {
    let mut polled = client.ok(
        "chainweb_poll",
        json!({"chainId": chain, "requestKeys": [key], "intervalMs": 1000}),
    );
    assert_eq!(polled["results"][0]["status"], "success", "{polled:#}");
    polled["results"][0].take()
}
