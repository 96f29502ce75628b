//! `pact_repl_run`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Project,
    run::{Counts, Expectation, RunError},
};

/// Leaves most of the result's room to the failures.
const MOST_STREAM_BYTES: usize = 16 << 10;

pub(super) fn tool() -> Tool<Project> {
    let description = "Runs one .repl test script on real Pact. Gives the verdict, each failed expectation with its line and values, and the place and stack of an error. The script can load only files of the workspace.";
    Tool::new("pact_repl_run", description, run)
        .additive()
        .idempotent()
        .is_error_when(super::is_unsuccessful)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The .repl file, relative to the workspace.
    file: String,
    /// Run it even if nothing that it loads has changed since the last run.
    #[serde(default)]
    fresh: bool,
    /// Count the passes without listing them, for a shorter answer.
    #[serde(default)]
    failures_only: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    file: String,
    success: bool,
    load_status: LoadStatus,
    counts: Counts,
    /// What stopped the script before its end.
    error: Option<RunError>,
    /// One line for each failed expectation, and for the error.
    failures: Vec<String>,
    /// Every failure, then every top-level pass.
    expectations: Vec<Expectation>,
    warning: Option<String>,
    /// The first gas figure that the script printed.
    gas_used: Option<u64>,
    /// What `pact FILE` prints.
    output: String,
    stderr: String,
    truncated: bool,
    /// Null when Pact was stopped.
    exit_code: Option<i32>,
    timed_out: bool,
    /// Whether this is the result of an earlier run on the same contents.
    cached: bool,
    duration_ms: u128,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum LoadStatus {
    /// Every form ran and every expectation held.
    Success,
    /// An expectation or a form failed.
    Failed,
    /// Pact gave no verdict: it ran out of time or memory, or could not open a file.
    Error,
}

async fn run(project: Arc<Project>, arguments: Arguments, _: Call) -> Result<Verdict, ToolError> {
    let script = project.runner.script(&arguments.file)?;
    let mut report = project.runner.test(&script, arguments.fresh).await?;
    report.shorten_output(MOST_STREAM_BYTES);
    if arguments.failures_only {
        report.drop_passes();
    }
    let failures = report.failures().map(|failure| {
        format!(
            "{}:{}: FAILURE: {}",
            failure.file, failure.line, failure.description
        )
    });
    let load_status = match (report.passed(), report.concluded) {
        (true, _) => LoadStatus::Success,
        (false, true) => LoadStatus::Failed,
        (false, false) => LoadStatus::Error,
    };
    Ok(Verdict {
        success: report.passed(),
        failures: failures
            .chain(report.error.as_ref().map(RunError::to_string))
            .collect(),
        load_status,
        file: report.file,
        counts: report.counts,
        error: report.error,
        expectations: report.expectations,
        warning: report.warning,
        gas_used: report.gas_used,
        output: report.stdout,
        stderr: report.stderr,
        truncated: report.truncated,
        exit_code: report.exit_code,
        timed_out: report.timed_out,
        cached: report.cached,
        duration_ms: report.duration.as_millis(),
    })
}
