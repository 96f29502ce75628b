//! The double's chains, and how they grow.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use blake2::{Blake2b256, Digest};
use serde_json::{Value, json};

use super::{Fault, Request, contracts::Run, validation::Tx, world::World};

pub const CHAINS: usize = 20;
/// The most hops between two chains, which is how many blocks a proof must wait.
pub const DISTANCE: usize = 3;

pub struct State {
    pub network: String,
    /// Where a proxy has put the API.
    pub prefix: &'static str,
    /// How far the node's clock is ahead of this machine's.
    pub clock_offset: i64,
    /// Mine at each `/send`, until a proof exists.
    pub auto_mine: bool,
    /// As the peer port and some proxies do.
    pub serves_mempool: bool,
    pub chains: Vec<Chain>,
    pub requests: Vec<Request>,
    pub(super) faults: Vec<Fault>,
    pub(super) scripts: BTreeMap<String, Result<Value, String>>,
}

#[derive(Default)]
pub struct Chain {
    pub blocks: Vec<Block>,
    pub mempool: Vec<Tx>,
    pub badlisted: Vec<String>,
}

#[derive(Clone)]
pub struct Block {
    pub hash: String,
    pub seconds: i64,
    pub transactions: Vec<(Value, Value)>,
    pub world: World,
}

pub fn hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Blake2b256::digest(text))
}

impl Chain {
    pub fn height(&self) -> usize {
        self.blocks.len() - 1
    }

    pub fn tip(&self) -> &Block {
        self.blocks.last().unwrap()
    }

    /// The height and result of a mined transaction.
    pub fn find(&self, key: &str) -> Option<(usize, &Value)> {
        self.blocks.iter().enumerate().find_map(|(height, block)| {
            let (_, result) = block
                .transactions
                .iter()
                .find(|(tx, _)| tx["hash"] == key)?;
            Some((height, result))
        })
    }
}

impl State {
    pub fn new(network: &str) -> Self {
        let mut state = Self {
            network: network.into(),
            prefix: "",
            clock_offset: 0,
            auto_mine: true,
            serves_mempool: false,
            chains: Vec::new(),
            requests: Vec::new(),
            faults: Vec::new(),
            scripts: BTreeMap::new(),
        };
        for id in 0..CHAINS {
            let genesis = Block {
                hash: hash(&format!("{id}/0")),
                seconds: state.clock() - 20,
                transactions: Vec::new(),
                world: World::genesis(),
            };
            state.chains.push(Chain {
                blocks: vec![genesis],
                ..Chain::default()
            });
        }
        state
    }

    pub fn clock(&self) -> i64 {
        jiff::Timestamp::now().as_second() + self.clock_offset
    }

    /// The latest state of a chain.
    pub fn world(&mut self, chain: usize) -> &mut World {
        &mut self.chains[chain].blocks.last_mut().unwrap().world
    }

    /// Dates the latest block of every chain this long before the node's clock.
    pub fn idle_for(&mut self, seconds: i64) {
        let time = self.clock() - seconds;
        for chain in &mut self.chains {
            chain.blocks.last_mut().unwrap().seconds = time;
        }
    }

    /// Adds `count` blocks to every chain. The first takes the mempool.
    pub fn mine(&mut self, count: usize) {
        for id in (0..count).flat_map(|_| 0..CHAINS) {
            let (height, parent) = (self.chains[id].blocks.len(), self.chains[id].tip().clone());
            let mut block = Block {
                hash: hash(&format!("{id}/{height}")),
                seconds: self.clock(),
                transactions: Vec::new(),
                world: parent.world,
            };
            for tx in std::mem::take(&mut self.chains[id].mempool) {
                let mut result = Run::new(self, id, &tx, &mut block.world).transaction();
                result["txId"] = if result["result"]["status"] == "success" {
                    height.into()
                } else {
                    Value::Null
                };
                block.transactions.push((tx.json, result));
            }
            self.chains[id].blocks.push(block);
        }
    }

    pub fn header(&self, id: usize, height: usize) -> Value {
        let blocks = &self.chains[id].blocks;
        let block = &blocks[height];
        json!({
            "nonce": "0", "creationTime": block.seconds * 1_000_000 + 123_456,
            "parent": blocks[height.saturating_sub(1)].hash, "adjacents": {}, "target": hash("target"),
            "payloadHash": hash(&block.hash), "chainId": id, "weight": hash("weight"), "height": height,
            "chainwebVersion": self.network, "epochStart": 0, "featureFlags": u64::MAX, "hash": block.hash,
        })
    }
}
