//! Writes users' text and JSON as Pact literals, so that none of it becomes code.

use mcp_shared::ToolError;
use pact_lang::syntax::{self, Dialect, ExprKind, Item, Storage};
use serde_json::{Map, Value};

/// Pact refuses more decimal places than this.
const LARGEST_EXPONENT: usize = 255;

pub(super) fn string(text: &str) -> Result<String, ToolError> {
    if text.contains('\r') {
        return Err(ToolError::invalid_argument(
            "a Pact string cannot hold a carriage return",
        ));
    }
    Ok(format!(
        "\"{}\"",
        text.replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('\n', r"\n")
            .replace('\t', r"\t")
    ))
}

/// `text`, if it is one name such as `coin.TRANSFER` and nothing more.
pub(super) fn name(text: &str) -> Result<&str, ToolError> {
    let storage = Storage::default();
    let parsed = syntax::parse(text, Dialect::Pact, &storage);
    match parsed.items.as_slice() {
        [Item::Expr(only)]
            if matches!(only.kind, ExprKind::Name(_))
                && only.span.range() == (0..text.len())
                && parsed.errors.is_empty() =>
        {
            Ok(text)
        }
        _ => Err(ToolError::invalid_argument(format!(
            "{text:?} is not the name of a capability, such as coin.TRANSFER"
        ))),
    }
}

/// Reads JSON as a node does: a bare number is a decimal, and `{"int": 5}` an integer.
pub(super) fn value(json: &Value) -> Result<String, ToolError> {
    Ok(match json {
        Value::Null => "()".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => decimal(&number.to_string()).ok_or_else(|| {
            ToolError::invalid_argument(format!("the exponent of {number} is too large for Pact"))
        })?,
        Value::String(text) => string(text)?,
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(value)
                .collect::<Result<Vec<_>, _>>()?
                .join(", ")
        ),
        Value::Object(fields) => wrapped(fields).map_or_else(|| object(fields), Ok)?,
    })
}

pub(super) fn object(fields: &Map<String, Value>) -> Result<String, ToolError> {
    let pairs = fields
        .iter()
        .map(|(key, field)| Ok(format!("{}: {}", string(key)?, value(field)?)));
    Ok(format!(
        "{{{}}}",
        pairs.collect::<Result<Vec<_>, ToolError>>()?.join(", ")
    ))
}

fn wrapped(fields: &Map<String, Value>) -> Option<String> {
    let (key, inner) = fields.iter().next().filter(|_| fields.len() == 1)?;
    let text = inner.as_str().map_or_else(|| inner.to_string(), Into::into);
    let time = || {
        string(&text)
            .ok()
            .filter(|_| inner.is_string() && text.ends_with('Z') && text.get(10..11) == Some("T"))
    };
    match key.as_str() {
        "int" => is_digits(text.strip_prefix('-').unwrap_or(&text)).then_some(text),
        "decimal" => decimal(&text),
        "time" => Some(format!("(time {})", time()?)),
        "timep" => Some(format!(
            "(parse-time \"%Y-%m-%dT%H:%M:%S.%vZ\" {})",
            time()?
        )),
        _ => None,
    }
}

/// Pact wants a point and takes no exponent, so the point is moved by hand and no digit is lost.
fn decimal(number: &str) -> Option<String> {
    let (sign, number) = number
        .strip_prefix('-')
        .map_or(("", number), |rest| ("-", rest));
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let exponent = exponent
        .parse::<isize>()
        .ok()
        .filter(|exponent| exponent.unsigned_abs() <= LARGEST_EXPONENT)?;
    let padding = "0".repeat(exponent.unsigned_abs() + 1);
    let digits = (is_digits(whole) && is_digits(fraction))
        .then(|| format!("{padding}{whole}{fraction}{padding}"))?;
    let (whole, fraction) =
        digits.split_at((padding.len() + whole.len()).checked_add_signed(exponent)?);
    Some(format!(
        "{sign}{:0>1}.{:0<1}",
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0')
    ))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_becomes_a_literal_with_every_digit() {
        for (json, literal) in [
            (
                "[5, -1.50, 1e-8, 12.5E+3, 9000.000000000001]",
                "[5.0, -1.5, 0.00000001, 12500.0, 9000.000000000001]",
            ),
            (
                r#"[{"int": "-9007199254740993"}, {"decimal": "0.1"}, null]"#,
                "[-9007199254740993, 0.1, ()]",
            ),
            (
                r#"[{"int": "1) (evil"}, {"time": "noon"}]"#,
                r#"[{"int": "1) (evil"}, {"time": "noon"}]"#,
            ),
            (r#"{"a\"": "\\\n"}"#, r#"{"a\"": "\\\n"}"#),
        ] {
            assert_eq!(
                value(&serde_json::from_str(json).unwrap()).unwrap(),
                literal
            );
        }
    }

    #[test]
    fn only_a_name_is_a_name() {
        assert_eq!(name("free.my-token.TRANSFER"), Ok("free.my-token.TRANSFER"));
        for text in ["", "a b", "a) (b", "a ;", "(a)", "\"a\""] {
            assert!(name(text).is_err(), "{text}");
        }
    }
}
