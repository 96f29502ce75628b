//! Talks MCP to each server and prints a short account of it.

mod fuel;

use anyhow::Result;

use crate::workspace::{Binaries, Profile, Server};

pub fn run(servers: &[Server]) -> Result<()> {
    let binaries = Binaries::build(servers, Profile::Debug)?;
    for &server in servers {
        println!("\n{}", server.name());
        if server == Server::ForcCall {
            fuel::show(binaries.launch(server))?;
        }
    }
    Ok(())
}

/// Prints one step: the tool that was called, and what came of it.
pub fn step(tool: &str, account: impl std::fmt::Display) {
    println!("  {tool:<29} {account}");
}
