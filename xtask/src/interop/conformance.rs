//! Runs the official conformance suite.

use anyhow::Result;

use super::{Clients, Target};
use crate::workspace::output;

/// The rest call the suite's own fixture tools, prompts and resources by name, or need what these
/// servers do not offer: sessions, logging, completion and subscriptions.
const SCENARIOS: [&str; 6] = [
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "resources-list",
    "dns-rebinding-protection",
];

pub fn check(clients: &Clients, target: &Target) -> Result<String> {
    let mut suite = clients.node("conformance.ts");
    output(suite.arg(target.entry.to_string()).args(SCENARIOS))?;
    Ok(SCENARIOS.join(", "))
}
