//! One `expect`, `expect-failure` or `expect-that`, from Pact's words for its result.

use pact_lang::syntax::Expr;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    source::{Role, Site},
    sources::Sources,
    trace::{Channel, Record},
};

const THAT_FAILED: &str = "Expect-that: Did not satisfy condition: ";
const DID_NOT_FAIL: &str = ": expected failure, got result";
const OTHER_ERROR: &str = ": expected error message '";
const THREW: &str = " evaluation of actual failed with error message:\n";

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Expectation {
    #[serde(rename = "type")]
    kind: Kind,
    pub(crate) description: String,
    pub(crate) result: Outcome,
    pub(crate) file: String,
    pub(crate) line: u32,
    /// Of a failure, as Pact prints it.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
    /// Of a failure, as Pact prints it. Pact does not tell it for `expect-that`.
    #[serde(skip_serializing_if = "Option::is_none")]
    received: Option<String>,
    /// Pact's own sentence.
    #[serde(skip)]
    pub(crate) message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Expect,
    ExpectFailure,
    ExpectThat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Pass,
    Fail,
}

impl Kind {
    /// The kind and the arguments, if `expr` is an expectation.
    pub(super) fn of_call<'t, 's>(expr: &'t Expr<'s>) -> Option<(Self, &'t [Expr<'s>])> {
        let names = [
            ("expect", Self::Expect),
            ("expect-failure", Self::ExpectFailure),
            ("expect-that", Self::ExpectThat),
        ];
        names
            .into_iter()
            .find_map(|(name, kind)| Some((kind, expr.call_of(name)?)))
    }

    fn of_failure(message: &str) -> Self {
        if message.starts_with(THAT_FAILED) {
            Self::ExpectThat
        } else if message.contains(DID_NOT_FAIL) || message.contains(OTHER_ERROR) {
            Self::ExpectFailure
        } else {
            Self::Expect
        }
    }

    fn success(self) -> &'static str {
        match self {
            Self::Expect => "Expect: success ",
            Self::ExpectFailure => "Expect failure: Success: ",
            Self::ExpectThat => "Expect-that: success ",
        }
    }
}

impl Expectation {
    /// The result of a top-level expectation, if that is what the record holds.
    pub(super) fn traced(record: &Record, sources: &mut Sources) -> Option<Self> {
        let Some(Site {
            top_level: true,
            role: Role::Expectation { kind, .. },
            ..
        }) = record.site
        else {
            return None;
        };
        let value = record
            .string()
            .filter(|_| record.channel == Channel::Value)?;
        match value.strip_prefix(kind.success()) {
            Some(description) => Some(Self::at(record, sources, kind, description, Outcome::Pass)),
            None => Some(Self::failed(
                record,
                value.strip_prefix("FAILURE: ")?,
                sources,
            )),
        }
    }

    /// `message` is what follows `FAILURE: `.
    pub(super) fn failed(record: &Record, message: &str, sources: &mut Sources) -> Self {
        let (kind, literal, second) = match record.site.as_ref().map(|site| &site.role) {
            Some(Role::Expectation {
                kind,
                description,
                second_argument,
            }) => (*kind, description.as_deref(), second_argument.as_str()),
            _ => (Kind::of_failure(message), None, "its second argument"),
        };
        // A description may hold any of Pact's phrases, so look only after it.
        let skip = literal
            .filter(|literal| message.starts_with(literal))
            .map_or(0, str::len);
        let split = |phrase: &str| {
            message[skip..]
                .split_once(phrase)
                .map(|(before, after)| (&message[..skip + before.len()], after))
        };
        let readings = [
            message
                .strip_prefix(THAT_FAILED)
                .map(|name| (name, Some(format!("a value that satisfies {second}")), None)),
            split(" expected: ").and_then(|(name, values)| {
                let (expected, received) = split_outside_quotes(values, ", received: ")?;
                Some((name, Some(expected.to_owned()), Some(received.to_owned())))
            }),
            split(THREW).map(|(name, error)| {
                (
                    name,
                    Some(second.to_owned()),
                    Some(format!("an error: {error}")),
                )
            }),
            split(OTHER_ERROR).and_then(|(name, errors)| {
                let (expected, received) = errors.strip_suffix('\'')?.split_once("', got '")?;
                Some((
                    name,
                    Some(format!("an error with: {expected}")),
                    Some(format!("an error: {received}")),
                ))
            }),
            split(DID_NOT_FAIL).map(|(name, value)| {
                (
                    name,
                    Some("an error".into()),
                    Some(value.strip_prefix(": ").unwrap_or("a result").into()),
                )
            }),
        ];
        let earliest = readings
            .into_iter()
            .flatten()
            .min_by_key(|(name, ..)| name.len());
        let (name, expected, received) = earliest.unwrap_or((message, None, None));
        // For one kind of failure Pact prints the pattern in place of the description.
        let expectation = Self::at(
            record,
            sources,
            kind,
            literal.unwrap_or(name),
            Outcome::Fail,
        );
        Self {
            expected,
            received,
            message: format!("FAILURE: {message}"),
            ..expectation
        }
    }

    fn at(
        record: &Record,
        sources: &mut Sources,
        kind: Kind,
        description: &str,
        result: Outcome,
    ) -> Self {
        Self {
            kind,
            description: description.to_owned(),
            result,
            file: sources.tidy(&record.file),
            line: record.start.line,
            expected: None,
            received: None,
            message: String::new(),
        }
    }
}

/// Pact does not escape a quote inside a string, so when quotes do not pair, any match will do.
fn split_outside_quotes<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut quoted = false;
    let outside = text.char_indices().find(|&(at, character)| {
        quoted ^= character == '"';
        !quoted && text[at..].starts_with(separator)
    });
    outside
        .map(|(at, _)| (&text[..at], &text[at + separator.len()..]))
        .or_else(|| text.split_once(separator))
}
