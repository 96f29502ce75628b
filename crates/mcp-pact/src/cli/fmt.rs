//! `mcp-pact fmt`

use std::process::ExitCode;

use clap::Parser;
use mcp_shared::{Call, Environment, ToolError};
use serde::Serialize;

use super::report::{Format, Lines, Report, conclude, counted, json};
use crate::analysis::{
    files::{self, Found, PACT_AND_REPL},
    format::{self, FormatReport},
};

/// Check the white space of Pact source; exits 1 when an issue is left
#[derive(Parser)]
#[command(name = "fmt")]
pub(crate) struct Fmt {
    /// .pact or .repl files, or folders
    #[arg(default_value = ".")]
    paths: Vec<String>,
    /// First mend each issue whose mending cannot change what Pact reads
    #[arg(long)]
    fix: bool,
    /// How to print the issues
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    report: FormatReport,
    /// The files that `--fix` changed.
    fixed: Vec<String>,
}

pub(crate) fn run(command: Fmt, _: &Environment) -> ExitCode {
    conclude(|workspace| {
        let found = files::find(workspace, &command.paths, PACT_AND_REPL)?;
        let check = || format::check(&found, usize::MAX, &Call::default());
        let (mut report, mut fixed) = (check()?, Vec::new());
        if command.fix {
            fixed = fix(&found, &report)?;
            report = check()?;
        }
        let outcome = Outcome { report, fixed };
        Ok(Report {
            is_clean: outcome.report.summary.dirty == 0,
            text: match command.format {
                Format::Text => diagnostics(&outcome, command.fix),
                Format::Json => json(&outcome)?,
            },
        })
    })
}

fn fix(files: &[Found], report: &FormatReport) -> Result<Vec<String>, ToolError> {
    let mut fixed = Vec::new();
    for (Found { file, .. }, result) in files.iter().zip(&report.results) {
        if result.issue_count > 0 {
            let text = files::read(file)?;
            let mended = pact_lang::format::fix(&text);
            if mended != text {
                file.replace(mended.as_bytes())?;
                fixed.push(file.path().to_owned());
            }
        }
    }
    Ok(fixed)
}

fn diagnostics(Outcome { report, fixed }: &Outcome, has_fixed: bool) -> String {
    let mut text = Lines::default();
    for file in fixed {
        text.add(format_args!("{file}: fixed"));
    }
    for result in &report.results {
        let file = &result.file;
        if let Some(error) = &result.error {
            text.add(format_args!("{file}: error: {error}"));
        }
        for issue in &result.issues {
            let detail = issue.detail.as_ref().map(|detail| format!(": {detail}"));
            text.add(format_args!(
                "{file}:{}:{}: warning[{}]: {}{}",
                issue.line,
                issue.column,
                issue.kind.name(),
                issue.kind.message(),
                detail.unwrap_or_default()
            ));
        }
    }
    let issues = report.results.iter().map(|it| it.issue_count).sum();
    if has_fixed && issues > 0 {
        text.add("note: --fix leaves a CR inside a comment, and a file with a lexical error (see `scan`)");
    }
    let files = counted(report.summary.total, "file");
    text.add(format_args!(
        "{} in {files}, {} clean",
        counted(issues, "issue"),
        report.summary.clean
    ));
    text.0
}
