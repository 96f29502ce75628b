//! Packs a server's binary for `npx`. npm links the command to the binary itself, so no Node
//! process stands between a client and the server.

use std::{
    env::consts::{ARCH, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::crates::Crate;
use crate::workspace::{Server, output, root};

/// Returns the tarball, which lies beside the crate's archive.
pub fn pack(server: Server, package: &Crate, binary: &Path) -> Result<PathBuf> {
    let (os, cpu) = platform()?;
    let name = server.name();
    let commands = [Some(name), original_command(server)].into_iter().flatten();
    // Unlike the crate, the binary holds code of the Fuel crates.
    let linked = if server == Server::ForcCall {
        " AND BUSL-1.1"
    } else {
        ""
    };
    let manifest = json!({
        "name": name,
        "version": package.version,
        "description": package.description,
        "license": format!("{}{linked}", package.license),
        "bin": commands.map(|command| (command, name)).collect::<Value>(),
        "os": [os],
        "cpu": [cpu],
    });
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("package.json"), format!("{manifest:#}\n"))?;
    fs::copy(binary, folder.join(name))?;
    fs::copy(root().join("LICENSE"), folder.join("LICENSE"))?;
    let packed = output(
        Command::new("npm")
            .args(["pack", "--loglevel=error"])
            .current_dir(folder),
    )?;

    let tarball = package
        .archive
        .with_file_name(format!("{}-{os}-{cpu}.tgz", package.stem()));
    fs::copy(folder.join(packed.trim()), &tarball)?;
    Ok(tarball)
}

/// The command of the npm server that this one replaces.
fn original_command(server: Server) -> Option<&'static str> {
    match server {
        Server::Pact => Some("pact-community-pact"),
        Server::Chainweb => Some("pact-community-chainweb"),
        Server::ForcCall => None,
    }
}

/// This machine, in npm's words.
fn platform() -> Result<(&'static str, &'static str)> {
    let os = if OS == "macos" { "darwin" } else { OS };
    match ARCH {
        "x86_64" => Ok((os, "x64")),
        "aarch64" => Ok((os, "arm64")),
        _ => bail!("npm tarballs are made on x86_64 and aarch64, not on {ARCH}"),
    }
}
