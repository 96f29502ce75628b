//! The two ways to say no: to one call, and to a whole configuration.

use serde::Serialize;
use serde_json::{Map, Value};

/// A failed call. The client gets `{code, message, hint?, retryable}` and any added fields.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    /// A stable name for the kind of failure, such as `FILE_NOT_FOUND`.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// The next step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Whether the same call may succeed later.
    pub retryable: bool,
    #[serde(flatten)]
    learnt: Box<Map<String, Value>>,
}

impl ToolError {
    /// A failure that a retry will not mend.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: None,
            retryable: false,
            learnt: Box::default(),
        }
    }

    /// A bad argument (`INVALID_ARGUMENT`). The message should name it.
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new("INVALID_ARGUMENT", message)
    }

    /// A fault of the server itself (`INTERNAL_ERROR`).
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new("INTERNAL_ERROR", format!("the server failed: {cause}"))
    }

    /// The call was cancelled (`CANCELLED`).
    pub fn cancelled() -> Self {
        Self::new("CANCELLED", "the call was cancelled").retryable()
    }

    /// Says what to do next.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Marks the failure as passing.
    #[must_use]
    pub fn retryable(mut self) -> Self {
        self.retryable = true;
        self
    }

    /// Adds something that the call had learnt before it failed, such as a transaction's id.
    #[must_use]
    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.learnt.insert(
            field.to_owned(),
            serde_json::to_value(value).unwrap_or_default(),
        );
        self
    }
}

/// A refused configuration. The server prints it as one line and exits with status 13.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ConfigError {
    /// A stable name for the kind of refusal, such as `CONFIG_INVALID`.
    pub code: &'static str,
    /// What is wrong and what to change.
    pub message: String,
}

impl ConfigError {
    /// The exit status of a server that refuses its configuration.
    pub const EXIT_STATUS: u8 = 13;

    /// A refusal with a code of the server's own.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// A setting with a bad value (`CONFIG_INVALID`).
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("CONFIG_INVALID", message)
    }
}
