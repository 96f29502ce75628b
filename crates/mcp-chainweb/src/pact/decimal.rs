//! Exact decimal numbers.

use std::{fmt, iter::Sum, str::FromStr};

use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Pact keeps at most 255 places. The bound stops `1e999999999` from being written out.
const MOST_DIGITS: usize = 1000;

/// A number that never passes through a float. In JSON it is a string with a decimal point.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub struct Decimal(BigDecimal);

impl Decimal {
    /// `digits` × 10^-`places`.
    pub fn new(digits: i64, places: i64) -> Self {
        Self(BigDecimal::new(digits.into(), places))
    }

    pub fn is_positive(&self) -> bool {
        self.0.is_positive()
    }

    /// How many digits follow the point, trailing zeros aside.
    pub fn places(&self) -> i64 {
        self.0.normalized().fractional_digit_count().max(0)
    }

    pub fn times(&self, factor: i64) -> Self {
        Self(&self.0 * factor)
    }

    /// The nearest integer, as Pact rounds.
    pub fn rounded(&self) -> Option<i64> {
        self.0.with_scale_round(0, RoundingMode::HalfEven).to_i64()
    }

    /// The form for `data` and capability arguments, which survives a signer that parses JSON
    /// numbers as floats.
    pub fn to_pact(&self) -> Value {
        json!({"decimal": self})
    }
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = |byte: u8| byte.is_ascii_digit() || b".eE+-".contains(&byte);
        Some(text)
            .filter(|text| text.len() <= MOST_DIGITS && text.bytes().all(plain))
            .and_then(|text| text.parse::<BigDecimal>().ok())
            .filter(|number| number.fractional_digit_count().unsigned_abs() <= MOST_DIGITS as u64)
            .map(Self)
            .ok_or("not a decimal number such as \"1.5\", of at most 1000 digits")
    }
}

/// Takes each form that Pact does: a number, a string, or either inside a wrapper.
impl TryFrom<Value> for Decimal {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value.get("decimal").or(value.get("int")).unwrap_or(&value) {
            Value::Number(number) => number.as_str().parse(),
            other => other.as_str().unwrap_or_default().parse(),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .with_scale(self.places().max(1))
            .write_plain_string(out)
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.to_string()
    }
}

impl<'a> Sum<&'a Self> for Decimal {
    fn sum<I: Iterator<Item = &'a Self>>(numbers: I) -> Self {
        Self(numbers.map(|number| &number.0).sum())
    }
}

impl JsonSchema for Decimal {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Decimal".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
