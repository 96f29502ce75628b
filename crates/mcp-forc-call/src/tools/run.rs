//! The one way in which a tool runs a transaction, in any mode.

use std::sync::Arc;

use fuel_vm::fuel_tx::{Address, Receipt};
use mcp_shared::{Call, ToolError, blocking};
use tokio::sync::MutexGuard;

use super::arguments::{self, Mode, Sending};
use super::report::{Course, Report};
use crate::State;
use crate::abi::Abis;
use crate::ids::to_hex;
use crate::node::{Chain, Execution, Node, NodeError};
use crate::trace::{self, Replay};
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

/// How much to say about a transaction.
#[derive(Default)]
pub struct Telling {
    pub abis: Abis,
    /// Whether to learn the names and arguments of nested calls, which makes the node send their code.
    pub nested: bool,
    pub verbosity: u8,
}

impl<'a> Runner<'a> {
    pub async fn new(
        state: &'a State,
        call: &'a Call,
        mode: Mode,
        sending: &Sending,
    ) -> Result<Self, ToolError> {
        let given = sending.signing_key.as_ref().map(Signer::parse).transpose();
        let given = given.map_err(|cause| {
            ToolError::new(
                "SIGNING_KEY_INVALID",
                format!("`signing_key` is not a private key: {cause}"),
            )
        })?;
        let sender: Option<Address> = arguments::optional_id("`sender`", sending.sender.as_ref())?;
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
        runner.refuse_key("`sender`", &sender)?;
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

    /// Refuses an id that is really the private key, before it reaches a node.
    pub fn refuse_key(&self, what: &str, id: &[u8; 32]) -> Result<(), ToolError> {
        match self
            .signer
            .iter()
            .chain(&self.state.signer)
            .any(|signer| signer.is_key(id))
        {
            true => Err(ToolError::invalid_argument(format!(
                "{what} is the private key itself, not an address"
            ))),
            false => Ok(()),
        }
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
        let record = telling.nested || self.mode == Mode::Simulate;
        let (rehearsal, price) = if self.mode == Mode::DryRun {
            (
                tx::rehearse_from_memory(&self.node, draft, record).await?,
                self.gas_price,
            )
        } else {
            let (chain, price) = self.terms(draft.amount).await?;
            (
                tx::rehearse(&self.node, chain, draft, record).await?,
                Some(price),
            )
        };
        let (rehearsal, replay) = replay(rehearsal, &telling.abis).await?;
        let Rehearsal {
            chain,
            transaction,
            execution,
            ..
        } = &rehearsal;

        let judge = |report: Report, transaction, execution: &Execution| {
            let outcome = if execution.succeeded {
                read(&execution.receipts)
            } else {
                Err(report.failure())
            };
            let outcome = outcome.map_err(|error| report.explain(error))?;
            let movements = (self.mode != Mode::DryRun).then(|| {
                trace::movements(
                    transaction,
                    &report.course.trace_events,
                    self.sender,
                    chain.base_asset(),
                )
            });
            Ok::<_, ToolError>((
                outcome,
                Report {
                    movements,
                    ..report
                },
            ))
        };
        let mut invocations = replay.invocations;
        invocations.extend(trace::made_by_script(
            transaction,
            &chain.parameters,
            &execution.receipts,
            &telling.abis,
        ));
        let course = Course::new(
            Some(transaction),
            execution,
            &invocations,
            &telling.abis,
            telling.verbosity,
        );
        let fee = price
            .map(|price| tx::fee(chain, execution.total_gas, price))
            .transpose()?;
        let mut rehearsed = judge(self.report(course, fee), transaction, execution)?;
        let (Mode::Live, Some(price)) = (self.mode, price) else {
            rehearsed.1.storage = (self.mode == Mode::Simulate).then_some(replay.slots);
            return Ok(rehearsed);
        };

        let live = self.send(&rehearsal, price).await?;
        if !trace::same_course(&execution.receipts, &live.execution.receipts) {
            invocations = trace::made_by_script(
                &live.transaction,
                &chain.parameters,
                &live.execution.receipts,
                &telling.abis,
            );
        }
        let course = Course::new(
            Some(&live.transaction),
            &live.execution,
            &invocations,
            &telling.abis,
            telling.verbosity.max(1),
        );
        let report = Report {
            tx_hash: Some(to_hex(live.id)),
            block_height: Some(live.height),
            ..self.report(course, Some(live.execution.fee))
        };
        judge(report, &live.transaction, &live.execution)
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
