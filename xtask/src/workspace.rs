//! Where things are, and how the servers are built.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use mcp_shared::testing::Launch;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Server {
    #[value(name = "mcp-pact")]
    Pact,
    #[value(name = "mcp-chainweb")]
    Chainweb,
    #[value(name = "mcp-forc-call")]
    ForcCall,
}

impl Server {
    pub const ALL: [Self; 3] = [Self::Pact, Self::Chainweb, Self::ForcCall];

    pub fn one_or_all(chosen: Option<Self>) -> Vec<Self> {
        chosen.map_or(Self::ALL.to_vec(), |server| vec![server])
    }

    /// The name of its crate and binary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pact => "mcp-pact",
            Self::Chainweb => "mcp-chainweb",
            Self::ForcCall => "mcp-forc-call",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    pub fn release_if(release: bool) -> Self {
        if release { Self::Release } else { Self::Debug }
    }
}

/// The built servers.
pub struct Binaries(BTreeMap<Server, PathBuf>);

impl Binaries {
    pub fn build(servers: &[Server], profile: Profile) -> Result<Self> {
        let mut command = cargo();
        command.args(["build", "--message-format=json-render-diagnostics"]);
        let selector = if servers == Server::ALL && profile == Profile::Debug {
            // This gives dependencies the features of `cargo test --workspace`, so Fuel builds once.
            command.arg("--workspace");
            "--bin"
        } else {
            "--package"
        };
        command.args(servers.iter().flat_map(|server| [selector, server.name()]));
        command.args((profile == Profile::Release).then_some("--release"));
        let messages = output(&mut command)?;
        let artifacts: Vec<Value> = messages.lines().flat_map(serde_json::from_str).collect();
        let find = |server: Server| {
            let mut own = artifacts
                .iter()
                .filter(|built| built["target"]["name"] == server.name());
            let path = own.find_map(|built| built["executable"].as_str());
            Ok((server, path.context("cargo built no binary")?.into()))
        };
        servers
            .iter()
            .copied()
            .map(find)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn path(&self, server: Server) -> &Path {
        &self.0[&server]
    }

    pub fn launch(&self, server: Server) -> Launch {
        Launch::new(self.path(server))
    }
}

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap_or(Path::new("."))
}

pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    // `cargo run` describes xtask in these, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command that must succeed, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let ran = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {program}"))?;
    let stdout = String::from_utf8(ran.stdout)?;
    let last_lines = &stdout[stdout.ceil_char_boundary(stdout.len().saturating_sub(2000))..];
    ensure!(
        ran.status.success(),
        "{program} ended with {}\n{last_lines}",
        ran.status
    );
    Ok(stdout)
}
