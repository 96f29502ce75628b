//! A real fuel-core in a process of its own, with the example contract on it.

use std::{fs, net::SocketAddr, path::Path};

use anyhow::{Context, Result};
use mcp_shared::testing::Launch;
use serde_json::{Value, json};

use super::connection::Connection;
use crate::workspace::root;

/// Funded on this node only. forc-mcp cannot make a dry run without funds.
pub const KEY: &str = "0101010101010101010101010101010101010101010101010101010101010101";

pub struct FuelNode {
    /// The server in which the node lives.
    pub host: Connection,
    pub address: SocketAddr,
    pub contract: Value,
    pub abi: String,
}

impl FuelNode {
    /// Also returns `launch` set up for that node, with `folder` as its workspace.
    pub fn start(launch: &Launch, folder: &Path) -> Result<(Self, Launch)> {
        fs::copy(
            root().join("examples/fuel/playground.bin"),
            folder.join("playground.bin"),
        )?;
        let launch = launch
            .clone()
            .env("FORC_CALL_WORKSPACE_ROOT", folder)
            .env("FORC_CALL_SIGNING_KEY", KEY);
        let mut host = Connection::open(
            launch
                .clone()
                .env("FORC_CALL_NODE_URL", "embedded")
                .command(folder),
        )?;
        let url = host.result("get_node_info", &json!({}))?["url"].take();
        let address: SocketAddr = url
            .as_str()
            .and_then(|url| url.split('/').nth(2))
            .context("no URL")?
            .parse()?;
        let contract = host.result(
            "deploy_contract",
            &json!({"bytecode": "playground.bin", "mode": "live"}),
        )?["contract_id"]
            .take();
        let abi = fs::read_to_string(root().join("examples/fuel/playground-abi.json"))?;
        Ok((
            Self {
                host,
                address,
                contract,
                abi,
            },
            launch.env("FORC_CALL_NODE_URL", format!("http://{address}")),
        ))
    }
}
