//! Packages every crate of the workspace that is meant for a registry.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::workspace::{Server, cargo, output};

pub struct Crates(pub Vec<Crate>);

#[derive(Deserialize)]
pub struct Crate {
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub license: String,
    publish: Option<Vec<String>>,
    #[serde(skip)]
    pub archive: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
    target_directory: PathBuf,
}

impl Crates {
    pub fn package() -> Result<Self> {
        let metadata = output(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
        let Metadata {
            mut packages,
            target_directory,
        } = serde_json::from_str(&metadata)?;
        packages.retain(|package| package.publish.is_none());

        // Cargo's own verification only builds each crate; `--check` also runs the servers.
        let mut command = cargo();
        command.args([
            "package",
            "--quiet",
            "--locked",
            "--allow-dirty",
            "--no-verify",
        ]);
        for package in &mut packages {
            command.args(["--package", &package.name]);
            package.archive = target_directory.join(format!("package/{}.crate", package.stem()));
        }
        output(&mut command)?;
        Ok(Self(packages))
    }

    pub fn of(&self, server: Server) -> Result<&Crate> {
        let found = self.0.iter().find(|package| package.name == server.name());
        found.context("the server has no crate")
    }
}

impl Crate {
    /// The name of the folder in its archive.
    pub fn stem(&self) -> String {
        format!("{}-{}", self.name, self.version)
    }
}
