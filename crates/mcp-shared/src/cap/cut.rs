//! Finds how much of a result can stay, and removes the rest.

use serde_json::{Map, Value};

use super::{ENVELOPE, LIMIT, shorten};
use crate::sanitize;

/// Room for the notes in `omitted`. The cuts that it cannot hold are only counted.
const NOTES_ROOM: usize = 3072;
/// Room for that count, and for the two fields that are added.
const FIELDS_ROOM: usize = 256;
const MOST_NOTES: usize = 20;
/// Objects with no more fields than this keep them all, since a schema may require them.
const WHOLE_OBJECT_FIELDS: usize = 64;

/// Shortens `result` as little as will make it fit, if anything will.
pub(super) fn to_fit(result: &mut Value) -> Option<()> {
    let mut cut = Cut {
        bounds: Bounds::widest_for(result)?,
        path: String::new(),
        cuts: 0,
        notes: Vec::new(),
        notes_room: NOTES_ROOM,
    };
    cut.value(result);
    if cut.cuts > cut.notes.len() {
        let unnoted = cut.cuts - cut.notes.len();
        cut.notes.push(format!("and {unnoted} more cuts"));
    }
    if let Value::Object(fields) = result {
        fields.insert("truncated".into(), true.into());
        fields.insert("omitted".into(), cut.notes.into());
    }
    Some(())
}

/// The most that stays of each text, list and object.
#[derive(Clone, Copy)]
struct Bounds {
    bytes: usize,
    items: usize,
    fields: usize,
}

impl Bounds {
    /// Lists of up to 100 items are cut last: a batch should lose log text, not verdicts.
    fn at(level: usize) -> Self {
        let items = level.max((8 * level).min(100));
        Self {
            bytes: (16 * level).max(128),
            items,
            fields: items.max(WHOLE_OBJECT_FIELDS),
        }
    }

    fn widest_for(result: &Value) -> Option<Self> {
        let room = LIMIT - ENVELOPE - NOTES_ROOM - FIELDS_ROOM;
        let (mut low, mut high, mut widest) = (0, LIMIT / 4, None);
        // The level may be of any magnitude, and near enough will do.
        while low + low / 32 < high {
            let level = (low * high).isqrt();
            let bounds = Self::at(level);
            match bounds.room_after(result, room) {
                Some(_) => (low, widest) = (level + 1, Some(bounds)),
                None => high = level,
            }
        }
        widest
    }

    /// What is left of `room` once it holds both copies of `value`, cut to these bounds.
    fn room_after(self, value: &Value, room: usize) -> Option<usize> {
        // Each value is charged for a comma.
        let after = |bytes: usize| room.checked_sub(2 * (bytes + 1));
        match value {
            Value::Null | Value::Bool(_) => after("false".len()),
            Value::Number(number) => after(number.as_str().len()),
            Value::String(text) => self.room_after_text(text, room),
            Value::Array(items) => (items.iter().take(self.items))
                .try_fold(after(2)?, |room, item| self.room_after(item, room)),
            Value::Object(fields) => (fields.iter().take(self.fields))
                .try_fold(after(2)?, |room, (key, field)| {
                    self.room_after(field, self.room_after_text(key, room)?)
                }),
        }
    }

    fn room_after_text(self, text: &str, room: usize) -> Option<usize> {
        room.checked_sub(2 * text.len().min(self.bytes))?;
        room.checked_sub(cost(&shorten(text, self.bytes)))
    }
}

/// The bytes that `text` and the mark after it take as JSON, plus those of that JSON as a string.
fn cost(text: &str) -> usize {
    let escapes = text.bytes().map(|byte| match byte {
        b'"' | b'\\' => 4,
        b'\n' | b'\r' | b'\t' => 3,
        ..0x20 => 11,
        _ => 0,
    });
    2 * text.len() + escapes.sum::<usize>() + r#""",\"\","#.len()
}

struct Cut {
    bounds: Bounds,
    path: String,
    cuts: usize,
    notes: Vec<String>,
    notes_room: usize,
}

impl Cut {
    fn value(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => self.list(items),
            Value::Object(fields) => self.object(fields),
            _ => {}
        }
    }

    fn text(&mut self, text: &mut String) {
        if self.note(text.len(), self.bounds.bytes, "bytes") {
            *text = shorten(text, self.bounds.bytes).into_owned();
        }
    }

    fn list(&mut self, items: &mut Vec<Value>) {
        self.note(items.len(), self.bounds.items, "items");
        items.truncate(self.bounds.items);
        for (index, item) in items.iter_mut().enumerate() {
            self.inside(&index.to_string(), item);
        }
    }

    fn object(&mut self, fields: &mut Map<String, Value>) {
        let (cuts_before, bounds) = (self.cuts, self.bounds);
        if self.note(fields.len(), bounds.fields, "fields")
            || fields.keys().any(|key| key.len() > bounds.bytes)
        {
            for (mut key, field) in std::mem::take(fields).into_iter().take(bounds.fields) {
                self.text(&mut key);
                fields.insert(key, field);
            }
        }
        for (key, field) in fields.iter_mut() {
            self.inside(&shorten(key, 64), field);
        }
        if let Some(Value::Bool(truncated)) = fields.get_mut("truncated") {
            *truncated |= self.cuts > cuts_before;
        }
    }

    fn inside(&mut self, step: &str, value: &mut Value) {
        let length = self.path.len();
        self.path.extend(["/", step]);
        self.value(value);
        self.path.truncate(length);
    }

    /// Records a cut, if `size` calls for one.
    fn note(&mut self, size: usize, most: usize, unit: &str) -> bool {
        if size <= most {
            return false;
        }
        self.cuts += 1;
        if self.cuts <= MOST_NOTES {
            let place = self.path.strip_prefix('/').unwrap_or_default();
            let note = format!("/{place}: {} of {size} {unit}", size - most);
            let note = sanitize::text(&note);
            if let Some(room) = self.notes_room.checked_sub(cost(&note)) {
                self.notes_room = room;
                self.notes.push(note.into_owned());
            }
        }
        true
    }
}
