//! Installs what `xtask/clients` pins, under `target/interop`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};

use crate::workspace::{output, root};

const LEAST_NODE: u32 = 24;

pub struct Clients {
    scripts: PathBuf,
    python: PathBuf,
}

impl Clients {
    pub fn install() -> Result<Self> {
        let node =
            output(Command::new("node").args(["--print", "parseInt(process.versions.node)"]))?;
        ensure!(
            node.trim().parse::<u32>()? >= LEAST_NODE,
            "the clients need Node {LEAST_NODE} or later, but PATH has Node {}",
            node.trim()
        );

        // Node looks for packages beside a script, so the scripts go where the packages are.
        let scripts = root().join("target/interop/clients");
        fs::create_dir_all(&scripts)?;
        for file in fs::read_dir(root().join("xtask/clients"))? {
            let file = file?;
            if file.file_type()?.is_file() {
                fs::copy(file.path(), scripts.join(file.file_name()))?;
            }
        }
        unless_installed(&scripts.join("package-lock.json"), || {
            let install = ["ci", "--no-audit", "--no-fund", "--ignore-scripts"];
            output(Command::new("npm").args(install).current_dir(&scripts))
        })?;

        let environment = root().join("target/interop/python");
        let python = environment.join("bin/python");
        let pins = scripts.join("requirements.txt");
        unless_installed(&pins, || {
            let create = ["-m", "venv", "--clear"];
            output(Command::new("python3").args(create).arg(&environment))?;
            let install = ["-m", "pip", "install", "--quiet", "--requirement"];
            output(Command::new(&python).args(install).arg(&pins))
        })?;
        Ok(Self { scripts, python })
    }

    pub fn node(&self, script: &str) -> Command {
        self.command(Path::new("node"), script)
    }

    pub fn python(&self, script: &str) -> Command {
        self.command(&self.python, script)
    }

    fn command(&self, interpreter: &Path, script: &str) -> Command {
        let mut command = Command::new(interpreter);
        command.arg(self.scripts.join(script));
        command
    }
}

/// Installs, unless the same pins were installed last time.
fn unless_installed(pins: &Path, install: impl FnOnce() -> Result<String>) -> Result<()> {
    let installed = pins.with_extension("installed");
    if fs::read(&installed).ok() != Some(fs::read(pins)?) {
        install()?;
        fs::copy(pins, installed)?;
    }
    Ok(())
}
