//! Has npm's `@kadena/client` sign commands that mcp-chainweb builds.

use std::{fs, process::Command};

use anyhow::{Result, ensure};
use mcp_shared::testing::Launch;

use crate::workspace::{cargo, output, root};

const PACKAGE: &str = "@kadena/client@1.18.3";

/// The node that must accept them lives in the crate's tests, which start the server themselves.
pub fn check(_: Launch) -> Result<()> {
    let folder = root().join("target/interop/kadena-client");
    fs::create_dir_all(&folder)?;
    let install = [
        "install",
        "--no-audit",
        "--no-fund",
        "--ignore-scripts",
        "--save-exact",
        PACKAGE,
        "--prefix",
    ];
    output(Command::new("npm").args(install).arg(&folder))?;

    let test = [
        "test",
        "--package",
        "mcp-chainweb",
        "--test",
        "mcp",
        "kadena_client::",
    ];
    let report = output(
        cargo()
            .args(test)
            .env("CHAINWEB_TEST_KADENA_CLIENT", &folder),
    )?;
    ensure!(
        report.contains("ok. 1 passed"),
        "the signing test did not run:\n{report}"
    );
    println!(
        "mcp-chainweb: {PACKAGE} signed a transfer and a deployment, and the node double accepted both"
    );
    Ok(())
}
