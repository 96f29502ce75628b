//! A real fuel-core in the test's own process, for what the embedded one cannot show.

use std::net::SocketAddr;

use fuel_core::chain_config::StateConfig;
use fuel_core::service::FuelService;
use fuel_vm::fuel_crypto::SecretKey;
use fuel_vm::fuel_tx::{Address, Bytes32, ConsensusParameters, Input};
use mcp_shared::testing::Launch;
use tokio::runtime::Runtime;

use super::tap::Tap;
use super::{Bench, id, launch};

/// The bytes of the two keys that every such node funds.
pub const KEY: u8 = 0x5a;
pub const OTHER_KEY: u8 = 0x6b;

pub fn address(key: u8) -> Address {
    Input::owner(
        &SecretKey::try_from(Bytes32::new([key; 32]))
            .unwrap()
            .public_key(),
    )
}

pub struct Node {
    service: FuelService,
    _runtime: Runtime,
}

impl Node {
    pub fn start() -> Self {
        Self::with(|_, _| {})
    }

    pub fn with(adjust: impl FnOnce(&mut ConsensusParameters, &mut StateConfig)) -> Self {
        let runtime = Runtime::new().unwrap();
        let config = mcp_forc_call::embedded_node_config(&[KEY, OTHER_KEY].map(address), adjust);
        Self {
            service: runtime.block_on(FuelService::new_node(config)).unwrap(),
            _runtime: runtime,
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.service.bound_address
    }

    /// A server that uses this node and signs with `key`.
    pub fn launch(&self, key: u8) -> Launch {
        signing_at(self.address(), key)
    }
}

pub fn signing_at(node: SocketAddr, key: u8) -> Launch {
    launch()
        .env("FORC_CALL_NODE_URL", format!("http://{node}"))
        .env("FORC_CALL_SIGNING_KEY", id(key))
}

/// A node, a tap in front of it that has seen nothing yet, and a server that talks through the tap.
pub fn tapped() -> (Node, Tap, Bench) {
    let node = Node::start();
    let tap = Tap::before(node.address());
    let bench = Bench::on(signing_at(tap.address, KEY));
    tap.take();
    (node, tap, bench)
}
