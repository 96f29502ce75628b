//! The `doctor` command's checks of the node.

use std::sync::Arc;

use mcp_shared::Check;

use crate::{Node, Result, ids, node::on_chains};

/// The node refuses a command from further in the future.
const MOST_DRIFT_SECONDS: i64 = 10;
/// Twenty times the usual gap between blocks.
const STALE_SECONDS: i64 = 600;

pub async fn examine(node: Arc<Node>) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Err(error) = check_node(&node, &mut checks).await {
        let fallback =
            "Check that PACT_COMMUNITY_CHAINWEB_BASE_URL is a Chainweb node's service API.";
        checks.push(Check::failed(
            "node",
            error.message,
            error.hint.unwrap_or(fallback.into()),
        ));
    }
    checks
}

async fn check_node(node: &Node, checks: &mut Vec<Check>) -> Result<()> {
    let session = node.fresh_session().await?;
    let info = &session.info;
    checks.push(Check::passed(
        "node",
        format!(
            "{} is on {} with {} chains, {}",
            node.config.base_url,
            info.network_id,
            info.chains.len(),
            if node.config.profile.writable {
                "writable"
            } else {
                "read-only"
            }
        ),
    ));
    let cut = session.cut().await?;
    checks.extend(cut.clock_drift().map(|drift| {
        let finding = format!("this machine is {drift} s ahead of the node");
        if drift < MOST_DRIFT_SECONDS {
            Check::passed("clock", finding)
        } else {
            Check::failed(
                "clock",
                finding,
                "Set the clocks right, or the node will refuse what wallets here build.",
            )
        }
    }));
    let (headers, failed) =
        on_chains(&info.chains, |chain| session.latest_header(&cut, chain)).await?;
    checks.extend(failed.first().map(|failed| {
        Check::failed(
            "chains",
            format!("chain {}: {}", failed.chain_id, failed.error),
            "Look at the node's log.",
        )
    }));
    let newest = headers
        .iter()
        .map(|(_, header)| header.seconds())
        .max()
        .unwrap_or_default();
    let finding = format!("the latest is of {}", ids::time_text(newest));
    checks.push(
        if cut.clock.unwrap_or_else(ids::now) - newest < STALE_SECONDS {
            Check::passed("blocks", finding)
        } else {
            Check::failed(
                "blocks",
                finding,
                "Start the devnet's miner, or wait until the node has caught up.",
            )
        },
    );
    Ok(())
}
