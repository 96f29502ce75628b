//! Measures the release binaries beside the servers that they replace.

use anyhow::Result;

use crate::workspace::{Binaries, Profile, Server};

#[derive(clap::Args)]
pub struct Options {
    /// Only this server
    server: Option<Server>,
}

pub fn run(options: &Options) -> Result<()> {
    Binaries::build(&Server::one_or_all(options.server), Profile::Release).map(drop)
}
