//! Reads the values that have no members. Each error says what is wrong, to follow "but".

use fuels::types::U256;
use serde_json::Value;

use super::given::Given;
use super::spelling;
use crate::ids;

/// Above this, a JSON number may have been rounded on its way here.
const MAX_EXACT: u64 = 1 << 53;

pub fn unit(given: Given) -> Result<(), String> {
    match (given, given.text()) {
        (Given::Json(Value::Null), _) | (_, Some("" | "()" | "null")) => Ok(()),
        (Given::Json(Value::Array(items)), _) if items.is_empty() => Ok(()),
        _ => Err(format!("{}; write null or ()", given.wrong_kind())),
    }
}

pub fn boolean(given: Given) -> Result<bool, String> {
    match (given, given.text()) {
        (Given::Json(Value::Bool(value)), _) => Ok(*value),
        (_, Some("true")) => Ok(true),
        (_, Some("false")) => Ok(false),
        _ => Err(format!("{}; write true or false", given.wrong_kind())),
    }
}

/// An integer of `bits` bits.
pub fn integer<T: TryFrom<U256>>(given: Given, bits: usize) -> Result<T, String> {
    let not_whole = || "it is not a whole number from 0 up, in decimal or 0x hex".to_owned();
    let too_large = || format!("it is above the largest, {}", U256::MAX >> (256 - bits));
    let value = match (given, given.text()) {
        (Given::Json(Value::Number(number)), _) => match number.as_u64() {
            Some(exact @ ..=MAX_EXACT) => exact.into(),
            _ if number
                .as_f64()
                .is_none_or(|rough| rough >= MAX_EXACT as f64) =>
            {
                return Err(
                    "a JSON number above 2^53 may have been rounded; send it as a string".into(),
                );
            }
            _ => return Err(not_whole()),
        },
        (_, Some(text)) => {
            let text = spelling::inside(text, '"', '"').unwrap_or(text);
            let (digits, radix) = match ids::after_prefix(text) {
                Some(digits) => (digits, 16),
                None => (text.strip_prefix('+').unwrap_or(text), 10),
            };
            if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
                return Err(not_whole());
            }
            U256::from_str_radix(digits, radix).map_err(|_| too_large())?
        }
        _ => return Err(given.wrong_kind()),
    };
    T::try_from(value).map_err(|_| too_large())
}

pub fn b256(given: Given) -> Result<[u8; 32], String> {
    ids::parse_id(hex_text(given)?).map_err(|error| error.to_string())
}

pub fn bytes(given: Given) -> Result<Vec<u8>, String> {
    ids::parse_bytes(hex_text(given)?).map_err(|error| error.to_string())
}

/// The bytes of a string. `{"text": …}` is always literal, and `{"hex": …}` need not be UTF-8.
pub fn string(given: Given) -> Result<Vec<u8>, String> {
    match (given, given.only_entry()) {
        (Given::Spelt(text), _) => Ok(spelling::unquote(text)
            .unwrap_or_else(|| text.into())
            .into()),
        (Given::Json(Value::String(text)), _) | (_, Some(("text", Value::String(text)))) => {
            Ok(text.clone().into())
        }
        (_, Some(("hex", digits))) => bytes(Given::Json(digits)),
        _ => Err(given.wrong_kind()),
    }
}

fn hex_text(given: Given<'_>) -> Result<&str, String> {
    let text = given
        .text()
        .ok_or_else(|| format!("{}; write hex in a string", given.wrong_kind()))?;
    Ok(spelling::inside(text, '"', '"').unwrap_or(text))
}
