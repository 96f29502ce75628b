//! Checks a call's arguments against the input schema, and mends what clients commonly get wrong.
//!
//! No message repeats a value, since any value may be a key that was put in the wrong place.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use regex::Regex;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

use super::schema::Schema;
use crate::{ToolError, cap};

/// Past this, a JavaScript client has probably rounded the number already.
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

/// Converts `arguments` by `schema`, checks them, and builds the tool's own type.
pub(super) fn parse<T: DeserializeOwned>(
    mut arguments: Value,
    schema: &Schema,
) -> Result<T, ToolError> {
    conform(&mut arguments, schema).map_err(Fault::into_error)?;
    // Through text, since `from_value` passes some long numbers through a float.
    let text = serde_json::to_vec(&arguments).map_err(ToolError::internal)?;
    drop(arguments);
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&text)).map_err(
        |error| {
            let cause = error.inner().to_string();
            let cause = cause
                .rsplit_once(" at line ")
                .map_or(cause.as_str(), |(cause, _)| cause);
            ToolError::invalid_argument(format!("`{}` is invalid: {cause}", error.path()))
        },
    )
}

/// What is wrong, and the way to it from the inside out.
struct Fault {
    place: String,
    problem: String,
}

impl Fault {
    fn new(problem: impl Into<String>) -> Self {
        Self {
            place: String::new(),
            problem: problem.into(),
        }
    }

    fn inside(mut self, step: &str) -> Self {
        self.place.insert_str(0, step);
        self
    }

    fn into_error(self) -> ToolError {
        ToolError::invalid_argument(match self.place.strip_prefix('.') {
            Some(place) => format!("`{}` {}", cap::shorten(place, 60), self.problem),
            None => format!("the arguments {}", self.problem),
        })
    }
}

fn conform(value: &mut Value, schema: &Schema) -> Result<(), Fault> {
    if let Some(wanted) = schema.get("type").and_then(Value::as_str) {
        convert(value, wanted)?;
    }
    if let Some(Value::Array(allowed)) = schema.get("enum")
        && !allowed.contains(value)
    {
        let allowed: Vec<String> = allowed.iter().map(Value::to_string).collect();
        return Err(Fault::new(format!("must be one of {}", allowed.join(", "))));
    }
    match value {
        Value::Number(number) => within(
            number.as_f64().unwrap_or(f64::INFINITY),
            schema,
            ["minimum", "maximum"],
            "be",
            "",
        ),
        Value::String(text) => {
            within(
                text.chars().count() as f64,
                schema,
                ["minLength", "maxLength"],
                "have",
                " character(s)",
            )?;
            match schema.get("pattern").and_then(Value::as_str) {
                Some(pattern) if !matches(pattern, text) => {
                    Err(Fault::new(format!("must match {pattern}")))
                }
                _ => Ok(()),
            }
        }
        Value::Array(items) => {
            within(
                items.len() as f64,
                schema,
                ["minItems", "maxItems"],
                "have",
                " item(s)",
            )?;
            let Some(Value::Object(schema)) = schema.get("items") else {
                return Ok(());
            };
            items.iter_mut().enumerate().try_for_each(|(index, item)| {
                conform(item, schema).map_err(|fault| fault.inside(&format!("[{index}]")))
            })
        }
        Value::Object(fields) => conform_fields(fields, schema),
        _ => Ok(()),
    }
}

fn conform_fields(fields: &mut Map<String, Value>, schema: &Schema) -> Result<(), Fault> {
    let none = Map::new();
    let known = schema
        .get("properties")
        .and_then(Value::as_object)
        .unwrap_or(&none);
    // Models write `null` for an argument that they mean to leave out.
    fields.retain(|name, value| !(value.is_null() && known.contains_key(name)));
    for (name, value) in fields.iter_mut() {
        let checked = match known
            .get(name)
            .or_else(|| schema.get("additionalProperties"))
        {
            Some(Value::Object(schema)) => conform(value, schema),
            Some(Value::Bool(false)) if known.is_empty() => {
                Err(Fault::new("is unknown; no arguments are taken"))
            }
            Some(Value::Bool(false)) => {
                let valid: Vec<&str> = known.keys().map(String::as_str).collect();
                Err(Fault::new(format!(
                    "is unknown; the valid names are {}",
                    valid.join(", ")
                )))
            }
            _ => Ok(()),
        };
        checked.map_err(|fault| fault.inside(&format!(".{name}")))?;
    }
    let required = schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    match required
        .filter_map(Value::as_str)
        .find(|name| !fields.contains_key(*name))
    {
        Some(name) => Err(Fault::new("is required").inside(&format!(".{name}"))),
        None => Ok(()),
    }
}

fn convert(value: &mut Value, wanted: &str) -> Result<(), Fault> {
    if let Value::String(text) = value
        && wanted != "string"
        && let Ok(parsed @ (Value::Number(_) | Value::Bool(_) | Value::Array(_) | Value::Object(_))) =
            serde_json::from_str(text)
    {
        *value = parsed;
    }
    match (wanted, &*value) {
        ("string", Value::Number(number)) => {
            let exact =
                whole(number).filter(|whole| whole.unsigned_abs() <= LARGEST_EXACT_INTEGER.into());
            let problem = "must be a string: a JSON number with a fraction or above 2^53 may have lost digits, so send it in quotes";
            *value = exact.ok_or_else(|| Fault::new(problem))?.to_string().into();
        }
        ("integer", Value::Number(number)) => {
            let whole = whole(number).and_then(Number::from_i128);
            *value = whole
                .ok_or_else(|| {
                    Fault::new("must be a whole number, written out in at most 38 digits")
                })?
                .into();
        }
        (wanted, given) if wanted != kind(given) => {
            return Err(Fault::new(format!(
                "must be of type {wanted}, not {}",
                kind(given)
            )));
        }
        _ => {}
    }
    Ok(())
}

/// The integer that `5` or `5.0` stands for.
fn whole(number: &Number) -> Option<i128> {
    let text = number.to_string();
    let (digits, fraction) = text.split_once('.').unwrap_or((&text, ""));
    digits
        .parse()
        .ok()
        .filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn within(
    size: f64,
    schema: &Schema,
    [least, most]: [&str; 2],
    verb: &str,
    unit: &str,
) -> Result<(), Fault> {
    let bound = |keyword| schema.get(keyword).and_then(Value::as_f64);
    match (bound(least), bound(most)) {
        (Some(least), _) if size < least => {
            Err(Fault::new(format!("must {verb} at least {least}{unit}")))
        }
        (_, Some(most)) if size > most => {
            Err(Fault::new(format!("must {verb} at most {most}{unit}")))
        }
        _ => Ok(()),
    }
}

/// Patterns come from the server's own schemas, so the cache stays small.
fn matches(pattern: &str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<String, Option<Regex>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let regex = compiled
        .entry(pattern.to_owned())
        .or_insert_with(|| Regex::new(pattern).ok());
    regex.as_ref().is_some_and(|regex| regex.is_match(text))
}
