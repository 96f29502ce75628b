//! Sanitizes and caps whatever is about to leave the server.

use serde_json::Value;

use crate::{ToolError, audit::ExitStatus, cap, sanitize};

/// Far more than an honest message needs; errors quote their input, which can be huge.
const MOST_MESSAGE_BYTES: usize = 4096;

/// What a tool, resource or prompt produced.
pub(super) enum Outcome {
    Result { value: Value, is_error: bool },
    Text(String),
    Failure(ToolError),
}

/// An answer that is safe to send. Only [`release`] makes one.
pub(super) struct Reply {
    pub(super) text: String,
    /// The same as `text`, for a tool's result. Failures have none, since clients would check it
    /// against the output schema.
    pub(super) structured: Option<Value>,
    pub(super) status: ExitStatus,
}

impl Reply {
    pub(super) fn is_error(&self) -> bool {
        self.status != ExitStatus::Result(0)
    }
}

pub(super) fn release(outcome: Outcome) -> Reply {
    let (mut value, status) = match outcome {
        Outcome::Result { value, is_error } => (value, ExitStatus::Result(is_error.into())),
        Outcome::Text(text) => {
            // As a JSON string each byte takes two at most.
            let text = cap::shorten(&sanitize::text(&text), cap::LIMIT / 2 - 1024).into_owned();
            return Reply {
                text,
                structured: None,
                status: ExitStatus::Result(0),
            };
        }
        Outcome::Failure(mut error) => {
            error.message = cap::shorten(&error.message, MOST_MESSAGE_BYTES).into_owned();
            (
                serde_json::to_value(&error).unwrap_or_default(),
                ExitStatus::Error(error.code),
            )
        }
    };
    if sanitize::json(&mut value)
        && let Value::Object(fields) = &mut value
    {
        fields.insert("sanitized".into(), true.into());
    }
    match cap::apply(value) {
        Some((value, text)) => Reply {
            text,
            structured: matches!(status, ExitStatus::Result(_)).then_some(value),
            status,
        },
        None => {
            let message = format!(
                "the call ran, but its answer cannot be shortened to {} bytes",
                cap::LIMIT
            );
            release(Outcome::Failure(ToolError::new(
                "RESULT_TOO_LARGE",
                message,
            )))
        }
    }
}

/// A short text that travels alone: a progress note, or a protocol error.
pub(super) fn message(text: &str) -> String {
    release(Outcome::Text(
        cap::shorten(text, MOST_MESSAGE_BYTES).into_owned(),
    ))
    .text
}
