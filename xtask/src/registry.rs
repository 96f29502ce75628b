//! Other people's crates, for checks that need their files.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use crate::workspace::{cargo, output};

/// The folder in which cargo has unpacked this crate.
pub fn unpack(name: &str, version: &str) -> Result<PathBuf> {
    // Outside this workspace, `cargo info` unpacks the one crate and none of its dependencies.
    let outside = tempfile::tempdir()?;
    output(
        cargo()
            .current_dir(&outside)
            .args(["info", "--quiet", &format!("{name}@{version}")]),
    )?;
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let registries = fs::read_dir(
        home.context("cargo has no home folder")?
            .join("registry/src"),
    )?;
    let mut folders = registries
        .flatten()
        .map(|registry| registry.path().join(format!("{name}-{version}")));
    folders
        .find(|folder| folder.is_dir())
        .context("cargo did not unpack the crate")
}
