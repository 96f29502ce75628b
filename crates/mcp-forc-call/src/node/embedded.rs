//! A real fuel-core inside this process. It keeps its chain in memory and listens on loopback.

use std::sync::Arc;

use fuel_core::chain_config::{ChainConfig, CoinConfig, StateConfig};
use fuel_core::service::{Config, FuelService};
use fuel_vm::fuel_crypto::Hasher;
use fuel_vm::fuel_tx::{
    Address, AssetId, ConsensusParameters, DependentCost, GasCosts, GasCostsValues,
};
use mcp_shared::ToolError;
use mcp_shared::net::{HttpClient, Url};
use tokio::sync::OnceCell;

use super::{API_PATH, Node};
use crate::tx::Signer;

/// A million coins of nine decimals.
const FUNDS: u64 = 1_000_000_000_000_000;
/// With these two, a thousand gas cost one unit of the base asset.
const GAS_PRICE: u64 = 1000;
const GAS_PRICE_FACTOR: u64 = 1_000_000;
/// At the VM's default costs, one call could fill this process with gigabytes of receipts.
const GAS_PER_RECEIPT_BYTE: u64 = 8;

/// The configuration of an in-memory node that checks signatures, charges for gas, has a base
/// asset other than zero, and gives some of it to each of `funded`. `adjust` may change the rules
/// and the first state.
pub fn config(
    funded: &[Address],
    adjust: impl FnOnce(&mut ConsensusParameters, &mut StateConfig),
) -> Config {
    let base_asset = AssetId::new(*Hasher::hash("embedded base asset"));
    let mut parameters = ConsensusParameters::default();
    parameters.set_base_asset_id(base_asset);
    parameters.set_fee_params(
        parameters
            .fee_params()
            .with_gas_price_factor(GAS_PRICE_FACTOR),
    );
    if let GasCostsValues::V7(mut costs) = parameters.gas_costs().clone().into() {
        for cost in [&mut costs.logd, &mut costs.retd, &mut costs.smo] {
            *cost = DependentCost::HeavyOperation {
                base: cost.base(),
                gas_per_unit: GAS_PER_RECEIPT_BYTE,
            };
        }
        parameters.set_gas_costs(GasCosts::new(costs.into()));
    }
    // The coins' ids are random, so nothing signed here is valid on another chain with this id.
    let coin = |&owner: &Address| CoinConfig {
        tx_id: rand::random::<[u8; 32]>().into(),
        owner: owner.into(),
        amount: FUNDS,
        asset_id: base_asset,
        ..CoinConfig::default()
    };
    let mut state = StateConfig {
        coins: funded.iter().map(coin).collect(),
        ..StateConfig::default()
    };
    adjust(&mut parameters, &mut state);

    let chain = ChainConfig {
        chain_name: "embedded".into(),
        consensus_parameters: parameters,
        ..ChainConfig::default()
    };
    let mut config = Config::local_node_with_configs(chain, state);
    config.debug = false;
    config.allow_syscall = false;
    // An in-memory database cannot go back to past blocks.
    config.historical_execution = false;
    config.utxo_validation = true;
    config.txpool.utxo_validation = true;
    config.gas_price_config.starting_exec_gas_price = GAS_PRICE;
    config.gas_price_config.min_exec_gas_price = GAS_PRICE;
    config
}

/// The embedded node, which is not started until it is asked for.
pub(super) struct OnDemand {
    also_funded: Option<Address>,
    running: OnceCell<(FuelService, Arc<Node>)>,
}

impl OnDemand {
    pub fn new(also_funded: Option<Address>) -> Self {
        Self {
            also_funded,
            running: OnceCell::new(),
        }
    }

    pub async fn node(&self, http: &HttpClient) -> Result<Arc<Node>, ToolError> {
        let failed = |cause: String| {
            ToolError::new(
                "EMBEDDED_NODE_UNAVAILABLE",
                format!("the embedded node did not start: {cause}"),
            )
        };
        let start = || async {
            let throwaway = Signer::random();
            let funded: Vec<_> = self
                .also_funded
                .into_iter()
                .chain([throwaway.address()])
                .collect();
            let service = FuelService::new_node(config(&funded, |_, _| {}))
                .await
                .map_err(|cause| failed(format!("{cause:#}")))?;
            let url = Url::parse(&format!("http://{}{API_PATH}", service.bound_address))
                .map_err(|cause| failed(cause.to_string()))?;
            Ok::<_, ToolError>((
                service,
                Arc::new(Node::new(http.clone(), url, Some(throwaway))),
            ))
        };
        Ok(self.running.get_or_try_init(start).await?.1.clone())
    }
}
