//! Plans a token transfer: its code, its capability, and whether the coins can arrive.

use mcp_shared::ToolError;
use serde_json::{Value, json};

use crate::{
    Result,
    ids::ChainId,
    node::Session,
    pact::{
        Decimal, Keyset,
        code::{self, Name, Route},
    },
    tx::{Capability, Payload},
};

pub struct Transfer {
    pub token: Name,
    pub from: String,
    pub to: String,
    pub amount: Decimal,
    pub source: ChainId,
    pub target: ChainId,
    pub receiver_guard: Option<Keyset>,
}

pub struct Plan {
    pub payload: Payload,
    /// What the keys of `from` sign for.
    pub capability: Capability,
    /// Who will own the coins.
    pub receiver_guard: Value,
    pub receiver_is_new: bool,
    pub notes: Vec<&'static str>,
}

impl Transfer {
    pub async fn plan(&self, session: &Session<'_>) -> Result<Plan> {
        if !self.amount.is_positive() {
            return Err(ToolError::invalid_argument(
                "`transfer.amount` must be above 0",
            ));
        }
        let existing = session.account(self.target, &self.token, &self.to).await?;
        let receiver_is_new = existing.is_none();
        let guard = match existing {
            Some(account) => self.existing_guard(account.guard)?,
            None => json!(self.new_guard()?),
        };
        let mut args = vec![json!(self.from), json!(self.to), self.amount.to_pact()];
        let (capability, route) = if self.source != self.target {
            self.check_versions(session).await?;
            self.check_guard_travels(session, &guard).await?;
            args.push(json!(self.target));
            (
                "TRANSFER_XCHAIN",
                Route::CrossChain {
                    guard: guard.clone(),
                    target: self.target,
                },
            )
        } else if receiver_is_new {
            (
                "TRANSFER",
                Route::Create {
                    guard: guard.clone(),
                },
            )
        } else {
            ("TRANSFER", Route::Existing)
        };
        Ok(Plan {
            payload: code::transfer(&self.token, &self.from, &self.to, &self.amount, &route),
            capability: Capability {
                name: format!("{}.{capability}", self.token),
                args,
            },
            notes: self.notes(&guard, receiver_is_new),
            receiver_guard: guard,
            receiver_is_new,
        })
    }

    /// Pact runs the second step only in the module that ran the first, or in one that blesses it.
    async fn check_versions(&self, session: &Session<'_>) -> Result<()> {
        let (token, source, target) = (&self.token, self.source, self.target);
        let (here, there) =
            tokio::try_join!(session.module(source, token), session.module(target, token))?;
        if there.resumes(&here.hash) {
            return Ok(());
        }
        let message = format!(
            "the coins would leave and never arrive: {token} has the hash {} on chain {source}, \
             which its version on chain {target}, {}, does not bless",
            here.hash, there.hash
        );
        Err(ToolError::new("TOKEN_VERSION_MISMATCH", message).hint(
            "The token's owner must deploy one version on both chains, or bless that hash on the target chain.",
        ))
    }

    /// The guard crosses as JSON, which does not keep every value that a user guard can hold: a
    /// time loses its milliseconds, and some objects come back as numbers or keysets.
    async fn check_guard_travels(&self, session: &Session<'_>, guard: &Value) -> Result<()> {
        if Keyset::from_guard(guard).is_some() {
            return Ok(());
        }
        let comparison = code::has_guard(&self.token, &self.to, guard);
        let reason = match session.read(self.target, comparison).await?.value() {
            Ok(Value::Bool(true)) => return Ok(()),
            Ok(_) => "its guard would not be the same after crossing as JSON".into(),
            Err(error) => format!("its guard could not be checked: {error}"),
        };
        Err(self.refuse(&reason).hint(
            "Send the coins to an account of your own on that chain, and from there to the receiver.",
        ))
    }

    fn notes(&self, guard: &Value, is_new: bool) -> Vec<&'static str> {
        let (crosses, is_reserved) = (self.source != self.target, self.has_reserved_receiver());
        let is_rotated =
            Keyset::of_account(&self.to).is_some_and(|own| Keyset::from_guard(guard) != Some(own));
        let notes = [
            (
                is_rotated,
                "This k: account is not guarded by the key in its name. Check that the guard is the receiver's.",
            ),
            (
                crosses && is_new && !is_reserved,
                "Whoever takes this name on the target chain before the second step strands the coins. \
                 Create the account there first, or send to its k: or w: name.",
            ),
            (
                crosses,
                "The coins arrive only after a second step on the target chain: follow it with chainweb_tx_status.",
            ),
        ];
        notes
            .into_iter()
            .filter_map(|(applies, note)| applies.then_some(note))
            .collect()
    }

    /// A name such as `k:...`, which only the guard that it is derived from can have.
    fn has_reserved_receiver(&self) -> bool {
        self.to.chars().nth(1) == Some(':')
    }

    fn existing_guard(&self, guard: Value) -> Result<Value> {
        match &self.receiver_guard {
            Some(given) if Keyset::from_guard(&guard).as_ref() != Some(given) => Err(self
                .refuse(&format!("it exists there with another guard, {guard}"))
                .hint("If that guard is the receiver's, leave `receiverGuard` out. If not, the account is someone else's.")),
            _ => Ok(guard),
        }
    }

    /// The coin contract checks this only on the target chain, when the coins have already left.
    fn new_guard(&self) -> Result<Keyset> {
        let guard = self
            .receiver_guard
            .clone()
            .or_else(|| Keyset::of_account(&self.to));
        let guard = guard.ok_or_else(|| {
            self.refuse(
                "it does not exist there, and its name is not `k:` and 64 lower-case hex digits",
            )
            .hint("Check the name, or give the new account's keyset as `receiverGuard`.")
        })?;
        match guard.threshold() {
            None => Err(self.refuse("a new account's predicate must be keys-all, keys-any or keys-2, since no other can be checked")),
            Some(needed) if needed > guard.keys.len() => Err(self.refuse("its guard needs more signatures than it has keys")),
            Some(_) if self.has_reserved_receiver() && guard.principal() != self.to => {
                Err(self.refuse(&format!("that name does not fit the guard, whose account is {}", guard.principal())))
            }
            Some(_) => Ok(guard),
        }
    }

    fn refuse(&self, reason: &str) -> ToolError {
        let message = format!(
            "the coins could not safely reach {:?} on chain {}: {reason}",
            self.to, self.target
        );
        ToolError::new("RECEIVER_GUARD_UNSAFE", message)
    }
}
