//! The tools that read Pact source without running it.

use mcp_shared::Server;

use crate::Project;

/// Adds these tools, with their resources, prompts and commands.
pub(crate) fn add_to(server: Server<Project>) -> Server<Project> {
    server
}
