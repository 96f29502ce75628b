//! Gives a Chainweb node's answers at any size, and checks nothing. The strict double is in the
//! tests of mcp-chainweb.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use mcp_shared::testing::Launch;
use serde_json::{Map, Value, json};

use super::{inputs, loopback};

pub const HASH: &str = "DldRwCblQ7Loqy6wYJnaodHl30d3j3eH-qtFzfEv46g";
pub const KEY: &str = "f8e7f71f37160f7946ffbb605a00f4dacbc594b83d20a04bd2f31d5dbcf54075";

/// Starts one whose answers grow with `scale` and take `delay`, and points `launch` at it.
pub fn attach(launch: &Launch, scale: usize, delay: Duration) -> Result<Launch> {
    let node = Node::new(scale);
    let address = loopback::serve(move |path, body| {
        std::thread::sleep(delay);
        Ok(node
            .answer(path, &serde_json::from_slice(body).unwrap_or_default())
            .into_bytes())
    })?;
    let origin = format!("http://{address}");
    Ok(launch
        .clone()
        .env("NODE_ENV", "test")
        .env("PACT_COMMUNITY_CHAINWEB_MODE", "devnet")
        .env("PACT_COMMUNITY_TEST_ALLOW_ORIGINS", &origin)
        .env("PACT_COMMUNITY_CHAINWEB_BASE_URL", &origin))
}

/// The large answers are written beforehand, so that their making is not measured.
struct Node {
    /// By a word of the code that asks for it.
    local: Vec<(&'static str, String)>,
    mined: String,
    payload: String,
    proof: String,
}

impl Node {
    fn new(scale: usize) -> Self {
        let account = |number: usize| json!({"account": format!("account-{number}"), "balance": {"decimal": "123456789.123456789012"}, "guard": {"pred": "keys-all", "keys": [KEY]}});
        let keys: Vec<_> = (0..1000 * scale)
            .map(|number| format!("account-{number}"))
            .collect();
        let module = json!({"name": "points", "hash": HASH, "tx_hash": HASH, "interfaces": [], "code": inputs::module("points", 25_000 * scale)});
        let local = [
            ("details", account(0)),
            ("describe-module", module),
            ("(keys", json!({"total": {"int": keys.len()}, "page": keys})),
            ("(select", (0..1000 * scale).map(account).collect()),
            (
                "(read ",
                json!({"entries": (0..100 * scale).map(account).collect::<Value>()}),
            ),
            ("", json!("Write succeeded")),
        ];
        let encoded = |json: Value| URL_SAFE_NO_PAD.encode(json.to_string());
        let command = json!({"hash": HASH, "sigs": [], "cmd": inputs::command("(+ 1 2)")});
        let transaction = json!([encoded(command), encoded(outcome(json!(3), 2))]);
        Self {
            local: local.map(|(word, value)| (word, outcome(value, 0).to_string())).into(),
            mined: outcome(json!("Write succeeded"), 10 * scale).to_string(),
            payload: json!({"transactions": vec![transaction; 20 * scale], "coinbase": encoded(outcome(json!(1), 1))}).to_string(),
            proof: json!("A".repeat(4000 * scale)).to_string(),
        }
    }

    fn answer(&self, path: &str, body: &Value) -> String {
        let (chains, text) = ((0..20).map(|chain| chain.to_string()), |value: &Value| {
            value.as_str().unwrap_or_default().to_owned()
        });
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        match path.rsplit('/').next().unwrap_or_default() {
            "info" => json!({"nodeVersion": "development", "nodePackageVersion": "3.2", "nodeApiVersion": "0.0", "nodeChains": chains.collect::<Value>()}).to_string(),
            "cut" => json!({"hashes": chains.map(|chain| (chain, json!({"height": 100, "hash": HASH}))).collect::<Map<_, _>>()}).to_string(),
            "local" => {
                let command = text(&body["cmd"]);
                let result = self.local.iter().find(|(word, _)| command.len() < 2000 && command.contains(word) || word.is_empty());
                let result = result.map_or("", |(_, result)| result);
                if query.contains("preflight=true") { format!(r#"{{"preflightResult":{result},"preflightWarnings":[]}}"#) } else { result.into() }
            }
            "send" => json!({"requestKeys": [body["cmds"][0]["hash"]]}).to_string(),
            "poll" => format!("{{{}:{}}}", body["requestKeys"][0], self.mined),
            "spv" => self.proof.clone(),
            "outputs" => self.payload.clone(),
            _ => json!({"height": 100, "hash": HASH, "parent": HASH, "payloadHash": HASH, "creationTime": now() * 1_000_000}).to_string(),
        }
    }
}

fn outcome(value: Value, events: usize) -> Value {
    let event = json!({"name": "TRANSFER", "module": {"namespace": null, "name": "coin"}, "moduleHash": HASH, "params": ["alice", "bob", 1.5]});
    json!({
        "gas": 700, "result": {"status": "success", "data": value}, "reqKey": HASH, "logs": HASH, "events": vec![event; events],
        "metaData": {"blockHeight": 90, "blockHash": HASH}, "continuation": null, "txId": 1,
    })
}

pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs()
}
