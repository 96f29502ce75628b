//! The one way in which a tool runs a transaction, in any mode.

use std::sync::Arc;

use fuel_vm::fuel_tx::{Address, Receipt, Transaction};
use mcp_shared::{Call, ToolError, blocking};
use tokio::sync::MutexGuard;

use super::arguments::{self, Mode, Sending};
use super::report::{Course, Report, Telling};
use crate::State;
use crate::abi::Abis;
use crate::ids::to_hex;
use crate::node::{Chain, Node, NodeError};
use crate::trace::{self, Invocations, Movement, Replay};
use crate::tx::{self, Draft, Included, Rehearsal, Signer};

/// A live transaction offers enough for a price that rises this long. It pays that of its block.
const BLOCKS_TO_WAIT: u32 = 5;

/// A node, an account and a mode.
pub struct Runner<'a> {
    state: &'a State,
    call: &'a Call,
    pub node: Arc<Node>,
    pub mode: Mode,
    pub sender: Address,
    signer: Option<Signer>,
    gas_price: Option<u64>,
    /// Live calls take turns, so each is rehearsed on the state that the one before left.
    _turn: Option<MutexGuard<'a, ()>>,
}

impl<'a> Runner<'a> {
    pub async fn new(
        state: &'a State,
        call: &'a Call,
        mode: Mode,
        sending: &Sending,
    ) -> Result<Self, ToolError> {
        let (given, keys) = (sending.signer()?, sending.keys(state)?);
        let sender: Option<Address> = keys.optional_id("`sender`", sending.sender.as_ref())?;
        let gas_price = arguments::optional_amount("`gas_price`", sending.gas_price.as_ref())?;
        let node = sending.node.node(state).await?;
        let signer = given.or_else(|| state.signer_on(&node));
        let sender = sender
            .or(signer.as_ref().map(Signer::address))
            .unwrap_or_default();

        let mut runner = Self {
            state,
            call,
            node,
            mode,
            sender,
            signer,
            gas_price,
            _turn: None,
        };
        if mode == Mode::Live {
            if runner.signer()?.address() != sender {
                return Err(ToolError::invalid_argument(
                    "in live mode `sender` can only be the signer's address",
                ));
            }
            runner._turn = Some(state.spending.lock().await);
        }
        Ok(runner)
    }

    /// The chain as it is now, and the gas price. In live mode the operator must allow `amount` on it.
    pub async fn terms(&self, amount: u64) -> Result<(Arc<Chain>, u64), ToolError> {
        let price = async {
            match self.gas_price {
                Some(given) => Ok::<_, NodeError>(given),
                None if self.mode == Mode::Live => self.node.gas_price(BLOCKS_TO_WAIT).await,
                None => self.node.gas_price(0).await,
            }
        };
        let (chain, price) = tokio::try_join!(self.node.chain(), price)?;
        if self.mode == Mode::Live {
            self.state.limits.admit(chain.id(), amount)?;
        }
        Ok((chain, price))
    }

    /// Runs `draft`. `read` takes the outcome from the receipts; if it fails on those of the dry
    /// run, nothing is sent.
    pub async fn run<T>(
        &self,
        draft: Draft,
        telling: Telling,
        read: impl Fn(&[Receipt]) -> Result<T, ToolError>,
    ) -> Result<(T, Report), ToolError> {
        let (rehearsal, price) = self.rehearse(draft).await?;
        let (rehearsal, replay) = replay(rehearsal, &telling.abis).await?;
        let Rehearsal {
            chain,
            transaction,
            execution,
            ..
        } = &rehearsal;
        let course = telling.course(
            chain,
            Some(transaction),
            execution,
            replay.invocations.clone(),
        );
        let fee = price.map(|price| tx::fee(chain, execution.total_gas, price));
        let mut report = self.report(course, fee.transpose()?);
        let outcome = report.outcome(execution, &read)?;

        if let (Mode::Live, Some(price)) = (self.mode, price) {
            let live = self.send(&rehearsal, price).await?;
            let mut report = self.live_report(&live, &rehearsal, replay.invocations, telling);
            let outcome = report.outcome(&live.execution, read)?;
            report.movements = Some(self.movements(chain, &live.transaction, &report));
            return Ok((outcome, report));
        }
        if self.mode == Mode::Simulate {
            report.movements = Some(self.movements(chain, transaction, &report));
            report.storage = Some(replay.slots);
        }
        Ok((outcome, report))
    }

    /// The dry run, and the gas price. Mode dry-run asks for no price, to stay at one request.
    async fn rehearse(&self, draft: Draft) -> Result<(Rehearsal, Option<u64>), ToolError> {
        if self.mode == Mode::DryRun {
            let rehearsal = tx::rehearse_from_memory(&self.node, draft).await?;
            return Ok((rehearsal, self.gas_price));
        }
        let (chain, price) = self.terms(draft.amount).await?;
        let record = self.mode == Mode::Simulate;
        let rehearsal = tx::rehearse(&self.node, chain, draft, record).await?;
        Ok((rehearsal, Some(price)))
    }

    /// Funds, signs and submits what was rehearsed.
    pub async fn send(&self, rehearsal: &Rehearsal, gas_price: u64) -> Result<Included, ToolError> {
        let signed = tx::fund(
            &self.node,
            rehearsal,
            self.signer()?,
            gas_price,
            &self.state.limits,
        )
        .await?;
        let hash = to_hex(signed.id);
        self.call
            .progress(1, 2, &format!("submitting transaction {hash}"));
        self.call.point_of_no_return("tx_hash", hash);
        tx::submit(&self.node, signed).await
    }

    fn signer(&self) -> Result<&Signer, ToolError> {
        self.signer.as_ref().ok_or_else(|| {
            ToolError::new("SIGNING_KEY_MISSING", "live mode needs a key, and there is no default one")
                .hint("The operator can set FORC_CALL_SIGNING_KEY. Mode \"simulate\" needs no key, nor does node_url \"embedded\".")
        })
    }

    fn live_report(
        &self,
        live: &Included,
        rehearsal: &Rehearsal,
        mut replayed: Invocations,
        mut telling: Telling,
    ) -> Report {
        // The replay was of the dry run, and says nothing of a block that went another way.
        if !trace::same_course(&rehearsal.execution.receipts, &live.execution.receipts) {
            replayed.clear();
        }
        telling.verbosity = telling.verbosity.max(1);
        let course = telling.course(
            &rehearsal.chain,
            Some(&live.transaction),
            &live.execution,
            replayed,
        );
        Report {
            tx_hash: Some(to_hex(live.id)),
            block_height: Some(live.height),
            ..self.report(course, Some(live.execution.fee))
        }
    }

    fn movements(
        &self,
        chain: &Chain,
        transaction: &Transaction,
        report: &Report,
    ) -> Vec<Movement> {
        let events = &report.course.trace_events;
        trace::movements(transaction, events, self.sender, chain.base_asset())
    }

    fn report(&self, course: Course, fee: Option<u64>) -> Report {
        Report {
            mode: self.mode,
            tx_hash: None,
            block_height: None,
            sender: to_hex(self.sender),
            fee: fee.map(|fee| fee.to_string()),
            movements: None,
            storage: None,
            course,
        }
    }
}

async fn replay(rehearsal: Rehearsal, abis: &Abis) -> Result<(Rehearsal, Replay), ToolError> {
    if rehearsal.reads.is_empty() {
        return Ok((rehearsal, Replay::default()));
    }
    let abis = abis.clone();
    blocking(move || {
        let Rehearsal {
            chain,
            transaction,
            execution,
            reads,
            tip,
            ..
        } = &rehearsal;
        // A dry run happens in the block after the latest.
        let height = tip.height.unwrap_or(chain.height).saturating_add(1);
        let replay = trace::replay(
            transaction,
            &chain.parameters,
            height,
            reads,
            &execution.receipts,
            &abis,
        );
        Ok((rehearsal, replay))
    })
    .await
}
