//! Drives the Inspector's command line, which connects anew for each request.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Clients, Target, Transport};
use crate::scenario::Scenario;

/// The one warning that is let pass. Values of Pact and Sway can be any JSON, and model APIs refuse
/// the union that would say so.
const ANY_JSON: &str = "Issue: Schema carries no validation keyword";

pub fn check(clients: &Clients, target: &Target, scenario: &Scenario) -> Result<String> {
    let config = target.home.path().join("servers.json");
    fs::write(
        &config,
        json!({"mcpServers": {"it": target.entry}}).to_string(),
    )?;
    let inspect = |arguments: &[&str]| -> Result<(Value, String)> {
        let ran = clients
            .node("node_modules/.bin/mcp-inspector")
            .args(["--cli", "--format", "json", "--server", "it", "--config"])
            .arg(&config)
            .args(arguments)
            .env("HOME", target.home.path())
            // Or it would open the user's keychain.
            .env("MCP_INSPECTOR_SECRET_STORE", "memory")
            .output()?;
        let remarks = String::from_utf8(ran.stderr)?;
        // A result with `isError` sets the exit status, and is printed all the same.
        let mut printed: Value = serde_json::from_slice(&ran.stdout).context(remarks.clone())?;
        Ok((printed["result"].take(), remarks))
    };

    let (listed, remarks) = inspect(&["--method", "tools/list", "--strict"])?;
    let warnings = remarks.matches(ANY_JSON).count();
    ensure!(
        remarks.matches("Issue:").count() == warnings,
        "--strict says:\n{remarks}"
    );
    scenario.covers(&listed["tools"])?;

    let mut scenario = scenario.clone();
    if target.transport == Transport::Stdio {
        scenario.calls.retain(|call| call.stands_alone());
    }
    scenario.play(|call| {
        let tool = call["name"].as_str().unwrap_or_default();
        let arguments = call["arguments"].to_string();
        let request = [
            "--method",
            "tools/call",
            "--tool-name",
            tool,
            "--tool-args-json",
            &arguments,
        ];
        Ok(inspect(&request)?.0)
    })?;
    Ok(format!(
        "{}; --strict passes, with {warnings} any-JSON warnings",
        scenario.summary()
    ))
}
