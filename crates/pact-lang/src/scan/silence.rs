//! `; pact-scan: allow RULE_ID reason`, at the end of a finding's line or alone above it.

use foldhash::HashSet;

use crate::project::Source;
use crate::syntax::Span;

/// The rules that comments allow, each with the line on which it is allowed.
pub fn allowed(source: &Source) -> HashSet<(u32, &'static str)> {
    let (file, lines) = (source.syntax(), source.lines());
    let mut allowed = HashSet::default();
    if !file
        .comments
        .iter()
        .any(|comment| directive(comment.text(file.source)).is_some())
    {
        return allowed;
    }
    // The line of the last comment that stood alone, and the line of the code below it.
    let mut below = (0, 0);
    for comment in file.comments.iter().rev() {
        let line = lines.line(comment.start);
        let before = Span {
            start: lines.line_span(line).start,
            end: comment.start,
        };
        let mut target = line;
        if before.text(file.source).trim_end().is_empty() {
            target = if below.0 == line + 1 {
                below.1
            } else {
                line + 1
            };
            below = (line, target);
        }
        let words = directive(comment.text(file.source)).unwrap_or_default();
        let ids = words
            .split([' ', '\t', '\r', ',', ':'])
            .filter(|word| !word.is_empty());
        allowed.extend(ids.map_while(crate::rule).map(|rule| (target, rule.id)));
    }
    allowed
}

fn directive(comment: &str) -> Option<&str> {
    let rest = comment
        .trim_start_matches([';', ' ', '\t'])
        .strip_prefix("pact-scan:")?;
    rest.trim_start().strip_prefix("allow ")
}
