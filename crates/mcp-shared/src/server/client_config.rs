//! The `config` command: a server's entry in each client's own format.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Server;
use crate::{ConfigError, Environment};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Client {
    /// For .mcp.json in the project
    ClaudeCode,
    /// For claude_desktop_config.json
    ClaudeDesktop,
    /// For .cursor/mcp.json
    Cursor,
    /// For .vscode/mcp.json
    #[value(alias = "vs-code")]
    Vscode,
    /// For ~/.codex/config.toml
    Codex,
}

/// The name that the program was started by.
pub(super) fn binary_name() -> String {
    let started_as = std::env::args_os().next().unwrap_or_default();
    Path::new(&started_as)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Holds only the settings that the server named for it, since any other may be a secret.
pub(super) fn entry<S>(
    server: &Server<S>,
    environment: &Environment,
    client: Client,
) -> Result<String, ConfigError> {
    let lost = |cause| {
        ConfigError::invalid(format!(
            "cannot find this program or the current folder: {cause}"
        ))
    };
    let command = json!(std::env::current_exe().map_err(lost)?.to_string_lossy());
    let mut variables = Map::new();
    if let Some(setting) = server.workspace_setting {
        let root = std::path::absolute(environment.get(setting).unwrap_or(".")).map_err(lost)?;
        variables.insert(environment.name(setting), root.to_string_lossy().into());
    }
    for &(setting, otherwise) in &server.copied_settings {
        variables.extend(
            environment
                .get(setting)
                .or(otherwise)
                .map(|value| (environment.name(setting), value.into())),
        );
    }
    let binary = binary_name();
    let name = binary.strip_prefix("mcp-").unwrap_or(&binary);
    let entry = json!({"type": "stdio", "command": command, "args": [], "env": variables});
    Ok(match client {
        Client::ClaudeCode | Client::ClaudeDesktop | Client::Cursor => {
            format!("{:#}", json!({"mcpServers": {name: entry}}))
        }
        Client::Vscode => format!("{:#}", json!({"servers": {name: entry}})),
        Client::Codex => {
            // A JSON string is also a TOML string.
            let variables: Vec<_> = variables
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            format!(
                "[mcp_servers.{}]\ncommand = {command}\nenv = {{ {} }}",
                Value::from(name),
                variables.join(", ")
            )
        }
    })
}
