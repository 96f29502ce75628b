//! What the `doctor` command checks.

use std::sync::Arc;

use mcp_shared::{Check, ToolError};

use crate::State;
use crate::ids::to_hex;

pub async fn checks(state: Arc<State>) -> Vec<Check> {
    let workspace = match state.sources.workspace() {
        Some(jail) => jail.root().display().to_string(),
        None => "none, so ABIs must be inline or at a URL, and nothing can be deployed".into(),
    };
    let signer = match &state.signer {
        Some(signer) => to_hex(signer.address()),
        None => "none, so live mode works only on the embedded node or with signing_key".into(),
    };
    let node = default_node(&state).await.unwrap_or_else(|error| {
        Check::failed(
            "node",
            error.message,
            "Start it, or set FORC_CALL_NODE_URL to embedded, testnet or a node's URL.",
        )
    });
    vec![
        Check::passed("workspace", workspace),
        Check::passed("signer", signer),
        node,
    ]
}

async fn default_node(state: &State) -> Result<Check, ToolError> {
    let node = state.nodes.node(None).await?;
    let chain = node.chain().await?;
    Ok(Check::passed(
        "node",
        format!(
            "{} has chain id {} at height {}",
            node.shown_url(),
            chain.id(),
            chain.height
        ),
    ))
}
