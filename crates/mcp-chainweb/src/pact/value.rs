//! Turns Pact's JSON encoding of a value into plain JSON.
//!
//! An integer becomes a number, or a string of digits beyond 2^53 - 1. A decimal becomes a string
//! with a point, so that no client rounds it or takes it for an integer. A time becomes a string.

use serde_json::Value;

use super::Decimal;

const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;
const NEAR_EXPONENTS: std::ops::RangeInclusive<i32> = -40..=40;

/// Unwraps `value` at every depth.
pub fn plain(mut value: Value) -> Value {
    unwrap(&mut value);
    value
}

/// [`plain`], in place.
pub fn unwrap(value: &mut Value) {
    match value {
        Value::Number(number) => *value = with_point(number.as_str()).into(),
        Value::Array(items) => items.iter_mut().for_each(unwrap),
        Value::Object(fields) => {
            let only = fields.iter().next().filter(|_| fields.len() == 1);
            match only.and_then(|(name, inner)| wrapped(name, inner)) {
                Some(inner) => *value = inner,
                None => fields.values_mut().for_each(unwrap),
            }
        }
        _ => {}
    }
}

/// A far exponent is left as it is, so that a short text cannot become a huge one.
fn with_point(number: &str) -> String {
    let is_near = |exponent: &str| {
        exponent
            .parse()
            .is_ok_and(|exponent| NEAR_EXPONENTS.contains(&exponent))
    };
    match number.split_once(['e', 'E']) {
        None if !number.contains('.') => format!("{number}.0"),
        Some((_, exponent)) if is_near(exponent) => number
            .parse::<Decimal>()
            .map_or(number.into(), String::from),
        _ => number.into(),
    }
}

/// A user's object may have one field of these names too, so the inner value must have the form
/// that Pact gives it.
fn wrapped(name: &str, inner: &Value) -> Option<Value> {
    let is_wrapper = match (name, inner) {
        ("int", Value::Number(number)) => number.as_i64().is_some_and(is_safe),
        ("int", Value::String(text)) => is_large_integer(text),
        ("decimal", Value::String(text)) => match text.split_once('.') {
            Some((whole, fraction)) => is_integer(whole) && is_digits(fraction),
            None => return is_large_integer(text).then(|| format!("{text}.0").into()),
        },
        ("time", Value::String(text)) => has_shape(text, "0000-00-00T00:00:00Z"),
        ("timep", Value::String(text)) => has_shape(text, "0000-00-00T00:00:00.000000Z"),
        _ => false,
    };
    is_wrapper.then(|| inner.clone())
}

fn is_safe(integer: i64) -> bool {
    integer.unsigned_abs() <= LARGEST_SAFE_INTEGER
}

fn is_large_integer(text: &str) -> bool {
    is_integer(text) && !text.parse().is_ok_and(is_safe)
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    is_digits(digits) && (digits == "0" || !digits.starts_with('0'))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In `shape`, `0` stands for any digit.
fn has_shape(text: &str, shape: &str) -> bool {
    let masked = text
        .bytes()
        .map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    masked.eq(shape.bytes())
}
