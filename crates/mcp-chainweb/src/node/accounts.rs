//! Accounts of `coin` and of other `fungible-v2` tokens.

use mcp_shared::ToolError;
use serde_json::Value;

use super::Session;
use crate::{
    Result,
    ids::ChainId,
    pact::{
        Decimal,
        code::{self, Name},
    },
};

pub struct Account {
    pub balance: Decimal,
    /// In Pact's own encoding.
    pub guard: Value,
}

pub enum Lookup {
    Found(Account),
    NoAccount,
    NoToken,
}

impl Session<'_> {
    pub async fn look_up(&self, chain: ChainId, token: &Name, account: &str) -> Result<Lookup> {
        let outcome = self
            .read(chain, code::account_details(token, account))
            .await?;
        let details = match outcome.value() {
            Err(_) if outcome.is_missing_row() => return Ok(Lookup::NoAccount),
            Err(_) if outcome.is_unknown_name(token, "details") => return Ok(Lookup::NoToken),
            details => details,
        };
        let account = details.and_then(|details| {
            let field = |name| {
                details
                    .get(name)
                    .cloned()
                    .ok_or("it gave no balance and guard")
            };
            Ok(Account {
                balance: field("balance")?.try_into()?,
                guard: field("guard")?,
            })
        });
        account.map(Lookup::Found).map_err(|cause| {
            ToolError::new(
                "ACCOUNT_READ_FAILED",
                format!("{token}.details failed on chain {chain}: {cause}"),
            )
        })
    }

    /// Like [`look_up`](Self::look_up), for a token that has to be there.
    pub async fn account(
        &self,
        chain: ChainId,
        token: &Name,
        account: &str,
    ) -> Result<Option<Account>> {
        match self.look_up(chain, token, account).await? {
            Lookup::Found(account) => Ok(Some(account)),
            Lookup::NoAccount => Ok(None),
            Lookup::NoToken => Err(ToolError::new(
                "MODULE_NOT_FOUND",
                format!("chain {chain} has no token {token}"),
            )),
        }
    }
}
