//! What the commands share: where they work, how they print and how they exit.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use clap::ValueEnum;
use mcp_shared::{ToolError, jail::Jail, sanitize};
use serde::Serialize;

const MISUSE: u8 = 2;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// What a command found.
pub(super) struct Report {
    pub(super) text: String,
    pub(super) is_clean: bool,
}

/// Runs `command` on the current folder and prints its report. The exit status is 0 when that is
/// clean, 1 when it is not, and 2 when there is none.
pub(super) fn conclude(command: impl FnOnce(&Jail) -> Result<Report, ToolError>) -> ExitCode {
    let failure = |what, cause| ToolError::new("IO_ERROR", format!("cannot {what}: {cause}"));
    let printed = Jail::open(".")
        .map_err(|cause| failure("work in the current folder", cause))
        .and_then(|workspace| command(&workspace))
        .and_then(|report| match print(io::stdout(), &report.text) {
            // A reader such as `head` has seen enough.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(failure("print", cause)),
            _ => Ok(report.is_clean),
        });
    match printed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let mut text = Lines::default();
            text.add(format_args!("error[{}]: {error}", error.code));
            if let Some(hint) = &error.hint {
                text.add(format_args!("  hint: {hint}"));
            }
            if error.code == "FILE_OUTSIDE_WORKSPACE" {
                text.add("  note: the workspace is the current folder");
            }
            let _ = print(io::stderr(), &text.0);
            ExitCode::from(MISUSE)
        }
    }
}

fn print(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(sanitize::text(text).as_bytes())?;
    stream.flush()
}

/// One line of JSON, which keeps its meaning when it is sanitized.
pub(super) fn json(value: &impl Serialize) -> Result<String, ToolError> {
    Ok(serde_json::to_string(value).map_err(ToolError::internal)? + "\n")
}

/// Text in which no file name or quoted code can start a line of its own.
#[derive(Default)]
pub(super) struct Lines(pub(super) String);

impl Lines {
    pub(super) fn add(&mut self, line: impl Display) {
        self.0.push_str(&line.to_string().replace('\n', "\\n"));
        self.0.push('\n');
    }
}

/// `1 file`, `2 files`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
