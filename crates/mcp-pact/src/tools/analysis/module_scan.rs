//! `pact_module_scan`

use mcp_shared::{Call, Tool, ToolError};
use pact_lang::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{input::Input, page::Page};
use crate::{
    Project,
    analysis::scan::{self, Filter, ScanReport},
};

const DESCRIPTION: &str = "Scan Pact 5 source for syntax errors, load and runtime failures, checks \
that silently do nothing, Pact 4 leftovers and security faults, without running it. Names resolve \
across the workspace. It passes when nothing is critical. `pact://rules/{id}` explains a finding's \
`kind`; the comment `; pact-scan: allow KIND reason`, on or above its line, silences it.";

pub(super) fn tool() -> Tool<Project> {
    Tool::blocking("pact_module_scan", DESCRIPTION, run)
        .read_only()
        .is_error_when(|result| result["passed"] == false)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A .pact or .repl file, or a folder of .pact files; `.` is the workspace.
    file: Option<String>,
    /// Unsaved Pact code, in place of `file`.
    source: Option<String>,
    /// List only findings of these rules, such as `TRY_DML`.
    #[schemars(length(max = 100))]
    rules: Option<Vec<String>>,
    /// List only findings at least this severe.
    severity: Option<Severity>,
    /// The Pact release that the code is for, which sets a few severities. Default 5.4.
    pact_version: Option<String>,
    /// The most findings to list. Default 100.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    /// How many findings to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Scanned {
    /// What was scanned, as it was given.
    file: String,
    #[serde(flatten)]
    report: ScanReport,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

fn run(project: &Project, arguments: Arguments, call: &Call) -> Result<Scanned, ToolError> {
    let input = Input::one_of(("file", arguments.file), ("source", arguments.source))?;
    let filter = Filter::new(&arguments.rules.unwrap_or_default(), arguments.severity)?;
    let version = (arguments
        .pact_version
        .as_deref()
        .map(str::parse)
        .transpose())
    .map_err(|cause| ToolError::invalid_argument(format!("`pactVersion` is invalid: {cause}")))?;
    let file = input.name().to_owned();
    let version = version.unwrap_or_default();
    let whole = scan::scan(&project.workspace, input.into(), version, &filter, call)?;
    let longest = whole.traps.len().max(whole.unreadable.len());
    let page = Page::new(arguments.offset, arguments.limit.unwrap_or(100), longest);
    Ok(page.fit(longest, |page| Scanned {
        file: file.clone(),
        report: ScanReport {
            verdict: whole.verdict.clone(),
            unreadable: page.of(&whole.unreadable).to_vec(),
            traps: page.of(&whole.traps).to_vec(),
        },
        next_offset: page.next(),
    }))
}
