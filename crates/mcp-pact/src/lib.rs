//! An MCP server that tests and analyses Kadena Pact code.

mod analysis;
mod cli;
mod project;
mod tools;

use mcp_shared::Server;

pub use crate::project::Project;

/// The server's definition.
pub fn server() -> Server<Project> {
    let version = env!("CARGO_PKG_VERSION");
    let server = Server::new("pact-community-pact", version, "PACT_COMMUNITY")
        .about("Tests and analyses Kadena Pact code")
        .audit_folder(".pact-community")
        .locked_to(include_str!("../tools.lock.json"))
        .workspace_setting(
            "WORKSPACE_ROOT",
            "Your project's folder; no tool reads outside it. Required for MCP.",
        );
    tools::analysis::add_to(server)
}
