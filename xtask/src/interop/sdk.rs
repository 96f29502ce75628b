//! Drives an official SDK through its script in `xtask/clients`.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Clients, Target};
use crate::scenario::Scenario;

/// The SDKs that know this revision would fall back to `initialize` without a word.
const STATELESS_REVISION: &str = "2026-07-28";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sdk {
    TypeScript1,
    TypeScript2,
    Python,
}

impl Sdk {
    pub const ALL: [Self; 3] = [Self::TypeScript1, Self::TypeScript2, Self::Python];

    pub fn name(self) -> &'static str {
        match self {
            Self::TypeScript1 => "TypeScript SDK 1",
            Self::TypeScript2 => "TypeScript SDK 2",
            Self::Python => "Python SDK",
        }
    }

    pub fn check(self, clients: &Clients, target: &Target, scenario: &Scenario) -> Result<String> {
        let (mut command, major) = match self {
            Self::TypeScript1 => (clients.node("sdk.ts"), Some("1")),
            Self::TypeScript2 => (clients.node("sdk.ts"), Some("2")),
            Self::Python => (clients.python("sdk.py"), None),
        };
        command.args(major).arg(target.entry.to_string());
        let mut script = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut input = script.stdin.take().context("no input")?;
        let mut lines = BufReader::new(script.stdout.take().context("no output")?).lines();
        let mut read = || -> Result<Value> {
            let line = lines
                .next()
                .context("the client ended, for the reason above")?;
            Ok(serde_json::from_str(&line?)?)
        };

        let opening = read()?;
        scenario.covers(&opening["tools"])?;
        let revision = opening["revision"].as_str().unwrap_or("initialize");
        ensure!(
            self == Self::TypeScript1 || revision == STATELESS_REVISION,
            "the client fell back to {revision}"
        );
        scenario.play(|call| {
            writeln!(input, "{call}")?;
            read()
        })?;
        drop(input);
        ensure!(script.wait()?.success(), "the client did not close cleanly");
        Ok(format!("{} ({revision})", scenario.summary()))
    }
}
