//! Submits a signed transaction once, and waits for its block.

use std::time::Duration;

use fuel_vm::fuel_tx::{Transaction, TxId};
use mcp_shared::ToolError;
use tokio::time::{sleep, timeout};

use super::funding::Signed;
use crate::ids::to_hex;
use crate::node::{Execution, Node, NodeError, Status};

/// Clients give up on a call after about a minute, and the hash must reach them before that.
const TIME_LIMIT: Duration = Duration::from_secs(40);
const FIRST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
/// How often in a row the node may fail to say anything of the transaction.
const MAX_SILENCES: u32 = 8;

/// A transaction in a block. It may have reverted there.
pub struct Included {
    pub id: TxId,
    pub transaction: Transaction,
    pub height: u32,
    pub execution: Execution,
}

/// Submits `signed`. Every error holds its `tx_hash`.
pub async fn submit(node: &Node, signed: Signed) -> Result<Included, ToolError> {
    let Signed { transaction, id } = signed;
    let outcome = timeout(TIME_LIMIT, async {
        match node.submit(&transaction).await {
            Err(NodeError::Net(error)) if !error.may_have_arrived() => {
                Err(NodeError::Net(error).into())
            }
            // A gateway may refuse what the node behind it took, so only the node's word settles it.
            Err(NodeError::Refused(why)) if matches!(node.status(id).await, Ok((None, _))) => {
                let message = format!("the node rejected the transaction: {why}");
                Err(ToolError::new("TRANSACTION_REJECTED", message))
            }
            _ => follow(node, id).await,
        }
    });
    match outcome
        .await
        .unwrap_or_else(|_| Err(unknown(&format!("it is in no block after {TIME_LIMIT:?}"))))
    {
        Ok((height, execution)) => Ok(Included {
            id,
            transaction,
            height,
            execution,
        }),
        Err(error) => Err(error.with("tx_hash", to_hex(id))),
    }
}

async fn follow(node: &Node, id: TxId) -> Result<(u32, Execution), ToolError> {
    let (mut pause, mut silences) = (FIRST_PAUSE, 0);
    loop {
        sleep(pause).await;
        pause = (pause * 3 / 2).min(LONGEST_PAUSE);
        let silence = match node.status(id).await {
            // Until the node has indexed the block, it would offer the spent coins again.
            Ok((Some(Status::Included { height, execution }), tip))
                if tip.height.is_none_or(|tip| tip >= height) =>
            {
                return Ok((height, execution));
            }
            Ok((Some(Status::Dropped(why)), _)) => {
                return Err(ToolError::new(
                    "TRANSACTION_REJECTED",
                    format!("the node dropped the transaction: {why}"),
                ));
            }
            Ok((Some(_), _)) => {
                silences = 0;
                continue;
            }
            Ok((None, _)) => "the node does not know it".to_owned(),
            Err(error) => error.to_string(),
        };
        silences += 1;
        if silences >= MAX_SILENCES {
            return Err(unknown(&silence));
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

fn unknown(why: &str) -> ToolError {
    ToolError::new(
        "TRANSACTION_STATUS_UNKNOWN",
        format!("the transaction was sent and may yet take effect, but {why}"),
    )
    .hint("Do not repeat the call, which could pay twice. Ask get_transaction for this tx_hash.")
}
