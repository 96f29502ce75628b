//! Builds commands that a node will take.

use mcp_shared::ToolError;

use crate::{
    Result,
    ids::{self, ChainId},
    node::Session,
    pact::Decimal,
    preflight::Preflight,
    tx::{Command, Meta, Payload, Signer},
};

/// Pays, with no signer, for the step that finishes a cross-chain transfer.
pub const GAS_STATION: &str = "kadena-xchain-gas";
/// Its limit on gas. Its limit on the price is the usual price.
pub const GAS_STATION_LIMIT: i64 = 850;
/// The funded account of a devnet.
pub const DEVNET_SENDER: &str = "sender00";

const USUAL_TTL: i64 = 900;
/// Enough for a transfer. Tried first, since a preflight needs the payer to hold the whole limit.
const SMALL_GAS_LIMIT: i64 = 2500;

/// A command that lacks only its time.
pub struct Draft {
    pub chain: ChainId,
    pub payload: Payload,
    pub sender: String,
    pub signers: Vec<Signer>,
    pub gas_limit: i64,
    pub gas_price: Decimal,
    /// Seconds from now.
    pub ttl: i64,
}

/// A command with the node's time, and its preflight.
pub struct Prepared {
    pub command: Command,
    pub preflight: Preflight,
    pub clock_drift: Option<i64>,
}

impl Draft {
    pub fn new(chain: ChainId, payload: Payload, sender: String) -> Self {
        Self {
            chain,
            payload,
            sender,
            signers: Vec::new(),
            gas_limit: Meta::MOST_GAS,
            gas_price: Meta::usual_gas_price(),
            ttl: USUAL_TTL,
        }
    }

    /// Takes the caller's gas price and time to live, where given.
    pub fn with_terms(mut self, gas_price: Option<Decimal>, ttl: Option<i64>) -> Result<Self> {
        self.gas_price = gas_price.unwrap_or(self.gas_price);
        self.ttl = ttl.unwrap_or(self.ttl);
        if self.gas_price.is_positive() && self.gas_price.places() <= Meta::MOST_PRICE_PLACES {
            Ok(self)
        } else {
            Err(ToolError::invalid_argument(
                "`gasPrice` must be above 0, with at most 12 decimal places",
            ))
        }
    }

    /// The gas limit to ask for, if the gas station pays.
    pub fn station_limit(&self) -> Option<i64> {
        (self.sender == GAS_STATION).then_some(GAS_STATION_LIMIT)
    }

    pub fn at(self, session: &Session<'_>, creation_time: i64) -> Command {
        Command {
            payload: self.payload,
            signers: self.signers,
            meta: Meta {
                chain_id: self.chain.to_string(),
                sender: self.sender,
                gas_limit: self.gas_limit,
                gas_price: self.gas_price,
                ttl: self.ttl,
                creation_time,
            },
            network_id: Some(session.info.network_id.clone()),
            nonce: format!("mcp-chainweb:{}", jiff::Timestamp::now().as_nanosecond()),
            verifiers: None,
        }
    }

    /// The node refuses a command that was made after its own clock, or well after its latest
    /// block. So take the earlier of the two, and lengthen the time to live by the difference.
    /// Also gives how far this machine's clock is ahead of the node's.
    async fn at_node_time(mut self, session: &Session<'_>) -> Result<(Command, Option<i64>)> {
        let cut = session.cut().await?;
        let header = session.latest_header(&cut, self.chain).await?;
        let now = cut.clock.unwrap_or_else(ids::now);
        let created = header.seconds().min(now);
        if now - created >= Meta::LONGEST_TTL {
            let message = format!(
                "the latest block of chain {} is of {}, so the node would take any command as expired",
                self.chain,
                ids::time_text(created)
            );
            return Err(ToolError::new("CHAIN_STALLED", message)
                .hint("Wait until the node has mined or caught up.")
                .retryable());
        }
        self.ttl = (self.ttl + now - created).min(Meta::LONGEST_TTL);
        Ok((self.at(session, created), cut.clock_drift()))
    }

    /// Dates the command and runs its preflight. With no `gas_limit`, preflights find one.
    pub async fn prepare(self, session: &Session<'_>, gas_limit: Option<i64>) -> Result<Prepared> {
        let chain = self.chain;
        let (mut command, clock_drift) = self.at_node_time(session).await?;
        command.meta.gas_limit = gas_limit.unwrap_or(SMALL_GAS_LIMIT);
        let mut preflight = Preflight::run(session, chain, &command).await?;
        if gas_limit.is_none() && preflight.ran_out_of_gas() {
            command.meta.gas_limit = Meta::MOST_GAS;
            preflight = Preflight::run(session, chain, &command).await?;
        }
        if gas_limit.is_none() && preflight.ok {
            command.meta.gas_limit = with_margin(preflight.gas_used, command.signers.len());
            preflight = Preflight::run(session, chain, &command).await?;
        }
        if preflight.ok && command.meta.gas_price < Meta::usual_gas_price() {
            preflight.hint = Some(format!(
                "A preflight does not check the gas price, and by default a node takes none under {}.",
                Meta::usual_gas_price()
            ));
        }
        Ok(Prepared {
            command,
            preflight,
            clock_drift,
        })
    }
}

/// A fifth more for state that changes before the block, and room for the bytes of the signatures,
/// which the preflight did not see.
fn with_margin(gas_used: i64, signers: usize) -> i64 {
    let used = gas_used.clamp(1, Meta::MOST_GAS);
    (used + used / 5 + 10 * signers as i64).min(Meta::MOST_GAS)
}
