//! An MCP server that tests and analyses Kadena Pact code.

mod analysis;
mod cli;
mod project;
mod run;
mod test_command;
mod tools;

use mcp_shared::Server;

pub use crate::project::Project;

const INSTRUCTIONS: &str = "Start with pact_outline on `.` to see the project, and pact_module_scan to find its faults. After an edit, run pact_repl_run_many on the tests. pact_eval tries an expression or prices a call. Before an upgrade, run pact_interface_diff. Paths are relative to the workspace, and no tool writes to it.";

/// The server's definition.
pub fn server() -> Server<Project> {
    let version = env!("CARGO_PKG_VERSION");
    let server = Server::new("pact-community-pact", version, "PACT_COMMUNITY")
        .about("Tests and analyses Kadena Pact code")
        .instructions(INSTRUCTIONS)
        .audit_folder(".pact-community")
        .locked_to(include_str!("../tools.lock.json"))
        .workspace_setting(
            "WORKSPACE_ROOT",
            "Your project's folder; no tool reads outside it. Required for MCP.",
        );
    tools::analysis::add_to(tools::run::add_to(server))
}
