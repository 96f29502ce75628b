//! `pact_gas_estimate`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Project,
    run::{
        RunError,
        gas::{Estimate, Measurement},
    },
};

pub(super) fn tool() -> Tool<Project> {
    let description = "Runs a .repl script under the table gas model and lists its gas probes: a top-level `(env-gas)` after `(env-gas 0)`, or a text `Gas: N`, `label: Gas: N` or `gas-probe: label = N` that it prints or returns. To price a call without a script, use pact_eval.";
    Tool::new("pact_gas_estimate", description, run)
        .read_only()
        .is_error_when(|result| result["exitCode"] != 0)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The .repl file, relative to the workspace.
    file: String,
    /// Probes above this are flagged. Default: 150000.
    #[schemars(range(min = 1, max = 180_000))]
    gas_limit: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Gas {
    file: String,
    /// The sum of the probes; null when there is none.
    total_gas: Option<u128>,
    /// Whether the script stopped at the limit that it sets itself.
    gas_limit_exceeded: bool,
    /// What stopped the script before its end.
    error: Option<RunError>,
    warning: Option<String>,
    measurements: Vec<Measurement>,
    /// Null when Pact was stopped.
    exit_code: Option<i32>,
    timed_out: bool,
    truncated: bool,
    duration_ms: u128,
}

async fn run(project: Arc<Project>, arguments: Arguments, _: Call) -> Result<Gas, ToolError> {
    let (script, limit) = (
        project.runner.script(&arguments.file)?,
        arguments.gas_limit.unwrap_or(150_000),
    );
    let Estimate {
        report,
        measurements,
        hit_own_limit,
        warnings,
    } = project.runner.estimate_gas(&script, limit).await?;
    Ok(Gas {
        file: report.file,
        total_gas: measurements
            .iter()
            .map(|probe| u128::from(probe.gas))
            .reduce(|sum, gas| sum + gas),
        gas_limit_exceeded: hit_own_limit,
        error: report.error,
        warning: (!warnings.is_empty()).then(|| warnings.join(" ")),
        measurements,
        exit_code: report.exit_code,
        timed_out: report.timed_out,
        truncated: report.truncated,
        duration_ms: report.duration.as_millis(),
    })
}
