//! `chainweb_principal_namespace`

use std::sync::Arc;

use mcp_shared::{Call, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::KeysetArgument;
use crate::{Node, Result, ids::ChainId, pact::Keyset};

pub fn tool() -> Tool<Node> {
    let description = "Derives a keyset's principal namespace (n_...) and account name (k: or w:). Needs no node.";
    Tool::new("chainweb_principal_namespace", description, run).read_only()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The owner.
    keyset: KeysetArgument,
    /// Only echoed: the names are the same on every chain.
    chain_id: Option<ChainId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    namespace: String,
    principal: String,
    /// Always 0.
    gas_used: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    chain_id: Option<ChainId>,
}

async fn run(_: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let keyset = Keyset::try_from(given.keyset)?;
    Ok(Report {
        namespace: keyset.namespace(),
        principal: keyset.principal(),
        gas_used: 0,
        chain_id: given.chain_id,
    })
}
