//! String literals: where one ends, and what it stands for.

use std::borrow::Cow;

use super::Span;

/// A `"string"` or a `'symbol`, which Pact treats alike.
#[derive(Clone, Copy, Debug)]
pub struct Str<'s> {
    /// The text between the quotes, with its escapes as written.
    pub raw: &'s str,
    /// The literal with its quotes.
    pub span: Span,
}

impl<'s> Str<'s> {
    /// The string that the literal stands for.
    pub fn value(&self) -> Cow<'s, str> {
        if !self.raw.contains('\\') {
            return Cow::Borrowed(self.raw);
        }
        let mut value = String::with_capacity(self.raw.len());
        let mut chars = self.raw.chars();
        while let Some(c) = chars.next() {
            if c != '\\' {
                value.push(c);
                continue;
            }
            match chars.next() {
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(blank) if is_blank(blank) => drop(chars.find(|&c| !is_blank(c))),
                other => value.extend(other),
            }
        }
        Cow::Owned(value)
    }
}

/// Haskell's `isSpace`.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// How far a string literal reaches.
pub(super) struct Extent {
    pub end: usize,
    pub closed: bool,
    /// The first thing in it that Pact refuses.
    pub fault: Option<(Span, &'static str)>,
}

const LINE_BREAK: &str = "a string cannot hold a line break: close it, or end the line with `\\` \
                          and start the next one with `\\`";
const BAD_GAP: &str = "a `\\` before a blank continues the string, and needs a second `\\` where \
                       the text goes on";
const BAD_ESCAPE: &str = "unknown escape: a string may hold `\\n`, `\\t`, `\\\\`, `\\\"` and `\\'`";
const UNCLOSED: &str = "this string is never closed";

/// Scans the string whose opening quote is `quote`.
pub(super) fn scan(source: &str, quote: Span) -> Extent {
    let bytes = source.as_bytes();
    let mut at = quote.end as usize;
    let mut fault = None;
    let mut runs_over_lines = false;
    loop {
        let rest = bytes.get(at..).unwrap_or_default();
        let Some(skip) = rest
            .iter()
            .position(|b| matches!(b, b'"' | b'\\' | b'\n' | b'\r'))
        else {
            return Extent {
                end: bytes.len(),
                closed: false,
                fault: Some((quote, UNCLOSED)),
            };
        };
        at += skip;
        match rest.get(skip) {
            Some(b'"') => {
                return Extent {
                    end: at + 1,
                    closed: true,
                    fault,
                };
            }
            Some(b'\\') => {
                let (end, problem) = escape(source, at);
                fault = fault.or(problem.map(|message| (Span::new(at, at + 1), message)));
                at = end;
            }
            _ if runs_over_lines || closes_on_a_later_line(source, at) => {
                runs_over_lines = true;
                fault = fault.or(Some((quote, LINE_BREAK)));
                at += 1;
            }
            _ => {
                return Extent {
                    end: at,
                    closed: false,
                    fault: Some((quote, UNCLOSED)),
                };
            }
        }
    }
}

/// The end of the escape whose backslash is at `at`, and what is wrong with it.
fn escape(source: &str, at: usize) -> (usize, Option<&'static str>) {
    let rest = source.get(at + 1..).unwrap_or_default();
    match rest.chars().next() {
        Some('n' | 't' | '\\' | '"' | '\'') => (at + 2, None),
        Some(blank) if is_blank(blank) => {
            let after = rest.trim_start_matches(is_blank);
            let end = source.len() - after.len();
            if after.starts_with('\\') {
                (end + 1, None)
            } else {
                (end, Some(BAD_GAP))
            }
        }
        _ => (at + 1, Some(BAD_ESCAPE)),
    }
}

/// Tells text that runs over several lines from a forgotten quote, so that one fault does not
/// turn every later string inside out: the next line with a quote has an odd number of them.
fn closes_on_a_later_line(source: &str, at: usize) -> bool {
    let rest = source.get(at..).unwrap_or_default();
    let line = rest
        .split(['\r', '\n'])
        .find(|line| line.contains('"'))
        .unwrap_or_default();
    (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1
}
