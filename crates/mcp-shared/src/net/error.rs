//! Why a request gave no response.

use std::time::Duration;

use crate::ToolError;

/// A request that was refused or failed. A response with an error status is not one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum NetError {
    /// The origin or one of its addresses is not allowed. Nothing was sent.
    #[error("{origin} is not allowed: {reason}")]
    NotAllowed {
        origin: String,
        reason: &'static str,
    },
    /// No connection could be made. Nothing was sent.
    #[error("cannot connect to {origin}: {cause}")]
    Unreachable { origin: String, cause: String },
    /// The time limit passed.
    #[error("{origin} did not answer within {limit:?}")]
    TimedOut { origin: String, limit: Duration },
    /// The connection broke, or the response was malformed.
    #[error("the request to {origin} failed: {cause}")]
    Broken { origin: String, cause: String },
    /// The server answered with a redirect.
    #[error("{origin} answered with a redirect (HTTP {status}), and redirects are never followed")]
    Redirected { origin: String, status: u16 },
    /// The decoded body is over the limit.
    #[error("the answer of {origin} is larger than the limit of {most_bytes} bytes")]
    TooLarge { origin: String, most_bytes: usize },
}

impl NetError {
    /// Whether the server may have received the request, and acted on it.
    pub fn may_have_arrived(&self) -> bool {
        !matches!(self, Self::NotAllowed { .. } | Self::Unreachable { .. })
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. } | Self::TimedOut { .. } | Self::Broken { .. }
        )
    }
}

impl From<NetError> for ToolError {
    fn from(error: NetError) -> Self {
        let code = match error {
            NetError::NotAllowed { .. } | NetError::Redirected { .. } => {
                "NETWORK_ALLOWLIST_VIOLATION"
            }
            NetError::TooLarge { .. } => "NETWORK_RESPONSE_TOO_LARGE",
            _ => "NETWORK_REQUEST_FAILED",
        };
        let failure = Self::new(code, error.to_string());
        if error.is_passing() {
            failure.retryable()
        } else {
            failure
        }
    }
}
