//! Cuts, headers and the transactions of a block.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD_INDIFFERENT};
use mcp_shared::ToolError;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use super::{Outcome, Session};
use crate::{
    Result,
    ids::{ChainId, Hash},
    tx::UnsignedTx,
};

/// The latest block of each chain.
#[derive(Deserialize)]
pub struct Cut {
    #[serde(rename = "hashes")]
    pub tips: BTreeMap<ChainId, Tip>,
    /// The node's clock, in Unix seconds.
    #[serde(skip)]
    pub clock: Option<i64>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Tip {
    pub height: u64,
    pub hash: Hash,
}

impl Cut {
    pub fn tip(&self, chain: ChainId) -> Result<Tip> {
        let missing =
            || ToolError::new("CHAIN_NOT_FOUND", format!("the node has no chain {chain}"));
        self.tips.get(&chain).copied().ok_or_else(missing)
    }

    /// How far this machine's clock is ahead of the node's.
    pub fn clock_drift(&self) -> Option<i64> {
        self.clock.map(|clock| crate::ids::now() - clock)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub height: u64,
    pub hash: Hash,
    pub parent: Hash,
    pub payload_hash: Hash,
    /// In microseconds.
    creation_time: i64,
}

impl Header {
    pub fn seconds(&self) -> i64 {
        self.creation_time / 1_000_000
    }
}

/// A transaction and its outcome, each still in base64url.
#[derive(Deserialize)]
pub struct MinedTx(String, String);

impl MinedTx {
    pub fn decode(&self) -> Result<(UnsignedTx, Outcome)> {
        Ok((decode(&self.0)?, decode(&self.1)?))
    }
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    let refuse = |cause: String| {
        ToolError::new(
            "CHAINWEB_INVALID_JSON",
            format!("a transaction of the block cannot be read: {cause}"),
        )
    };
    let bytes = URL_SAFE_NO_PAD_INDIFFERENT
        .decode(text)
        .map_err(|cause| refuse(cause.to_string()))?;
    serde_json::from_slice(&bytes).map_err(|cause| refuse(cause.to_string()))
}

impl Session<'_> {
    pub async fn cut(&self) -> Result<Cut> {
        let answer = self.transport.read(self.ask_network(&["cut"])).await?;
        Ok(Cut {
            clock: answer.clock(),
            ..answer.json()?
        })
    }

    pub async fn latest_header(&self, cut: &Cut, chain: ChainId) -> Result<Header> {
        self.header(chain, cut.tip(chain)?.hash).await
    }

    pub async fn header(&self, chain: ChainId, hash: Hash) -> Result<Header> {
        let ask = self.ask_chain(chain, &["header", &hash.to_string()])?;
        let answer = self.transport.read(ask.headers_as_objects()).await?;
        if answer.response.status == 404 && answer.text().contains("key not found") {
            return Err(ToolError::new(
                "BLOCK_NOT_FOUND",
                format!("chain {chain} has no block {hash}"),
            ));
        }
        answer.json()
    }

    /// Follows the winning branch, since a plain query by height also finds orphans.
    pub async fn header_at(&self, cut: &Cut, chain: ChainId, height: u64) -> Result<Header> {
        #[derive(Deserialize)]
        struct Page {
            items: Vec<Header>,
        }
        let tip = cut.tip(chain)?;
        let ask = self
            .ask_chain(chain, &["header", "branch"])?
            .query("minheight", Some(height))
            .query("maxheight", Some(height))
            .post(&json!({"lower": [], "upper": [tip.hash]}));
        let page: Page = self
            .transport
            .read(ask.headers_as_objects())
            .await?
            .json()?;
        page.items
            .into_iter()
            .find(|header| header.height == height)
            .ok_or_else(|| {
                let message = format!(
                    "chain {chain} has no block at height {height}; its latest is {}",
                    tip.height
                );
                ToolError::new("BLOCK_NOT_FOUND", message)
            })
    }

    pub async fn transactions(&self, chain: ChainId, header: &Header) -> Result<Vec<MinedTx>> {
        #[derive(Deserialize)]
        struct Outputs {
            transactions: Vec<MinedTx>,
        }
        let ask = self.ask_chain(
            chain,
            &["payload", &header.payload_hash.to_string(), "outputs"],
        )?;
        let answer = self
            .transport
            .read(ask.query("height", Some(header.height)))
            .await?;
        Ok(answer.json::<Outputs>()?.transactions)
    }
}
