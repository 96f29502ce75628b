//! Checks and mends the white space of Pact source, outside its strings.

use std::cell::LazyCell;

use crate::syntax::{ErrorKind, File, LineIndex, Span, SyntaxError, lex};
use schemars::JsonSchema;
use serde::Serialize;

const BYTE_ORDER_MARK: char = '\u{feff}';
const BLANKS: [char; 3] = [' ', '\t', '\r'];
const TAB_AS_SPACES: &str = "  ";

/// One fault of layout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Issue {
    /// Starts at 1.
    pub line: u32,
    /// Starts at 1 and counts characters.
    pub column: u32,
    /// What is wrong.
    pub kind: IssueKind,
    /// More about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// The sorts of issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum IssueKind {
    ByteOrderMark,
    CrlfLineEnding,
    NoTrailingNewline,
    TrailingWhitespace,
    TabCharacter,
    LoneCarriageReturn,
    ExcessBlankLines,
}

impl IssueKind {
    /// As it is serialized.
    pub fn name(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "byte-order-mark",
            Self::CrlfLineEnding => "crlf-line-ending",
            Self::NoTrailingNewline => "no-trailing-newline",
            Self::TrailingWhitespace => "trailing-whitespace",
            Self::TabCharacter => "tab-character",
            Self::LoneCarriageReturn => "lone-carriage-return",
            Self::ExcessBlankLines => "excess-blank-lines",
        }
    }

    /// The fault in words.
    pub fn message(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "the file starts with a byte-order mark, which Pact refuses",
            Self::CrlfLineEnding => "lines end in CRLF",
            Self::NoTrailingNewline => "the last line has no line feed",
            Self::TrailingWhitespace => "the line ends in white space",
            Self::TabCharacter => "the line holds a tab",
            Self::LoneCarriageReturn => "a carriage return has no line feed after it",
            Self::ExcessBlankLines => "more than one blank line in a row",
        }
    }
}

/// The issues of `source`: first those of the whole file, each once, then the others by line.
pub fn check(source: &str) -> Vec<Issue> {
    // Most files are clean, and then neither is needed.
    let (lexed, index) = (
        LazyCell::new(|| lex(source)),
        LazyCell::new(|| LineIndex::new(source)),
    );
    let mut issues = Vec::new();
    let mut report = |at: usize, kind, detail: Option<String>| {
        let position = index.position(at as u32);
        issues.push(Issue {
            line: position.line,
            column: position.column,
            kind,
            detail,
        });
    };
    if source.starts_with(BYTE_ORDER_MARK) {
        report(0, IssueKind::ByteOrderMark, None);
    }
    if let Some(at) = memchr::memmem::find(source.as_bytes(), b"\r\n") {
        let detail = format!("{} line(s)", source.matches("\r\n").count());
        report(at, IssueKind::CrlfLineEnding, Some(detail));
    }
    if !source.trim_start_matches(BYTE_ORDER_MARK).is_empty() && !source.ends_with('\n') {
        report(source.len(), IssueKind::NoTrailingNewline, None);
    }

    let is_layout = |at: &usize| !within(&lexed.strings, *at);
    let are_blank = |one: &Line, next: &Line| {
        let both = [one, next];
        both.iter().all(|line| line.content().is_empty())
            && both.iter().all(|line| is_layout(&line.start))
    };
    let lines: Vec<Line> = lines(source).collect();
    for run in lines.chunk_by(are_blank) {
        for (place, line) in run.iter().enumerate() {
            let end = line.start + line.content().len();
            if line.text[line.content().len()..].contains([' ', '\t']) && is_layout(&end) {
                report(end, IssueKind::TrailingWhitespace, None);
            }
            let mut tabs = line.offsets_of(b'\t').filter(is_layout);
            if let Some(at) = tabs.next() {
                let detail = format!("{} tab(s)", 1 + tabs.count());
                report(at, IssueKind::TabCharacter, Some(detail));
            }
            let mut returns = line.offsets_of(b'\r').filter(is_layout).peekable();
            let first = returns.peek().copied();
            if let Some(at) = returns.find(|&at| at < end && within(&lexed.comments, at)) {
                let detail = "it does not end the comment, so Pact skips the text after it";
                report(at, IssueKind::LoneCarriageReturn, Some(detail.into()));
            } else if let Some(at) = first {
                report(at, IssueKind::LoneCarriageReturn, None);
            }
            if place == 1 {
                let detail = format!("{} blank lines", run.len());
                report(line.start, IssueKind::ExcessBlankLines, Some(detail));
            }
        }
    }
    issues
}

/// `source` with every issue mended whose mending cannot change what Pact reads.
///
/// A carriage return inside a comment stays, since a line feed there would turn the rest into
/// code. In a file with a lexical error nobody knows where the strings end, so only the
/// byte-order mark goes.
pub fn fix(source: &str) -> String {
    let source = source.trim_start_matches(BYTE_ORDER_MARK);
    let lexed = lex(source);
    if lexed.errors.iter().any(|e| e.kind != ErrorKind::Limit) {
        return source.to_owned();
    }
    let mut fixed = String::with_capacity(source.len() + 1);
    for line in lines(source) {
        // A valid string reaches the end of a line only in a gap, which is no part of its value.
        let ends_in_gap = within(&lexed.strings, line.start + line.text.len());
        let kept = match ends_in_gap {
            true => line.text.trim_end_matches('\r'),
            false => line.content(),
        };
        for (offset, character) in kept.char_indices() {
            let at = line.start + offset;
            match character {
                '\t' | '\r' if within(&lexed.strings, at) => fixed.push(character),
                '\t' => fixed.push_str(TAB_AS_SPACES),
                '\r' if !within(&lexed.comments, at) => end_line(&mut fixed),
                _ => fixed.push(character),
            }
        }
        match ends_in_gap {
            true => fixed.push('\n'),
            false => end_line(&mut fixed),
        }
    }
    fixed
}

/// Each comment's first carriage return that has more of the comment after it. An editor shows that
/// text as code and Pact skips it, so a file with CR line endings can be one long comment.
pub fn comment_overruns(file: &File) -> impl Iterator<Item = SyntaxError> {
    file.comments.iter().filter_map(|comment| {
        let offset = comment.text(file.source).trim_end().find('\r')?;
        let at = comment.range().start + offset;
        Some(SyntaxError {
            kind: ErrorKind::Lexical,
            span: Span::new(at, at + 1),
            message: "a lone carriage return does not end a comment, so Pact skips the text after \
                      it: save the file with LF line endings"
                .into(),
        })
    })
}

/// Ends the last line of `text`, unless that would make a second blank line.
fn end_line(text: &mut String) {
    text.truncate(text.trim_end_matches(' ').len());
    if text != "\n" && !text.ends_with("\n\n") {
        text.push('\n');
    }
}

/// A line without its LF or CRLF.
struct Line<'s> {
    start: usize,
    text: &'s str,
}

impl<'s> Line<'s> {
    fn content(&self) -> &'s str {
        self.text.trim_end_matches(BLANKS)
    }

    fn offsets_of(&self, byte: u8) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(byte, self.text.as_bytes()).map(|offset| self.start + offset)
    }
}

fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    source.split_inclusive('\n').scan(0, |next, whole| {
        let start = std::mem::replace(next, *next + whole.len());
        let text = whole.lines().next().unwrap_or_default();
        Some(Line { start, text })
    })
}

/// Whether the byte `at` is in one of the sorted `spans`.
fn within(spans: &[Span], at: usize) -> bool {
    let next = spans.partition_point(|span| span.range().end <= at);
    spans
        .get(next)
        .is_some_and(|span| span.range().contains(&at))
}
