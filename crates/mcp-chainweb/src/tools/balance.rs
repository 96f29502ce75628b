//! `chainweb_balance`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Node, Result,
    ids::ChainId,
    node::{FailedChain, Lookup, on_chains},
    pact::{Decimal, code::Name, value},
};

pub fn tool() -> Tool<Node> {
    let description = "Gives an account's balance and guard on every chain, and their exact total.";
    Tool::new("chainweb_balance", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The account's name, such as k:<key>.
    #[schemars(length(min = 1, max = 1024))]
    account: String,
    /// A fungible-v2 module. Default coin.
    token: Option<Name>,
    /// Default: all.
    #[schemars(length(min = 1, max = 100))]
    chain_ids: Option<Vec<ChainId>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    account: String,
    token: Name,
    /// Of the chains that answered.
    total: Decimal,
    /// Every chain answered. If not, the account may hold more than `total`.
    complete: bool,
    failed_chains: Vec<FailedChain>,
    balances: Vec<Balance>,
    /// The chains that have no such account.
    no_account: Vec<ChainId>,
    /// The chains that have no such token.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    no_token: Vec<ChainId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Balance {
    chain_id: ChainId,
    balance: Decimal,
    guard: Value,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let session = node.session().await?;
    let (account, token) = (given.account, given.token.unwrap_or_else(Name::coin));
    let chains = session.chains(given.chain_ids)?;
    let (answers, failed_chains) =
        on_chains(&chains, |chain| session.look_up(chain, &token, &account)).await?;
    let (mut balances, mut no_account, mut no_token) = (Vec::new(), Vec::new(), Vec::new());
    for (chain_id, answer) in answers {
        match answer {
            Lookup::Found(found) => {
                balances.push(Balance {
                    chain_id,
                    balance: found.balance,
                    guard: value::plain(found.guard),
                });
            }
            Lookup::NoAccount => no_account.push(chain_id),
            Lookup::NoToken => no_token.push(chain_id),
        }
    }
    if no_token == chains {
        return Err(ToolError::new(
            "MODULE_NOT_FOUND",
            format!("none of these chains has a token {token}"),
        ));
    }
    let guards_differ = balances
        .iter()
        .zip(balances.iter().skip(1))
        .any(|(one, next)| one.guard != next.guard);
    let warning = if balances.is_empty() {
        Some(
            "No chain that answered has exactly this name. Letter case and spaces count, and a key's own account is `k:` and the key.",
        )
    } else {
        guards_differ.then_some(
            "The guards differ, so the name may belong to different people on different chains.",
        )
    };
    Ok(Report {
        account,
        token,
        total: balances.iter().map(|entry| &entry.balance).sum(),
        complete: failed_chains.is_empty(),
        failed_chains,
        balances,
        no_account,
        no_token,
        warning,
    })
}
