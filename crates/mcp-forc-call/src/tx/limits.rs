//! What the operator lets this server sign.

use mcp_shared::ToolError;

/// The chains that may be signed for, and how much one transaction may spend.
#[derive(Debug)]
pub struct Limits {
    /// The chains besides 0, which is that of local nodes and the testnet.
    pub other_chains: Vec<u64>,
    pub max_amount: Option<u64>,
    pub max_fee: u64,
}

impl Limits {
    /// Refuses a chain that is not listed, and an amount above the cap.
    pub fn admit(&self, chain_id: u64, amount: u64) -> Result<(), ToolError> {
        if chain_id != 0 && !self.other_chains.contains(&chain_id) {
            return Err(ToolError::new("CHAIN_NOT_ALLOWED", format!("this server does not sign for chain id {chain_id}"))
                .hint("Use mode \"simulate\". Only the operator can add the chain to FORC_CALL_LIVE_CHAINS."));
        }
        match self.max_amount {
            Some(cap) if amount > cap => Err(ToolError::new(
                "AMOUNT_OVER_LIMIT",
                format!(
                    "the amount {amount} is above the operator's limit of {cap} (FORC_CALL_MAX_AMOUNT)"
                ),
            )),
            _ => Ok(()),
        }
    }

    /// Refuses a fee above the cap.
    pub fn admit_fee(&self, fee: u64) -> Result<(), ToolError> {
        let cap = self.max_fee;
        if fee > cap {
            let message = format!(
                "the fee may reach {fee}, above the operator's limit of {cap} (FORC_CALL_MAX_FEE)"
            );
            return Err(ToolError::new("FEE_OVER_LIMIT", message));
        }
        Ok(())
    }
}
