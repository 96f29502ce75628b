//! Installs a server as a user would, and makes the shared calls of what was installed.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use super::crates::Crates;
use crate::{
    scenario::Scenario,
    workspace::{Profile, Server, cargo, output, root},
};

pub fn installs(server: Server, crates: &Crates, tarball: &Path, profile: Profile) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let installer = Installer {
        server,
        profile,
        scratch: scratch.path(),
    };
    if server != Server::ForcCall {
        needs_no_fuel(server)?;
    }
    installer.try_out("cargo install --git", &installer.by_git()?)?;
    installer.try_out("its packaged crates", &installer.by_crates(crates)?)?;
    installer.try_out("npx", &installer.by_npx(tarball)?)
}

fn needs_no_fuel(server: Server) -> Result<()> {
    let tree = [
        "tree",
        "--prefix=none",
        "--edges=no-dev",
        "--target=all",
        "--package",
    ];
    let tree = output(cargo().args(tree).arg(server.name()))?;
    let found = tree.lines().find(|line| line.starts_with("fuel"));
    ensure!(found.is_none(), "{} depends on {found:?}", server.name());
    println!("  {:<20} nothing of Fuel", "dependencies");
    Ok(())
}

struct Installer<'a> {
    server: Server,
    profile: Profile,
    scratch: &'a Path,
}

impl Installer<'_> {
    /// This takes the last commit, not the working tree.
    fn by_git(&self) -> Result<PathBuf> {
        let commit = output(
            Command::new("git")
                .args(["rev-parse", "HEAD"])
                .current_dir(root()),
        )?;
        let url = format!("file://{}", root().display());
        self.install(
            "git",
            &["--git", &url, "--rev", commit.trim(), self.server.name()],
        )
    }

    fn by_crates(&self, crates: &Crates) -> Result<PathBuf> {
        // No registry has the libraries, so their unpacked archives stand in for it.
        let mut config = String::from("[patch.crates-io]\n");
        for package in &crates.0 {
            output(
                Command::new("tar")
                    .arg("-xzf")
                    .arg(&package.archive)
                    .current_dir(self.scratch),
            )?;
            config += &format!("{}.path = {:?}\n", package.name, package.stem());
        }
        // As in the workspace, so that what it has built is used again.
        config += "[profile.dev]\ndebug = 'line-tables-only'\npackage.'*'.debug = false\n";
        fs::create_dir(self.scratch.join(".cargo"))?;
        fs::write(self.scratch.join(".cargo/config.toml"), config)?;

        let source = crates.of(self.server)?.stem();
        // This writes the patches into the crate's Cargo.lock, and keeps every other version.
        let mut resolve = cargo();
        resolve.args(["metadata", "--quiet", "--format-version=1"]);
        output(resolve.current_dir(self.scratch.join(&source)))?;
        self.install("crates", &["--path", &source])
    }

    /// Returns a script that runs the command of a client's configuration.
    fn by_npx(&self, tarball: &Path) -> Result<PathBuf> {
        fs::copy(tarball, self.scratch.join("server.tgz"))?;
        let script = self.scratch.join("start");
        fs::write(
            &script,
            "#!/bin/sh\nexec npx --offline -y \"file:$PWD/server.tgz\"\n",
        )?;
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
        Ok(script)
    }

    fn install(&self, folder: &str, source: &[&str]) -> Result<PathBuf> {
        let prefix = self.scratch.join(folder);
        let mut command = cargo();
        command
            .args(["install", "--quiet", "--locked"])
            .args(source);
        command.args((self.profile == Profile::Debug).then_some("--debug"));
        command.arg("--root").arg(&prefix);
        command.arg("--target-dir").arg(root().join("target"));
        output(command.current_dir(self.scratch))?;
        Ok(prefix.join("bin").join(self.server.name()))
    }

    fn try_out(&self, way: &str, program: &Path) -> Result<()> {
        let scenario = Scenario::new(self.server, program)?;
        let mut client = scenario.launch.clone().current_dir(self.scratch).start();
        scenario.covers(&client.tools().into())?;
        let played = scenario.play(|call| Ok(client.result("tools/call", call)));
        played.with_context(|| format!("installed by {way}"))?;
        ensure!(client.close().status == Some(0), "{}", client.stderr());
        println!("  {way:<20} {}", scenario.summary());
        Ok(())
    }
}
