//! Runs the tests of the project in `examples/pact`, if `pact` is installed.

use anyhow::{Result, ensure};
use mcp_shared::testing::Launch;
use serde_json::json;

use super::step;
use crate::workspace::root;

pub fn show(launch: Launch) -> Result<()> {
    let wanted = |name: &str| name == "PATH" || name.starts_with("PACT_COMMUNITY_PACT_");
    let own = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(wanted));
    let launch = own.fold(launch, |launch, (name, value)| launch.env(name, value));
    let mut server = launch
        .env(
            "PACT_COMMUNITY_WORKSPACE_ROOT",
            root().join("examples/pact"),
        )
        .start();

    let run = server.call("pact_repl_run", json!({"file": "tests/points.repl"}));
    if run.failed {
        let [message, hint] =
            ["message", "hint"].map(|field| run.json[field].as_str().unwrap_or_default());
        step(
            "pact_repl_run",
            format!("left out, with the gas estimate: {message}."),
        );
        step("", hint);
        return Ok(());
    }
    ensure!(
        !run.is_error,
        "the example's tests failed: {:#}",
        run.json["failures"]
    );
    step(
        "pact_repl_run",
        format!(
            "tests/points.repl: {} expectations passed",
            run.json["counts"]["passed"]
        ),
    );

    let gas = server.ok("pact_gas_estimate", json!({"file": "tests/gas.repl"}));
    let probes = gas["measurements"].as_array().into_iter().flatten();
    let probes: Vec<_> = probes
        .map(|probe| format!("{} gas at line {}", probe["gas"], probe["lineNumber"]))
        .collect();
    step(
        "pact_gas_estimate",
        format!("tests/gas.repl: {}", probes.join(", ")),
    );
    Ok(())
}
