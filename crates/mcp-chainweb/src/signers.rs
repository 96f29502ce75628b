//! Works out which keys sign for which capabilities.

use mcp_shared::ToolError;

use crate::{
    Result,
    draft::{Draft, GAS_STATION},
    ids::ChainId,
    node::Session,
    pact::{Keyset, code::Name},
    tx::{Capability, Signer},
};

pub struct Signers {
    pub list: Vec<Signer>,
    /// Whether the caller named the keys. No others are added then.
    chosen: bool,
}

impl Signers {
    pub fn new(list: Vec<Signer>) -> Self {
        Self {
            chosen: !list.is_empty(),
            list,
        }
    }

    pub fn are_chosen(&self) -> bool {
        self.chosen
    }

    /// Has the payer's keys sign for gas, and puts the signers in the draft. None is left unscoped.
    pub async fn complete(mut self, session: &Session<'_>, draft: Draft) -> Result<Draft> {
        if draft.sender != GAS_STATION {
            self.grant(
                session,
                draft.chain,
                &Name::coin(),
                &draft.sender,
                &Capability::gas(),
            )
            .await?;
        }
        match self.list.iter().position(|signer| signer.capabilities().is_empty()) {
            None => Ok(Draft { signers: self.list, ..draft }),
            Some(index) => Err(ToolError::invalid_argument(format!(
                "`signers[{index}]` guards no account that pays here, so it would sign for everything"
            ))
            .hint("Leave it out, or name its account as `sender`. chainweb_balance shows an account's keys.")),
        }
    }

    /// Has the keys that guard `account` sign for `capability`.
    pub async fn grant(
        &mut self,
        session: &Session<'_>,
        chain: ChainId,
        token: &Name,
        account: &str,
        capability: &Capability,
    ) -> Result<()> {
        let role = format!(
            "the account {account:?}, which must sign for {} on chain {chain},",
            capability.name
        );
        let found = session
            .account(chain, token, account)
            .await?
            .ok_or_else(|| {
                ToolError::new("ACCOUNT_NOT_FOUND", format!("{role} does not exist there"))
                    .hint("chainweb_balance shows the chains that it is on.")
            })?;
        let keyset = Keyset::from_guard(&found.guard);
        if !self.chosen {
            // Every listed signer has to sign, so a choice among keys is the caller's.
            let all_needed = keyset
                .as_ref()
                .filter(|keyset| keyset.threshold() == Some(keyset.keys.len()));
            let keyset = all_needed.ok_or_else(|| {
                ToolError::new(
                    "SIGNERS_REQUIRED",
                    format!("{role} has the guard {}", found.guard),
                )
                .hint("Name the keys that will sign in `signers`.")
            })?;
            for key in &keyset.keys {
                if self.list.iter().all(|signer| signer.pub_key != *key) {
                    self.list.push(Signer::new(key.clone(), Vec::new()));
                }
            }
        }
        for signer in &mut self.list {
            if keyset
                .as_ref()
                .is_none_or(|keyset| keyset.keys.contains(&signer.pub_key))
            {
                signer.grant(capability);
            }
        }
        Ok(())
    }
}
