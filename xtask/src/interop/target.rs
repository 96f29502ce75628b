//! How a client reaches a server.

use anyhow::Result;
use mcp_shared::testing::{Launch, Listening};
use serde_json::{Value, json};
use tempfile::TempDir;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    Http,
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http => "HTTP",
        }
    }
}

pub struct Target {
    pub transport: Transport,
    /// The server's entry in a client's configuration.
    pub entry: Value,
    /// The home folder of the client, and of a server that it starts.
    pub home: TempDir,
    _server: Option<Listening>,
}

impl Target {
    pub fn new(launch: &Launch, transport: Transport) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let server = (transport == Transport::Http).then(|| Listening::start(launch));
        let entry = if let Some(Listening { address, .. }) = &server {
            let headers = json!({"Authorization": format!("Bearer {}", Listening::TOKEN)});
            json!({"type": "http", "url": format!("http://{address}/mcp"), "headers": headers})
        } else {
            let command = launch.command(home.path());
            let variables: Value = command
                .get_envs()
                .filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?)))
                .collect();
            json!({"command": command.get_program().to_str(), "env": variables})
        };
        Ok(Self {
            transport,
            entry,
            home,
            _server: server,
        })
    }
}
