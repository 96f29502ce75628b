//! Keeps a result within [`LIMIT`] bytes, as valid JSON of the same shape.
//!
//! The longest texts lose their middle and the longest lists their end. The result then has
//! `truncated: true` and an `omitted` list that says what is missing, and each inner object with a
//! boolean `truncated` of its own has it set when something inside it was cut.
//!
//! The cap bounds what a client receives, not the work or memory that went into the result.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::sanitize;

/// The most bytes that a whole serialized result may take.
pub const LIMIT: usize = 204_800;

/// Room for the JSON-RPC message around the payload.
const ENVELOPE: usize = 512;
const MOST_NOTES: usize = 20;
/// Objects with no more fields than this keep them all, since a schema may require them.
const WHOLE_OBJECT_FIELDS: usize = 64;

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
pub fn apply(result: Value) -> Option<(Value, String)> {
    if let Some(text) = text_if_it_fits(&result) {
        return Some((result, text));
    }
    let (mut low, mut high, mut best) = (0, LIMIT / 4, None);
    // The level may be of any magnitude, and each attempt makes a copy, so near enough will do.
    while low + low / 32 < high {
        let level = (low * high).isqrt();
        let shorter = Cut::at(level).result(&result);
        match shorter.and_then(|value| text_if_it_fits(&value).map(|text| (value, text))) {
            Some(fitting) => (low, best) = (level + 1, Some(fitting)),
            None => high = level,
        }
    }
    best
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

/// One attempt to shorten a result. Each method gives up once the copy is surely too large.
struct Cut {
    text_bytes: usize,
    list_items: usize,
    room: usize,
    path: Vec<String>,
    cuts: usize,
    notes: Vec<String>,
}

impl Cut {
    /// Lists of up to 100 items are cut last: a batch should lose log text, not verdicts.
    fn at(level: usize) -> Self {
        Self {
            text_bytes: (16 * level).max(128),
            list_items: level.max((8 * level).min(100)),
            room: LIMIT / 2,
            path: Vec::new(),
            cuts: 0,
            notes: Vec::new(),
        }
    }

    fn result(mut self, result: &Value) -> Option<Value> {
        let mut shorter = self.value(result)?;
        if self.cuts > MOST_NOTES {
            self.notes
                .push(format!("and {} more cuts", self.cuts - MOST_NOTES));
        }
        if let Value::Object(fields) = &mut shorter {
            fields.insert("truncated".into(), true.into());
            fields.insert("omitted".into(), self.notes.into());
        }
        Some(shorter)
    }

    fn value(&mut self, value: &Value) -> Option<Value> {
        self.room = self.room.checked_sub(1)?;
        match value {
            Value::String(text) => self.text(text).map(Value::String),
            Value::Array(items) => self.list(items),
            Value::Object(fields) => self.object(fields),
            scalar => Some(scalar.clone()),
        }
    }

    fn text(&mut self, text: &str) -> Option<String> {
        self.room = self.room.checked_sub(text.len().min(self.text_bytes))?;
        self.note(text.len(), self.text_bytes, "bytes");
        Some(shorten(text, self.text_bytes).into_owned())
    }

    fn list(&mut self, items: &[Value]) -> Option<Value> {
        self.note(items.len(), self.list_items, "items");
        let kept = items.iter().take(self.list_items).enumerate();
        kept.map(|(index, item)| self.inside(index.to_string(), item))
            .collect()
    }

    fn object(&mut self, fields: &Map<String, Value>) -> Option<Value> {
        let (cuts_before, most) = (self.cuts, self.list_items.max(WHOLE_OBJECT_FIELDS));
        self.note(fields.len(), most, "fields");
        let mut kept = Map::new();
        for (key, field) in fields.iter().take(most) {
            kept.insert(
                self.text(key)?,
                self.inside(shorten(key, 64).into_owned(), field)?,
            );
        }
        if let Some(Value::Bool(truncated)) = kept.get_mut("truncated") {
            *truncated |= self.cuts > cuts_before;
        }
        Some(kept.into())
    }

    fn inside(&mut self, step: String, value: &Value) -> Option<Value> {
        self.path.push(step);
        let shorter = self.value(value);
        self.path.pop();
        shorter
    }

    fn note(&mut self, size: usize, most: usize, unit: &str) {
        if size > most {
            self.cuts += 1;
            if self.cuts <= MOST_NOTES {
                let note = format!("/{}: {} of {size} {unit}", self.path.join("/"), size - most);
                self.notes.push(sanitize::text(&note).into_owned());
            }
        }
    }
}
