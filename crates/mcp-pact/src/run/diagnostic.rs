//! Why a script stopped before its end.

use mcp_shared::cap;
use pact_lang::syntax::Position;
use schemars::JsonSchema;
use serde::Serialize;

use super::{sources::Sources, trace};

const MOST_CALL_BYTES: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct RunError {
    pub(crate) file: String,
    /// Null when Pact gives no place, as after a time-out.
    pub(crate) line: Option<u32>,
    pub(crate) column: Option<u32>,
    pub(crate) message: String,
    /// The calls that led here, innermost first.
    pub(crate) stack: Vec<Frame>,
}

/// A call, and where it was made.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Frame {
    pub(crate) call: String,
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl RunError {
    pub(super) fn new(file: String, at: Option<Position>, message: String) -> Self {
        Self {
            file,
            line: at.map(|at| at.line),
            column: at.map(|at| at.column),
            message,
            stack: Vec::new(),
        }
    }

    /// Reads `file:line:column: message`, quoted source, a line of carets, and the stack.
    pub(super) fn from_diagnostic(stderr: &str, sources: &mut Sources) -> Option<Self> {
        let (file, at, rest) = stderr.match_indices(": ").take(8).find_map(|(colon, _)| {
            let mut parts = stderr[..colon].rsplitn(3, ':');
            let (column, line) = (
                parts.next()?.parse::<u32>().ok()?,
                parts.next()?.parse().ok()?,
            );
            Some((
                parts.next()?,
                Position {
                    line,
                    column: column.checked_add(1)?,
                },
                &stderr[colon + 2..],
            ))
        })?;
        // Pact puts an unclosed bracket at the top of the file; our parser knows the real place.
        if let Ok(source) = sources.read(file)
            && let Some((at, problem)) = &source.syntax_error
            && !source.past_our_limits
        {
            return Some(Self::new(source.path.clone(), Some(*at), problem.clone()));
        }
        let lines: Vec<&str> = rest.strip_suffix("Load failed\n")?.lines().collect();
        let (above, below) = lines.split_at(
            lines
                .iter()
                .rposition(|line| is_gutter(line, |rest| rest.trim_start().starts_with('^')))?,
        );
        let quoted = above.iter().skip(1).rev().take_while(|line| {
            is_gutter(
                line.trim_start()
                    .trim_start_matches(|c: char| c.is_ascii_digit()),
                |_| true,
            )
        });
        let message = above.split_at(above.len() - quoted.count()).0.join("\n");
        // Pact says this of any name that it does not know.
        let unbound = message.strip_prefix("Cannot find module:").map(str::trim);
        let message = unbound
            .map(|name| format!("{message} (no variable, function or module `{name}` is in scope)"))
            .unwrap_or(message);
        let stack = below
            .join("\n")
            .split("\n  at(")
            .skip(1)
            .filter_map(|frame| Frame::read(frame, sources))
            .collect();
        Some(Self {
            stack,
            ..Self::new(sources.tidy(file), Some(at), message)
        })
    }
}

impl std::fmt::Display for RunError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = self
            .line
            .iter()
            .chain(&self.column)
            .map(|number| format!(":{number}"));
        write!(
            formatter,
            "{}{}: {}",
            self.file,
            place.collect::<String>(),
            self.message
        )
    }
}

impl Frame {
    /// Reads `module.function.{hash} arguments):place`.
    fn read(text: &str, sources: &mut Sources) -> Option<Self> {
        let (call, place) = text.trim_end().rsplit_once("):")?;
        let (file, start, _) = trace::place(place)?;
        let unhashed = call
            .split_once(".{")
            .and_then(|(name, rest)| Some(format!("({name}{})", rest.split_once('}')?.1)));
        let call = cap::shorten(
            &unhashed.unwrap_or_else(|| format!("({call})")),
            MOST_CALL_BYTES,
        )
        .into_owned();
        Some(Self {
            call,
            file: sources.tidy(file),
            line: start.line,
            column: start.column,
        })
    }
}

fn is_gutter(line: &str, rest_fits: impl Fn(&str) -> bool) -> bool {
    line.starts_with(' ') && line.trim_start().strip_prefix("| ").is_some_and(rest_fits)
}

/// Words the failure to open a file, `pact: PATH: openFile: cause`. A path that leaves the workspace
/// gets one answer whatever the cause, which would tell whether it exists.
pub(super) fn unreadable_file(stderr: &str, sources: &mut Sources) -> Option<String> {
    let (_program, rest) = stderr.split_once(": ")?;
    let (path, cause) = [": openFile: ", ": hGetContents: "]
        .iter()
        .find_map(|step| rest.rsplit_once(step))?;
    Some(match sources.read(path) {
        Err(error) if error.code == "FILE_OUTSIDE_WORKSPACE" => format!(
            "cannot load {path:?}: it lies beyond the workspace boundary, which scripts may not cross"
        ),
        Err(error) => format!("cannot load the file: {}", error.message),
        Ok(_) => format!("cannot load {path:?}: {}", cause.trim()),
    })
}

#[cfg(test)]
mod tests {
    use mcp_shared::jail::Jail;

    use super::*;

    #[test]
    fn an_outside_file_gets_one_answer_whether_or_not_it_exists() {
        let workspace = tempfile::tempdir().unwrap();
        let mut sources = Sources::follow(&Jail::open(workspace.path()).unwrap(), "t.repl", None);
        for cause in [
            "permission denied (Permission denied)",
            "does not exist (No such file or directory)",
        ] {
            let message =
                unreadable_file(&format!("pact: ../x: openFile: {cause}\n"), &mut sources);
            assert_eq!(
                message.unwrap(),
                r#"cannot load "../x": it lies beyond the workspace boundary, which scripts may not cross"#
            );
        }
    }
}
