//! The Chainweb part of the demo.

use anyhow::{Result, ensure};
use mcp_shared::testing::Launch;
use serde_json::{Value, json};

use super::step;

const PREFIX: &str = "PACT_COMMUNITY_CHAINWEB_";
const MODE: &str = "PACT_COMMUNITY_CHAINWEB_MODE";
/// The key of `sender00`, the funded account of every devnet.
const KEY: &str = "368820f80c324bbc7c2b0610688a7da43e39f91d118732671cd9c7500ff43cca";

pub fn show(launch: Launch) -> Result<()> {
    let mut offline = launch.clone().env(MODE, "devnet").start();
    let derived = offline.ok(
        "chainweb_principal_namespace",
        json!({"keyset": {"keys": [KEY]}}),
    );
    step(
        "chainweb_principal_namespace",
        format!("key {KEY:.8}... owns {}", text(&derived["namespace"])),
    );

    if std::env::var_os(MODE).is_none() {
        step(
            "left out",
            format!("asking a node, since none is configured (set {MODE})"),
        );
        return Ok(());
    }
    let settings = std::env::vars_os().filter(|(name, _)| {
        let name = name.to_string_lossy();
        name.starts_with(PREFIX) || name.to_uppercase().ends_with("_PROXY")
    });
    ask_node(&settings.fold(launch, |launch, (name, value)| launch.env(name, value)))
}

fn ask_node(launch: &Launch) -> Result<()> {
    let started = launch.run(&[]);
    ensure!(started.status == Some(0), "{}", started.stderr.trim());
    let mut client = launch.start();
    let info = client.call("chainweb_info", json!({}));
    if info.failed {
        step(
            "left out",
            format!("asking the node: {}", text(&info.json["message"])),
        );
        return Ok(());
    }
    let chains = info.json["chainIds"].as_array().map_or(0, Vec::len);
    step(
        "chainweb_info",
        format!("{} with {chains} chains", text(&info.json["networkId"])),
    );
    let sum = client.call("chainweb_local", json!({"chainId": "0", "code": "(+ 1 2)"}));
    ensure!(!sum.is_error, "chainweb_local failed: {}", sum.json);
    step(
        "chainweb_local",
        format!("(+ 1 2) is {} on chain 0", sum.json["result"]),
    );
    Ok(())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
