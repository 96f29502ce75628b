//! The chain's rules, dry runs, coins, and the life of a transaction.

use std::sync::Arc;

use cynic::{MutationBuilder, QueryBuilder};
use fuel_core_client::client::schema::chain::{ChainQuery, ChainQueryLegacy};
use fuel_core_client::client::schema::coins::{
    CoinType, CoinsToSpendArgs, CoinsToSpendQuery, SpendQueryElementInput,
};
use fuel_core_client::client::schema::gas_price::{BlockHorizonArgs, QueryEstimateGasPrice};
use fuel_core_client::client::schema::storage_read_replay::StorageReadReplayEvent;
use fuel_core_client::client::schema::tx::{
    DryRun, DryRunArg, DryRunRecordStorageReads, DryRunTransactionStatus,
    OpaqueTransactionWithStatus, Submit, TransactionQuery, TransactionStatus,
    TransactionStatusQuery, TxIdArgs, TxWithEstimatedPredicatesArg, transparent_receipt,
};
use fuel_core_client::client::types::ChainInfo;
use fuel_vm::fuel_tx::{Address, AssetId, Input, Receipt, Transaction, TxId};
use fuel_vm::fuel_types::canonical::{Deserialize, Serialize};

use super::{Chain, Node, NodeError, Tip};

/// What running a transaction gave.
#[derive(Debug)]
pub struct Execution {
    pub succeeded: bool,
    pub receipts: Vec<Receipt>,
    pub total_gas: u64,
    pub fee: u64,
}

/// Where a submitted transaction stands.
#[derive(Debug)]
pub enum Status {
    Pending,
    /// Dropped from the pool, for this reason.
    Dropped(String),
    Included {
        height: u32,
        execution: Execution,
    },
}

impl Node {
    /// Fetches the chain's rules, and keeps them for later dry runs.
    pub async fn chain(&self) -> Result<Arc<Chain>, NodeError> {
        let (info, tip) = match self.query(ChainQuery::build(())).await {
            Ok((answer, tip)) => (ChainInfo::try_from(answer.chain), tip),
            // Nodes before 0.48 lack some of the fields.
            Err(NodeError::Refused(_)) => {
                let (answer, tip) = self.query(ChainQueryLegacy::build(())).await?;
                (answer.chain.try_into(), tip)
            }
            Err(error) => return Err(error),
        };
        let ChainInfo {
            name,
            latest_block,
            consensus_parameters: parameters,
            ..
        } = info.map_err(NodeError::malformed)?;
        if parameters.fee_params().gas_price_factor() == 0 {
            return Err(NodeError::malformed("its gas price factor is 0"));
        }
        let chain = Arc::new(Chain {
            name,
            height: latest_block.header.height,
            parameters,
            version: tip.version,
        });
        self.known().chain = Some(chain.clone());
        Ok(chain)
    }

    /// The highest gas price that the node expects within `blocks` blocks from now.
    pub async fn gas_price(&self, blocks: u32) -> Result<u64, NodeError> {
        let (answer, _) = self
            .query(QueryEstimateGasPrice::build(BlockHorizonArgs::from(blocks)))
            .await?;
        Ok(answer.estimate_gas_price.gas_price.0)
    }

    /// Runs a transaction for free, without checking its coins or signature, and keeps nothing.
    pub async fn dry_run(
        &self,
        transaction: &Transaction,
        record_reads: bool,
    ) -> Result<(Execution, Vec<StorageReadReplayEvent>, Tip), NodeError> {
        let arguments = DryRunArg {
            txs: vec![transaction.to_bytes().into()],
            utxo_validation: Some(false),
            gas_price: Some(0u64.into()),
            block_height: None,
        };
        let (statuses, reads, tip) = if record_reads {
            let (answer, tip) = self
                .query(DryRunRecordStorageReads::build(arguments))
                .await?;
            let recorded = answer.dry_run_record_storage_reads;
            (recorded.tx_statuses, recorded.storage_reads, tip)
        } else {
            let (answer, tip) = self.query(DryRun::build(arguments)).await?;
            (answer.dry_run, Vec::new(), tip)
        };
        let execution = match statuses.into_iter().next().map(|ran| ran.status) {
            Some(DryRunTransactionStatus::SuccessStatus(ran)) => {
                execution(true, ran.receipts, ran.total_gas.0, 0)
            }
            Some(DryRunTransactionStatus::FailureStatus(ran)) => {
                execution(false, ran.receipts, ran.total_gas.0, 0)
            }
            _ => Err(NodeError::malformed("the dry run has no status")),
        };
        Ok((execution?, reads, tip))
    }

    /// Inputs of `owner` that cover each wanted amount, with at most `most` coins an asset.
    /// Their owner and asset are the ones asked for, whatever the node says.
    pub async fn coins(
        &self,
        owner: Address,
        wanted: &[(AssetId, u64)],
        most: u16,
    ) -> Result<Vec<Input>, NodeError> {
        let element = |&(asset, amount): &(AssetId, u64)| SpendQueryElementInput {
            asset_id: asset.into(),
            amount: u128::from(amount.max(1)).into(),
            max: Some(most.into()),
        };
        let arguments =
            CoinsToSpendArgs::from((owner.into(), wanted.iter().map(element).collect(), None));
        let (answer, _) = self.query(CoinsToSpendQuery::build(arguments)).await?;
        let by_asset = wanted.iter().zip(answer.coins_to_spend);
        let coins = by_asset
            .flat_map(|(&(asset, _), coins)| coins.into_iter().map(move |coin| (asset, coin)));
        let input = |(asset, coin)| match coin {
            CoinType::Coin(coin) => Ok(Input::coin_signed(
                coin.utxo_id.into(),
                owner,
                coin.amount.0,
                asset,
                Default::default(),
                0,
            )),
            CoinType::MessageCoin(coin) => Ok(Input::message_coin_signed(
                coin.sender.into(),
                owner,
                coin.amount.0,
                coin.nonce.into(),
                0,
            )),
            CoinType::Unknown => Err(NodeError::malformed("a coin is of an unknown kind")),
        };
        coins.map(input).collect()
    }

    /// Hands a signed transaction to the node's pool.
    pub async fn submit(&self, transaction: &Transaction) -> Result<(), NodeError> {
        let arguments = TxWithEstimatedPredicatesArg {
            tx: transaction.to_bytes().into(),
            estimate_predicates: None,
        };
        self.query(Submit::build(arguments)).await.map(drop)
    }

    /// The status of a transaction, if the node knows it.
    pub async fn status(&self, id: TxId) -> Result<(Option<Status>, Tip), NodeError> {
        let (answer, tip) = self
            .query(TransactionStatusQuery::build(TxIdArgs { id: id.into() }))
            .await?;
        Ok((
            answer
                .transaction
                .map(|found| status(found.status))
                .transpose()?,
            tip,
        ))
    }

    /// A transaction with its status. It is absent if its kind is newer than this program.
    pub async fn transaction(
        &self,
        id: TxId,
    ) -> Result<Option<(Option<Transaction>, Status)>, NodeError> {
        let (answer, _) = self
            .query(TransactionQuery::build(TxIdArgs { id: id.into() }))
            .await?;
        let read = |found: OpaqueTransactionWithStatus| {
            Ok((
                Transaction::from_bytes(&found.raw_payload).ok(),
                status(found.status)?,
            ))
        };
        answer.transaction.map(read).transpose()
    }
}

fn status(status: Option<TransactionStatus>) -> Result<Status, NodeError> {
    Ok(match status {
        Some(TransactionStatus::SuccessStatus(ran)) => Status::Included {
            height: ran.block_height.0,
            execution: execution(true, ran.receipts, ran.total_gas.0, ran.total_fee.0)?,
        },
        Some(TransactionStatus::FailureStatus(ran)) => Status::Included {
            height: ran.block_height.0,
            execution: execution(false, ran.receipts, ran.total_gas.0, ran.total_fee.0)?,
        },
        Some(TransactionStatus::SqueezedOutStatus(dropped)) => Status::Dropped(dropped.reason),
        _ => Status::Pending,
    })
}

fn execution(
    succeeded: bool,
    receipts: Vec<transparent_receipt::Receipt>,
    total_gas: u64,
    fee: u64,
) -> Result<Execution, NodeError> {
    let receipts = receipts
        .into_iter()
        .map(Receipt::try_from)
        .collect::<Result<_, _>>();
    Ok(Execution {
        succeeded,
        receipts: receipts.map_err(NodeError::malformed)?,
        total_gas,
        fee,
    })
}
