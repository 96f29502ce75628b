//! Makes what a release holds, in `target/package`.

mod check;
mod crates;
mod npm;

use anyhow::Result;

use self::crates::Crates;
use crate::workspace::{Binaries, Profile, Server};

#[derive(clap::Args)]
pub struct Options {
    /// Only these servers' tarballs and checks
    servers: Vec<Server>,
    /// Pack and install unoptimised binaries, which is quicker
    #[arg(long)]
    debug: bool,
    /// Install each server in every way, and make it work outside the checkout
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let servers = match options.servers.as_slice() {
        [] => &Server::ALL,
        chosen => chosen,
    };
    let profile = Profile::release_if(!options.debug);
    let crates = Crates::package()?;
    for packaged in &crates.0 {
        println!("wrote {}", packaged.archive.display());
    }
    for &server in servers {
        // Built alone, it has only the features that it asks for.
        let binaries = Binaries::build(&[server], profile)?;
        let tarball = npm::pack(server, crates.of(server)?, binaries.path(server))?;
        println!("wrote {}", tarball.display());
        if options.check {
            check::installs(server, &crates, &tarball, profile)?;
        }
    }
    Ok(())
}
