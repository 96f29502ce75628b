//! Whether a command would succeed.

use mcp_shared::ToolError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Result,
    advice::{advise, is_out_of_gas},
    ids::ChainId,
    node::{Mode, Outcome, Session},
    tx::{Command, UnsignedTx},
};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preflight {
    pub ok: bool,
    pub gas_used: i64,
    /// The node's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Preflight {
    /// Runs the command unsigned.
    pub async fn run(session: &Session<'_>, chain: ChainId, command: &Command) -> Result<Self> {
        let outcome = session
            .dry_run(chain, &UnsignedTx::new(command), Mode::PREFLIGHT)
            .await;
        Self::judge(session, chain, command, outcome).await
    }

    /// A refusal of the command's metadata is a failed preflight too; other errors stay errors.
    pub async fn judge(
        session: &Session<'_>,
        chain: ChainId,
        command: &Command,
        outcome: Result<Outcome>,
    ) -> Result<Self> {
        let (gas_used, error) = match outcome {
            Ok(outcome) => (outcome.gas, outcome.error().map(str::to_owned)),
            Err(refusal) => match refusal.message.split_once(": Metadata validation failed") {
                Some((_, reasons)) => (0, Some(format!("Metadata validation failed{reasons}"))),
                None => return Err(refusal),
            },
        };
        let hint = match &error {
            Some(error) => advise(session, chain, command, error).await,
            None => None,
        };
        Ok(Self {
            ok: error.is_none(),
            gas_used,
            error,
            hint,
        })
    }

    pub fn ran_out_of_gas(&self) -> bool {
        self.error.as_deref().is_some_and(is_out_of_gas)
    }

    pub fn into_error(self) -> ToolError {
        let reason = self.error.unwrap_or_default();
        let mut error = ToolError::new(
            "PREFLIGHT_FAILED",
            format!("the preflight failed, and nothing was sent: {reason}"),
        );
        error.hint = self.hint;
        error
    }
}
