//! Tasks of this workspace.
#![allow(
    clippy::disallowed_methods,
    clippy::indexing_slicing,
    clippy::print_stdout
)]

mod bench;
mod demo;
mod docs;
mod fixtures;
mod interop;
mod lock;
mod package;
mod registry;
mod scenario;
mod stress;
mod workspace;

use clap::Parser;

use crate::workspace::Server;

/// Tasks of this workspace
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure the release binaries beside the servers that they replace
    Bench {
        #[command(flatten)]
        options: bench::Options,
    },
    /// Build the servers, talk MCP to each, and print what they answered
    Demo {
        /// Only this server
        server: Option<Server>,
    },
    /// Check the servers against other people's clients and contracts
    Interop {
        /// Only this server
        server: Option<Server>,
    },
    /// Write the generated pages of docs/, from the locks and the rules
    Docs,
    /// Write tools-locks/ from the servers' definitions
    Lock {
        /// Only this server
        server: Option<Server>,
    },
    /// Make the crates, and an npm tarball of each server, in target/package
    Package {
        #[command(flatten)]
        options: package::Options,
    },
    /// Make many calls at once, and check that nothing leaks (Linux only)
    Stress {
        #[command(flatten)]
        options: stress::Options,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { options } => bench::run(&options),
        Task::Demo { server } => demo::run(&Server::one_or_all(server)),
        Task::Docs => docs::write(),
        Task::Interop { server } => interop::run(&Server::one_or_all(server)),
        Task::Lock { server } => lock::write(&Server::one_or_all(server)),
        Task::Package { options } => package::run(&options),
        Task::Stress { options } => stress::run(&options),
    }
}
