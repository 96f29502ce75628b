//! Checks the format of files and folders.

use mcp_shared::{Call, ToolError};
use pact_lang::format::{self, Issue};
use schemars::JsonSchema;
use serde::Serialize;

use super::{files::Found, parallel};

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct FormatReport {
    /// Counts every file.
    pub(crate) summary: FormatSummary,
    pub(crate) results: Vec<FileFormat>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub(crate) struct FormatSummary {
    pub(crate) total: usize,
    pub(crate) clean: usize,
    pub(crate) dirty: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileFormat {
    pub(crate) file: String,
    pub(crate) clean: bool,
    /// Counts every issue, listed or not.
    pub(crate) issue_count: usize,
    pub(crate) issues: Vec<Issue>,
    /// Why a file in a folder could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
}

/// Lists up to `most_issues` of each file.
pub(crate) fn check(
    files: &[Found],
    most_issues: usize,
    call: &Call,
) -> Result<FormatReport, ToolError> {
    let results = parallel::each_with_progress(files, call, |found| {
        let (mut issues, error) = match found.read()? {
            Ok(text) => (format::check(&text), None),
            Err(unreadable) => (Vec::new(), Some(unreadable.message)),
        };
        let issue_count = issues.len();
        issues.truncate(most_issues);
        issues.shrink_to_fit();
        Ok(FileFormat {
            file: found.file.path().to_owned(),
            clean: issue_count == 0 && error.is_none(),
            issue_count,
            issues,
            error,
        })
    })?;
    let (total, clean) = (results.len(), results.iter().filter(|it| it.clean).count());
    let dirty = total - clean;
    Ok(FormatReport {
        summary: FormatSummary {
            total,
            clean,
            dirty,
        },
        results,
    })
}
