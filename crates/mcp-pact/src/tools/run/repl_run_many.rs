//! `pact_repl_run_many`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError, cap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Project,
    run::{Batch, Counts, Expectation, Report, RunError},
};

pub(super) fn tool() -> Tool<Project> {
    let description = "Runs .repl test scripts, or folders of them, on all cores, and reports on each in the order given. A script whose files are unchanged since its last run is answered from memory.";
    Tool::new("pact_repl_run_many", description, run)
        .additive()
        .idempotent()
        .is_error_when(|result| {
            result.pointer("/summary/passed") != result.pointer("/summary/total")
        })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// .repl files or folders, relative to the workspace; `.` is all of it.
    #[schemars(length(min = 1, max = 500))]
    files: Vec<String>,
    /// Stop at the first script that fails.
    #[serde(default)]
    fail_fast: bool,
    /// Run every script, changed or not.
    #[serde(default)]
    fresh: bool,
    /// Count the passes without listing them, for a shorter answer.
    #[serde(default)]
    failures_only: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Verdicts {
    summary: Summary,
    /// Whether `failFast` left scripts out.
    aborted: bool,
    /// Whether a script, or the whole batch, ran out of time.
    timed_out: bool,
    /// What was left out so that every failure fits.
    warning: Option<&'static str>,
    results: Vec<Verdict>,
}

/// Of scripts. One that did not run is in `total` only.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    total: usize,
    passed: usize,
    failed: usize,
    total_duration_ms: u128,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    file: String,
    ok: bool,
    counts: Counts,
    /// What stopped the script before its end.
    error: Option<RunError>,
    /// Every failure, then every top-level pass.
    expectations: Vec<Expectation>,
    warning: Option<String>,
    /// What `pact FILE` prints.
    stdout: String,
    stderr: String,
    truncated: bool,
    /// Null when Pact was stopped or never started.
    exit_code: Option<i32>,
    timed_out: bool,
    /// Whether this is the result of an earlier run on the same contents.
    cached: bool,
    duration_ms: u128,
}

async fn run(
    project: Arc<Project>,
    arguments: Arguments,
    call: Call,
) -> Result<Verdicts, ToolError> {
    let scripts = project.runner.scripts(arguments.files).await?;
    let progress = |done, file: &str| call.progress(done, scripts.len(), file);
    let mut batch = project
        .runner
        .test_all(&scripts, arguments.fail_fast, arguments.fresh, &progress)
        .await?;
    for report in &mut batch.results {
        report.shorten_output(4 << 10);
        if arguments.failures_only {
            report.drop_passes();
        }
    }
    let timed_out = batch.timed_out || batch.results.iter().any(|report| report.timed_out);
    let summary = Summary::of(&batch, scripts.len());
    let results = batch.results.into_iter().map(Verdict::from).collect();
    let mut verdicts = Verdicts {
        summary,
        aborted: batch.aborted,
        timed_out,
        warning: None,
        results,
    };
    // The cap would cut every list alike, failures too. Good news goes first instead.
    if !cap::fits(&verdicts) {
        verdicts.warning = Some("Passes are counted but not listed, to keep the answer short.");
        verdicts
            .results
            .iter_mut()
            .for_each(|verdict| verdict.expectations.truncate(verdict.counts.failed));
    }
    if !cap::fits(&verdicts) {
        verdicts.warning =
            Some("Passes are not listed and output is left out, to keep the answer short.");
        for verdict in &mut verdicts.results {
            (verdict.stdout, verdict.stderr, verdict.truncated) =
                (String::new(), String::new(), true);
        }
    }
    if !cap::fits(&verdicts) {
        verdicts.warning = Some("Only failures are listed, to keep the answer short.");
        verdicts.results.retain(|verdict| !verdict.ok);
    }
    Ok(verdicts)
}

impl Summary {
    pub(super) fn of(batch: &Batch<Report>, total: usize) -> Self {
        let passed = batch
            .results
            .iter()
            .filter(|report| report.passed())
            .count();
        Self {
            total,
            passed,
            failed: batch.results.len() - passed,
            total_duration_ms: batch.duration.as_millis(),
        }
    }
}

impl From<Report> for Verdict {
    fn from(report: Report) -> Self {
        Self {
            ok: report.passed(),
            duration_ms: report.duration.as_millis(),
            file: report.file,
            counts: report.counts,
            error: report.error,
            expectations: report.expectations,
            warning: report.warning,
            stdout: report.stdout,
            stderr: report.stderr,
            truncated: report.truncated,
            exit_code: report.exit_code,
            timed_out: report.timed_out,
            cached: report.cached,
        }
    }
}
