//! Installs and starts the servers that we replace.

use std::{
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{
    registry,
    workspace::{Server, cargo, output, root},
};

const NPM_VERSION: &str = "0.3.0";
const FORC_MCP_VERSION: &str = "0.70.3";
/// The npm servers refuse to run as root.
const NOBODY: u32 = 65534;

pub struct Peer {
    program: PathBuf,
    script: Option<PathBuf>,
}

impl Peer {
    pub fn install(server: Server) -> Result<Self> {
        let folder = root().join("target/bench");
        if server == Server::ForcCall {
            return Ok(Self {
                program: forc_mcp(&folder.join("forc"))?,
                script: None,
            });
        }
        let (prefix, package) = (
            folder.join("npm"),
            format!("@pact-community/{}", server.name()),
        );
        let script = prefix
            .join("node_modules")
            .join(&package)
            .join("dist/bin.js");
        if !script.exists() {
            let mut npm = Command::new("npm");
            output(
                npm.args(["install", "--ignore-scripts", "--prefix"])
                    .arg(prefix)
                    .arg(format!("{package}@{NPM_VERSION}")),
            )?;
        }
        let node = output(Command::new("node").args(["--print", "process.execPath"]))?;
        Ok(Self {
            program: node.trim().into(),
            script: Some(script),
        })
    }

    /// Starts the peer with the very variables of `ours`.
    pub fn command(&self, ours: &Command) -> Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(&self.script).env_clear().envs(
            ours.get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let home = ours
            .get_envs()
            .find(|(name, _)| *name == "HOME")
            .and_then(|(_, home)| home)
            .context("no home")?;
        let own_home = Path::new(home).join("peer");
        fs::create_dir_all(&own_home)?;
        if self.script.is_some() && fs::metadata(home)?.uid() == 0 {
            std::os::unix::fs::chown(&own_home, Some(NOBODY), Some(NOBODY))?;
            command.uid(NOBODY).gid(NOBODY);
        }
        command.env("HOME", own_home);
        Ok(command)
    }
}

/// The crate includes three documents from outside itself, so it is built where empty ones lie.
fn forc_mcp(folder: &Path) -> Result<PathBuf> {
    let source = folder.join("plugins/forc-mcp");
    let binary = source.join("target/release/forc-mcp");
    if binary.exists() {
        return Ok(binary);
    }
    let documents = folder.join("docs/book/src/forc/plugins/forc_mcp/forc_call_tool");
    fs::create_dir_all(&documents)?;
    for name in [
        "type_encoding_reference.md",
        "common_commands.md",
        "contract_samples.md",
    ] {
        fs::write(documents.join(name), "")?;
    }
    if !source.exists() {
        fs::create_dir_all(folder.join("plugins"))?;
        output(
            Command::new("cp")
                .arg("-R")
                .arg(registry::unpack("forc-mcp", FORC_MCP_VERSION)?)
                .arg(&source),
        )?;
        let manifest = source.join("Cargo.toml");
        fs::write(
            &manifest,
            fs::read_to_string(&manifest)? + "\n[workspace]\n",
        )?;
    }
    output(cargo().current_dir(&source).args([
        "build",
        "--release",
        "--locked",
        "--target-dir",
        "target",
    ]))?;
    Ok(binary)
}
