//! Talks MCP to each server and prints a short account of it.

mod chainweb;
mod fuel;
mod pact;
mod pact_run;

use anyhow::Result;

use crate::workspace::{Binaries, Profile, Server};

pub fn run(servers: &[Server]) -> Result<()> {
    let binaries = Binaries::build(servers, Profile::Debug)?;
    for &server in servers {
        println!("\n{}", server.name());
        let launch = binaries.launch(server);
        match server {
            Server::Pact => pact::show(launch.clone()).and_then(|()| pact_run::show(launch))?,
            Server::Chainweb => chainweb::show(launch)?,
            Server::ForcCall => fuel::show(launch)?,
        }
    }
    Ok(())
}

/// Prints one step: the tool that was called, and what came of it.
pub fn step(tool: &str, account: impl std::fmt::Display) {
    println!("  {tool:<29} {account}");
}
