//! `mcp-pact scan`

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use mcp_shared::{Call, Environment};
use pact_lang::{PactVersion, Severity};

use super::{
    report::{Lines, Report, conclude, counted, json},
    sarif,
};
use crate::analysis::{
    context::Target,
    scan::{Filter, ScanReport, Trap, scan},
};

/// Scan Pact source for faults; exits 1 when it reports any
#[derive(Parser)]
#[command(name = "scan")]
pub(crate) struct Scan {
    /// .pact or .repl files, or folders of .pact files
    #[arg(default_value = ".")]
    paths: Vec<String>,
    /// Report only these rules, and syntax errors
    #[arg(long = "rule", value_name = "ID", value_delimiter = ',')]
    rules: Vec<String>,
    /// Report only findings at least this severe: critical, high, medium, low or info
    #[arg(long)]
    severity: Option<Severity>,
    /// The Pact release that the code is for
    #[arg(long, value_name = "VERSION", default_value_t)]
    pact_version: PactVersion,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

pub(crate) fn run(command: Scan, _: &Environment) -> ExitCode {
    conclude(|workspace| {
        let filter = Filter::new(&command.rules, command.severity)?;
        let (target, version) = (Target::Paths(command.paths), command.pact_version);
        let report = scan(workspace, target, version, &filter, &Call::default())?;
        Ok(Report {
            is_clean: report.traps.is_empty() && report.unreadable.is_empty(),
            text: match command.format {
                Format::Text => diagnostics(&report),
                Format::Json => json(&report)?,
                Format::Sarif => json(&sarif::log(&report))?,
            },
        })
    })
}

fn diagnostics(report: &ScanReport) -> String {
    let mut text = Lines::default();
    for it in &report.unreadable {
        text.add(format_args!(
            "{}: error[{}]: {}",
            it.file, it.code, it.message
        ));
    }
    for Trap { file, finding } in &report.traps {
        text.add(format_args!(
            "{file}:{}:{}: {}[{}]: {}",
            finding.line, finding.column, finding.severity, finding.kind, finding.message
        ));
        text.add(format_args!("{:>6} | {}", finding.line, finding.snippet));
        for step in finding.call_path.iter().skip(1) {
            let file = step.file.as_ref().unwrap_or(file);
            text.add(format_args!(
                "       = in {} at {file}:{}",
                step.function, step.line
            ));
        }
        text.add(format_args!("       = fix: {}", finding.fix));
        text.add("");
    }
    text.add(totals(report));
    text.0
}

fn totals(report: &ScanReport) -> String {
    let summary = &report.verdict.summary;
    let listed = Severity::ALL.map(|severity| {
        let traps = report.traps.iter();
        (
            traps.filter(|it| it.finding.severity == severity).count(),
            severity.name(),
        )
    });
    let unlisted = [
        (
            report.verdict.trap_count - summary.matching,
            "more filtered out",
        ),
        (summary.silenced, "more silenced"),
        (report.unreadable.len(), "unreadable"),
    ];
    let parts: Vec<_> = (listed.into_iter().chain(unlisted))
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let (findings, files) = (
        counted(summary.matching, "finding"),
        counted(summary.files, "file"),
    );
    match parts.is_empty() {
        true => format!("{findings} in {files}"),
        false => format!("{findings} in {files}: {}", parts.join(", ")),
    }
}
