//! What a scan gives back.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::syntax::Span;

/// How much a finding matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[allow(
    missing_docs,
    reason = "documented variants would make the schema a `oneOf`"
)]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    /// From the most severe to the least.
    pub const ALL: [Self; 5] = [
        Self::Critical,
        Self::High,
        Self::Medium,
        Self::Low,
        Self::Info,
    ];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that names no [`Severity`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a severity is one of critical, high, medium, low and info")]
pub struct UnknownSeverity;

impl FromStr for Severity {
    type Err = UnknownSeverity;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(text))
            .ok_or(UnknownSeverity)
    }
}

/// One fault in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The id of the rule.
    pub kind: &'static str,
    /// How much it matters here.
    pub severity: Severity,
    /// Starts at 1.
    pub line: u32,
    /// Starts at 1, and counts characters.
    pub column: u32,
    /// The source line, cut at 200 characters.
    pub snippet: String,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub fix: &'static str,
    /// The calls that lead to the fault, when it lies in a callee.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub call_path: Vec<CallStep>,
    /// The bytes at fault.
    #[serde(skip)]
    pub span: Span,
}

/// A place on the way from a finding to the fault in a callee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CallStep {
    /// The definition, as `module.name` when it is in another module.
    pub function: String,
    /// Its file, when that is another one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of its next call, or of the fault.
    pub line: u32,
}

/// The outcome of scanning one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Syntax errors first, then in the order of the source.
    pub findings: Vec<Finding>,
    /// How many more findings were silenced by a comment.
    pub silenced: usize,
}

impl Report {
    /// Whether no finding is critical. A file that does not parse never passes.
    pub fn passed(&self) -> bool {
        self.findings
            .iter()
            .all(|finding| finding.severity != Severity::Critical)
    }
}

impl Finding {
    /// Whether it is a reason why the file does not parse.
    pub fn is_syntax_error(&self) -> bool {
        crate::rules::is_syntax_error(self.kind)
    }
}
