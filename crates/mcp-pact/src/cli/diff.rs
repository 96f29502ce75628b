//! `mcp-pact diff`

use std::{
    io::{self, Read},
    process::ExitCode,
};

use clap::Parser;
use mcp_shared::{Environment, ToolError, jail::Jail};
use pact_lang::MAX_SOURCE_BYTES;
use pact_lang::diff::{Diff, Effect, Symbol};

use super::report::{Format, Lines, Report, conclude, json};
use crate::analysis::{diff, files};

const STANDARD_INPUT: &str = "-";

/// Compare the interfaces of two versions; exits 1 when the upgrade is breaking or cannot be read
#[derive(Parser)]
#[command(name = "diff")]
pub(crate) struct Compare {
    /// The old version's .pact file, or `-` for standard input
    before: String,
    /// The new version's .pact file, or `-` for standard input
    after: String,
    /// How to print the differences
    #[arg(long, default_value = "text")]
    format: Format,
}

pub(crate) fn run(command: Compare, _: &Environment) -> ExitCode {
    conclude(|workspace| {
        if command.before == STANDARD_INPUT && command.after == STANDARD_INPUT {
            return Err(ToolError::invalid_argument(
                "only one side can be standard input",
            ));
        }
        let (before, after) = (
            read(workspace, &command.before)?,
            read(workspace, &command.after)?,
        );
        let diff = diff::compare(&before, &after)?;
        Ok(Report {
            is_clean: diff.complete && !diff.breaking_change,
            text: match command.format {
                Format::Text => diagnostics(&diff, &command),
                Format::Json => json(&diff)?,
            },
        })
    })
}

fn read(workspace: &Jail, path: &str) -> Result<String, ToolError> {
    if path != STANDARD_INPUT {
        return diff::read_side(workspace, path);
    }
    let text =
        io::read_to_string(io::stdin().take(MAX_SOURCE_BYTES as u64 + 1)).map_err(|cause| {
            ToolError::invalid_argument(format!("cannot read standard input: {cause}"))
        })?;
    files::within_limit("standard input", text)
}

fn diagnostics(diff: &Diff, Compare { before, after, .. }: &Compare) -> String {
    let mut text = Lines::default();
    for warning in &diff.parse_warnings {
        text.add(format_args!("warning: {warning}"));
    }
    let mut entry = |file: &str, label: &str, symbol: &Symbol, notes: &[String]| {
        text.add(format_args!(
            "{file}:{}: {label}: {}",
            symbol.line, symbol.signature
        ));
        for note in notes {
            text.add(format_args!("       = {note}"));
        }
    };
    for it in &diff.removed {
        entry(before, "breaking[removed]", &it.symbol, &notes(&it.effect));
    }
    for it in &diff.changed {
        entry(after, "breaking[changed]", &it.after, &notes(&it.effect));
    }
    for it in &diff.body_changed {
        entry(after, "note[body-changed]", &it.symbol, &it.what);
    }
    for symbol in &diff.added {
        entry(after, "note[added]", symbol, &[]);
    }
    let verdict = match (diff.breaking_change, diff.complete) {
        (true, _) => "breaking",
        (false, true) => "not breaking",
        (false, false) => "not fully compared",
    };
    let count = diff.summary;
    text.add(format_args!(
        "{verdict}: {} removed, {} changed, {} with another body, {} added, {} unchanged",
        count.removed, count.changed, count.body_changed, count.added, count.unchanged
    ));
    text.0
}

fn notes(effect: &Effect) -> Vec<String> {
    let parties: Vec<_> = effect.breaks.iter().map(ToString::to_string).collect();
    let breaks = match parties.is_empty() {
        true => "breaks no existing use".to_owned(),
        false => format!("breaks {}", parties.join(", ")),
    };
    effect.what.iter().cloned().chain([breaks]).collect()
}
