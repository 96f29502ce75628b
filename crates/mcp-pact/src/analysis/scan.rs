//! Runs the rules over files, folders or text.

use std::collections::BTreeMap;

use mcp_shared::{Call, ToolError, jail::Jail};
use pact_lang::{Finding, PactVersion, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    context::{Target, with_parsed},
    files::Unreadable,
    parallel,
};

/// Which findings to list. Syntax errors are always listed, since they hide other findings.
pub(crate) struct Filter {
    /// Empty for all.
    rules: Vec<&'static str>,
    least: Severity,
}

impl Filter {
    pub(crate) fn new(rules: &[String], least: Option<Severity>) -> Result<Self, ToolError> {
        let known = |id: &String| {
            let rule = pact_lang::rule(id).ok_or_else(|| {
                let ids: Vec<_> = pact_lang::rules().map(|rule| rule.id).collect();
                ToolError::invalid_argument(format!("there is no rule {id:?}"))
                    .hint(format!("The rules are {}.", ids.join(", ")))
            })?;
            Ok(rule.id)
        };
        Ok(Self {
            rules: rules.iter().map(known).collect::<Result<_, ToolError>>()?,
            least: least.unwrap_or(Severity::Info),
        })
    }

    fn lets_through(&self, finding: &Finding) -> bool {
        finding.is_syntax_error()
            || (finding.severity >= self.least
                && (self.rules.is_empty() || self.rules.contains(&finding.kind)))
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Verdict {
    /// Whether every file was read and parsed, and no finding is critical, whatever the filter.
    pub(crate) passed: bool,
    pub(crate) has_critical: bool,
    /// Counts every finding, whatever the filter and the page.
    pub(crate) trap_count: usize,
    pub(crate) summary: ScanSummary,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScanSummary {
    /// The files that were scanned.
    pub(crate) files: usize,
    /// The findings that the filter lets through.
    pub(crate) matching: usize,
    /// The findings that a comment silenced, which no other count includes.
    pub(crate) silenced: usize,
    pub(crate) by_severity: BySeverity,
    pub(crate) by_rule: BTreeMap<&'static str, usize>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub(crate) struct BySeverity {
    critical: usize,
    high: usize,
    medium: usize,
    low: usize,
    info: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Trap {
    pub(crate) file: String,
    #[serde(flatten)]
    pub(crate) finding: Finding,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ScanReport {
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
    /// Files in a folder that could not be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unreadable: Vec<Unreadable>,
    /// Syntax errors first, then by file and line.
    pub(crate) traps: Vec<Trap>,
}

pub(crate) fn scan(
    workspace: &Jail,
    target: Target,
    version: PactVersion,
    filter: &Filter,
    call: &Call,
) -> Result<ScanReport, ToolError> {
    with_parsed(workspace, target, call, |parsed| {
        let reports = parallel::each_with_progress(parsed.sources, call, |source| {
            Ok(parsed.project.scan(source, version))
        })?;
        let (mut by_severity, mut by_rule) = (BySeverity::default(), BTreeMap::new());
        let (mut traps, mut silenced) = (Vec::new(), 0);
        for (source, report) in parsed.sources.iter().zip(reports) {
            silenced += report.silenced;
            for finding in report.findings {
                *by_severity.of(finding.severity) += 1;
                *by_rule.entry(finding.kind).or_default() += 1;
                if filter.lets_through(&finding) {
                    let file = source.path().to_owned();
                    traps.push(Trap { file, finding });
                }
            }
        }
        traps.sort_by_cached_key(|trap| !trap.finding.is_syntax_error());
        let verdict = Verdict {
            passed: by_severity.critical == 0 && parsed.unreadable.is_empty(),
            has_critical: by_severity.critical > 0,
            trap_count: by_rule.values().sum(),
            summary: ScanSummary {
                files: parsed.sources.len(),
                matching: traps.len(),
                silenced,
                by_severity,
                by_rule,
            },
        };
        Ok(ScanReport {
            verdict,
            unreadable: parsed.unreadable,
            traps,
        })
    })
}

impl BySeverity {
    fn of(&mut self, severity: Severity) -> &mut usize {
        match severity {
            Severity::Critical => &mut self.critical,
            Severity::High => &mut self.high,
            Severity::Medium => &mut self.medium,
            Severity::Low => &mut self.low,
            Severity::Info => &mut self.info,
        }
    }
}
