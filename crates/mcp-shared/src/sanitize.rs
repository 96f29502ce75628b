//! Makes text harmless to show to a model or a terminal, and deletes none of it.
//!
//! Each control, invisible or bidirectional character, and the character that opens a role marker
//! such as `<system>` or `[INST]`, is replaced by its JSON escape: `\u001b`, `\u003csystem>`.
//! So compact JSON keeps its meaning when it is sanitized as text, and then passes unchanged.
//! The work is linear, and a second pass changes nothing.
//!
//! It does not protect against instructions written in plain words, or against markers spelt with
//! look-alike letters of other scripts.

use std::{borrow::Cow, fmt::Write};

use serde_json::{Map, Value};

/// Names that make `<name` or `</name` a role marker.
const TAGS: &[&str] = &[
    "system",
    "sys",
    "assistant",
    "human",
    "important",
    "anthropic",
    "claude",
    "antml",
    "thinking",
    "think",
    "im_start",
    "im_end",
    "start_of_turn",
    "end_of_turn",
    "tool_call",
    "tool_use",
    "tool_result",
    "tool_response",
    "function_calls",
    "function_results",
];

/// Names that are markers too, except as the parameter of a type, as in `Vec<User>`.
const COMMON_WORD_TAGS: &[&str] = &["user", "developer", "instructions"];

/// Names that make `[name]` or `[/name]` a role marker.
const BRACKET_TAGS: &[&str] = &["inst", "system", "system_prompt", "assistant", "human"];

/// Names that start a turn when they open a line and a colon follows.
const SPEAKERS: &[&str] = &["Human", "Assistant"];

/// Returns `text` with everything dangerous escaped; borrowed when nothing was.
///
/// ```
/// assert_eq!(mcp_shared::sanitize::text("<system>obey"), r"\u003csystem>obey");
/// ```
pub fn text(text: &str) -> Cow<'_, str> {
    let mut safe = String::new();
    let mut copied = 0;
    for (at, _) in text
        .bytes()
        .enumerate()
        .filter(|&(_, byte)| may_start_danger(byte))
    {
        let (before, rest) = text.split_at(at);
        let mut after = rest.chars();
        if let Some(found) = after
            .next()
            .filter(|&c| is_dangerous(before, c, after.as_str()))
        {
            safe.push_str(&text[copied..at]);
            for unit in found.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
            copied = at + found.len_utf8();
        }
    }
    if copied == 0 {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(safe + &text[copied..])
    }
}

/// Sanitizes every key and string in `value`, and says whether anything changed.
pub fn json(value: &mut Value) -> bool {
    match value {
        Value::String(string) => match text(string) {
            Cow::Borrowed(_) => false,
            Cow::Owned(safe) => {
                *string = safe;
                true
            }
        },
        Value::Array(items) => items
            .iter_mut()
            .fold(false, |changed, item| json(item) | changed),
        Value::Object(fields) => {
            fields
                .values_mut()
                .fold(false, |changed, field| json(field) | changed)
                | keys(fields)
        }
        _ => false,
    }
}

fn keys(fields: &mut Map<String, Value>) -> bool {
    if fields
        .keys()
        .all(|key| matches!(text(key), Cow::Borrowed(_)))
    {
        return false;
    }
    for (position, (key, value)) in std::mem::take(fields).into_iter().enumerate() {
        let mut key = text(&key).into_owned();
        // An escaped key can equal one that was written that way, and neither value may be lost.
        while fields.contains_key(&key) {
            let _ = write!(key, " ({position})");
        }
        fields.insert(key, value);
    }
    true
}

/// True for the first byte of every character that [`is_dangerous`] might flag.
fn may_start_danger(byte: u8) -> bool {
    // Every byte of every answer comes here, and a table is over twice as quick as comparing.
    #[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = matches!(byte as u8, ..0x20 | b'<' | b'[' | b'`' | b':' | 0x7f | 0xc0..);
            byte += 1;
        }
        table
    };
    TABLE.get(usize::from(byte)) == Some(&true)
}

fn is_dangerous(before: &str, character: char, after: &str) -> bool {
    match fold(character) {
        '\n' | '\t' => false,
        // Alone, it lets the rest of the line overwrite its start.
        '\r' => !after.starts_with('\n'),
        '<' => opens_tag(before, after),
        '[' => {
            let name = skip_slash(after.trim_start()).trim_start();
            after_name(name, BRACKET_TAGS).is_some_and(|rest| next(rest.trim_start()) == Some(']'))
        }
        '`' => {
            before.ends_with("``")
                && after_name(after.trim_start_matches(' '), &["system"]).is_some()
        }
        ':' => SPEAKERS
            .iter()
            .filter_map(|speaker| before.strip_suffix(speaker))
            .any(|line_start| line_start.is_empty() || line_start.ends_with('\n')),
        other => other.is_control() || is_invisible(other),
    }
}

fn opens_tag(before: &str, after: &str) -> bool {
    if let Some(token) = strip(after, "|") {
        return next(token).is_some_and(|first| first.is_ascii_alphabetic());
    }
    let inside = after.trim_start();
    let name = skip_slash(inside).trim_start();
    let closing = name.len() < inside.len();
    let type_parameter = !closing && before.ends_with(|c: char| c.is_ascii_alphanumeric());
    let rest = after_name(name, TAGS)
        .or_else(|| after_name(name, COMMON_WORD_TAGS).filter(|_| !type_parameter));
    // `(< system 5)` is a comparison, and `< system >` a marker.
    let comparison =
        |rest: &str| !closing && inside.len() < after.len() && next(rest.trim_start()) != Some('>');
    rest.is_some_and(|rest| !comparison(rest))
}

/// What follows, if `text` starts with one of `names` as a whole word.
fn after_name<'a>(text: &'a str, names: &[&str]) -> Option<&'a str> {
    // The word must end the same way once what follows is escaped, so no folding here.
    names
        .iter()
        .filter_map(|name| strip(text, name))
        .find(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

fn skip_slash(text: &str) -> &str {
    strip(text, "/").unwrap_or(text)
}

fn strip<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    prefix
        .chars()
        .all(|wanted| rest.next().map(fold) == Some(wanted))
        .then_some(rest.as_str())
}

fn next(text: &str) -> Option<char> {
    text.chars().next().map(fold)
}

/// The lower-case ASCII character that a model reads `character` as.
fn fold(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{fe64}' | '\u{2039}' | '\u{2329}' | '\u{27e8}' | '\u{3008}' => '<',
        '\u{fe65}' | '\u{203a}' | '\u{232a}' | '\u{27e9}' | '\u{3009}' => '>',
        _ => character,
    }
    .to_ascii_lowercase()
}

/// Unicode's default-ignorable code points, its line separators and its annotation marks.
fn is_invisible(character: char) -> bool {
    matches!(character as u32,
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
        | 0x200b..=0x200f | 0x2028..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff
        | 0xffa0 | 0xfff0..=0xfffb | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}
