//! Why a node gave no usable answer.

use std::fmt::Display;

use mcp_shared::ToolError;
use mcp_shared::net::NetError;

/// A request that failed, or that the node would not carry out.
#[derive(Debug, thiserror::Error)]
pub enum NodeError {
    #[error(transparent)]
    Net(#[from] NetError),
    #[error("{url} answered with HTTP {status}, and not as a Fuel node does")]
    NotGraphQl { url: String, status: u16 },
    #[error("the node's answer cannot be read: {0}")]
    Malformed(String),
    #[error("the node refused: {0}")]
    Refused(String),
}

impl NodeError {
    pub(super) fn malformed(cause: impl Display) -> Self {
        Self::Malformed(format!("{:.300}", cause.to_string()))
    }
}

impl From<NodeError> for ToolError {
    fn from(error: NodeError) -> Self {
        let message = error.to_string();
        match error {
            NodeError::Net(error @ NetError::Unreachable { .. }) if cfg!(feature = "embedded-node") => Self::from(error)
                .hint("Start the node, or pass node_url \"embedded\" for the one built into this server, or \"testnet\"."),
            NodeError::Net(error) => error.into(),
            NodeError::NotGraphQl { status: 429 | 500.., .. } => Self::new("NODE_UNAVAILABLE", message).retryable(),
            NodeError::NotGraphQl { .. } | NodeError::Malformed(_) => Self::new("NODE_BAD_ANSWER", message),
            NodeError::Refused(_) => Self::new("NODE_REFUSED", message),
        }
    }
}
