//! Keeps a result within [`LIMIT`] bytes, as valid JSON of the same shape.
//!
//! The longest texts lose their middle and the longest lists their end. The result then has
//! `truncated: true` and an `omitted` list that says what is missing, and each inner object with a
//! boolean `truncated` of its own has it set when something inside it was cut.
//!
//! The cap bounds what a client receives, not the work or memory that went into the result.

mod cut;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::sanitize;

/// The most bytes that a whole serialized result may take.
pub const LIMIT: usize = 204_800;

/// Room for the JSON-RPC message around the payload.
const ENVELOPE: usize = 512;

/// Whether `result`, once sanitized, would pass the cap whole. A tool whose result is useless when
/// shortened, such as a transaction to sign, asks this first and refuses.
pub fn fits(result: &impl Serialize) -> bool {
    let Some(text) = text_if_it_fits(result) else {
        return false;
    };
    // Only these can be escaped, and an escape adds at most 15 bytes to the two copies.
    let escapable = text
        .bytes()
        .filter(|byte| matches!(byte, b'<' | b'[' | b'`' | b':' | b'\\' | 0x7f..))
        .count();
    3 * text.len() + 15 * escapable + ENVELOPE <= LIMIT
        || serde_json::to_value(result).is_ok_and(|mut value| {
            sanitize::json(&mut value);
            text_if_it_fits(&value).is_some()
        })
}

/// Returns `result`, shortened if need be, with its JSON text. MCP sends both, and the two together
/// fit the limit. `None` means that no shortening helps, as with one enormous number.
pub fn apply(mut result: Value) -> Option<(Value, String)> {
    let text = text_if_it_fits(&result).or_else(|| {
        cut::to_fit(&mut result)?;
        text_if_it_fits(&result)
    })?;
    Some((result, text))
}

/// Keeps about `most_bytes` of the head and tail of `text`, with a mark where the rest was.
pub fn shorten(text: &str, most_bytes: usize) -> Cow<'_, str> {
    if text.len() <= most_bytes {
        return Cow::Borrowed(text);
    }
    let head = &text[..text.floor_char_boundary(most_bytes / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - most_bytes / 2)..];
    let left_out = text.len() - head.len() - tail.len();
    // A cut can leave a marker where there was none: `<system` out of `<systemd`.
    sanitize::text(&format!("{head}…[{left_out} bytes left out]…{tail}"))
        .into_owned()
        .into()
}

fn text_if_it_fits(value: &impl Serialize) -> Option<String> {
    let mut buffer = Bounded(Vec::new());
    serde_json::to_writer(&mut buffer, value).ok()?;
    let escapes = buffer
        .0
        .iter()
        .filter(|byte| matches!(byte, b'"' | b'\\'))
        .count();
    (2 * buffer.0.len() + escapes + ENVELOPE <= LIMIT).then(|| String::from_utf8(buffer.0).ok())?
}

/// Fails as soon as the text is too long, so that a huge result costs no more than a large one.
struct Bounded(Vec<u8>);

impl std::io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > LIMIT / 2 {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
