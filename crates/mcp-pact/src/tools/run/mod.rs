//! The tools that run the real `pact` program.

mod coverage;
mod eval;
mod gas_estimate;
mod repl_run;
mod repl_run_many;

use std::sync::Arc;

use mcp_shared::Server;
use serde_json::Value;

use crate::{Project, run::SETTINGS, test_command};

/// Adds these tools, with their settings, checks and command.
pub(crate) fn add_to(server: Server<Project>) -> Server<Project> {
    SETTINGS
        .into_iter()
        .fold(server, |server, (name, description)| {
            server.setting(name, description)
        })
        .copy_to_config("PACT_BIN", None)
        .tool(repl_run::tool())
        .tool(repl_run_many::tool())
        .tool(gas_estimate::tool())
        .tool(eval::tool())
        .tool(coverage::tool())
        .doctor(|project: Arc<Project>| async move { project.runner.checks().await })
        .command(test_command::run)
}

fn is_unsuccessful(result: &Value) -> bool {
    result["success"] == false
}
