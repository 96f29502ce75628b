//! Checks the servers against other people's programs. It needs the package registries.

mod fuel;

use anyhow::Result;

use crate::workspace::{Binaries, Profile, Server};

pub fn run(servers: &[Server]) -> Result<()> {
    let binaries = Binaries::build(servers, Profile::Debug)?;
    if servers.contains(&Server::ForcCall) {
        fuel::check(binaries.launch(Server::ForcCall))?;
    }
    Ok(())
}
