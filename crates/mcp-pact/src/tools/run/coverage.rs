//! `pact_coverage`

use std::{collections::BTreeMap, sync::Arc};

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::repl_run_many::Summary;
use crate::{Project, run::coverage::ModuleHits};

pub(super) fn tool() -> Tool<Project> {
    let description = "Runs .repl scripts and gives function and line coverage for each module that they load, naming the functions and lines that no test reached. Needs Pact 5.3 or later. Writes nothing in the workspace.";
    Tool::new("pact_coverage", description, run)
        .read_only()
        .is_error_when(super::is_unsuccessful)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// .repl files or folders, relative to the workspace; `.` is all of it.
    #[schemars(length(min = 1, max = 500))]
    files: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Covered {
    /// Whether every script ran and passed. Otherwise the figures cover what did run.
    success: bool,
    summary: Summary,
    functions: Share,
    lines: Share,
    /// Scripts that failed; pact_repl_run says why.
    failed_files: Vec<String>,
    timed_out: bool,
    /// Those that a script loaded.
    modules: Vec<Module>,
}

#[derive(Serialize, JsonSchema)]
struct Share {
    covered: usize,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Module {
    module: String,
    file: String,
    /// Functions, capabilities and pacts.
    functions: Share,
    /// Those on which an expression starts.
    lines: Share,
    uncovered_functions: Vec<Function>,
    /// Such as `12-14, 30`.
    uncovered_lines: String,
}

#[derive(Serialize, JsonSchema)]
struct Function {
    name: String,
    line: u32,
}

async fn run(
    project: Arc<Project>,
    arguments: Arguments,
    call: Call,
) -> Result<Covered, ToolError> {
    let scripts = project.runner.scripts(arguments.files).await?;
    let progress = |done, file: &str| call.progress(done, scripts.len(), file);
    let (batch, coverage) = project.runner.cover(&scripts, false, &progress).await?;
    let failed_files: Vec<_> = batch
        .results
        .iter()
        .filter(|report| !report.passed())
        .map(|report| report.file.clone())
        .collect();
    Ok(Covered {
        success: failed_files.is_empty() && batch.results.len() == scripts.len(),
        summary: Summary::of(&batch, scripts.len()),
        functions: Share::of(coverage.0.values().flat_map(|hits| hits.functions.values())),
        lines: Share::of(coverage.0.values().flat_map(|hits| hits.lines.values())),
        failed_files,
        timed_out: batch.timed_out || batch.results.iter().any(|report| report.timed_out),
        modules: coverage
            .0
            .into_iter()
            .map(|((file, module), hits)| Module::new(module, file, hits))
            .collect(),
    })
}

impl Share {
    fn of<'a>(hits: impl Iterator<Item = &'a u64> + Clone) -> Self {
        Self {
            covered: hits.clone().filter(|hits| **hits > 0).count(),
            total: hits.count(),
        }
    }
}

impl Module {
    fn new(module: String, file: String, hits: ModuleHits) -> Self {
        let (functions, lines) = (
            Share::of(hits.functions.values()),
            Share::of(hits.lines.values()),
        );
        let uncalled = hits.functions.into_iter().filter(|(_, calls)| *calls == 0);
        let uncovered_functions = uncalled
            .map(|((line, name), _)| Function { name, line })
            .collect();
        Self {
            module,
            file,
            functions,
            lines,
            uncovered_functions,
            uncovered_lines: gaps(&hits.lines),
        }
    }
}

/// A range may span lines without code, but never one that was reached.
fn gaps(lines: &BTreeMap<u32, u64>) -> String {
    let lines: Vec<(u32, bool)> = lines
        .iter()
        .map(|(line, hits)| (*line, *hits > 0))
        .collect();
    let ranges = lines
        .chunk_by(|one, next| one.1 == next.1)
        .filter_map(|run| match run {
            [(line, false)] => Some(line.to_string()),
            [(first, false), .., (last, _)] => Some(format!("{first}-{last}")),
            _ => None,
        });
    ranges.collect::<Vec<_>>().join(", ")
}
