//! The tools that read Pact source without running it.

mod audit;
mod catalogue;
mod fmt_check;
mod input;
mod interface_diff;
mod module_scan;
mod outline;
mod page;

use mcp_shared::Server;

use crate::{Project, cli};

/// Adds these tools, with their resources, prompts and commands.
pub(crate) fn add_to(server: Server<Project>) -> Server<Project> {
    server
        .tool(outline::tool())
        .tool(module_scan::tool())
        .tool(interface_diff::tool())
        .tool(fmt_check::tool())
        .resource(catalogue::traps())
        .resource(catalogue::rules())
        .resource(catalogue::rule())
        .prompt(audit::prompt())
        .command(cli::scan::run)
        .command(cli::diff::run)
        .command(cli::fmt::run)
}
