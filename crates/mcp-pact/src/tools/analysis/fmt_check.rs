//! `pact_fmt_check`

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::Page;
use crate::{
    Project,
    analysis::{
        files::{self, PACT_AND_REPL},
        format::{self, FormatReport},
    },
};

const DESCRIPTION: &str = "Check the white space of Pact files, outside strings: trailing blanks, \
tabs, runs of blank lines, a missing last line feed, CRLF, a lone CR and a byte-order mark. It \
lists up to 200 issues a file, and never writes; the command `mcp-pact fmt --fix` mends them.";

const MOST_ISSUES_A_FILE: usize = 200;

pub(super) fn tool() -> Tool<Project> {
    Tool::blocking("pact_fmt_check", DESCRIPTION, run).read_only()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// .pact and .repl files, or folders; `.` is the workspace. With a folder, dirty files come first.
    #[schemars(length(min = 1, max = 100))]
    files: Vec<String>,
    /// The most files to list. Default 100.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    /// How many files to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Checked {
    #[serde(flatten)]
    report: FormatReport,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

fn run(project: &Project, arguments: Arguments, call: &Call) -> Result<Checked, ToolError> {
    let found = files::find(&project.workspace, &arguments.files, PACT_AND_REPL)?;
    let FormatReport {
        summary,
        mut results,
    } = format::check(&found, MOST_ISSUES_A_FILE, call)?;
    if found.iter().any(|file| !file.is_named) {
        results.sort_by_key(|file| file.clean);
    }
    let entries = results.iter().map(|file| 1 + file.issues.len()).sum();
    let page = Page::new(
        arguments.offset,
        arguments.limit.unwrap_or(100),
        results.len(),
    );
    Ok(page.fit(entries, |page| Checked {
        report: FormatReport {
            summary,
            results: page.of(&results).to_vec(),
        },
        next_offset: page.next(),
    }))
}
