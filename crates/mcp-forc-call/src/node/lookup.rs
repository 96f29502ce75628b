//! What an id stands for, and what it holds.

use fuel_vm::fuel_tx::{Address, AssetId, ContractId};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Node, NodeError};
use crate::ids::{parse_id, to_hex};

/// All of Fuel's ids are 32 bytes, so only the chain can tell them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Contract,
    Blob,
    Transaction,
    Block,
    Asset,
    /// Nothing that the chain knows, as any address is.
    Unknown,
}

/// Whose balances to list.
#[derive(Debug, Clone, Copy)]
pub enum Holder {
    Address(Address),
    Contract(ContractId),
}

#[derive(Deserialize)]
struct Found {
    found: Option<IgnoredAny>,
}

/// The SDK's own type for a balance holds 64 bits, and an address may hold more.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Balance {
    asset_id: String,
    amount: String,
}

impl Balance {
    fn read(self) -> Result<(AssetId, u128), NodeError> {
        let asset = parse_id(&self.asset_id).map_err(NodeError::malformed)?;
        Ok((asset, self.amount.parse().map_err(NodeError::malformed)?))
    }
}

impl Node {
    /// Whether a contract is deployed. Its code is not fetched.
    pub async fn has_contract(&self, id: ContractId) -> Result<bool, NodeError> {
        self.finds(
            "query($id: ContractId!) { found: contract(id: $id) { id } }",
            *id,
        )
        .await
    }

    /// Whether a blob is uploaded.
    pub async fn has_blob(&self, id: [u8; 32]) -> Result<bool, NodeError> {
        self.finds("query($id: BlobId!) { found: blob(id: $id) { id } }", id)
            .await
    }

    /// What `id` stands for. An asset that no contract minted is known if `asker` holds some.
    pub async fn kind_of(&self, id: [u8; 32], asker: Address) -> Result<Kind, NodeError> {
        let minted = async {
            match self
                .finds(
                    "query($id: AssetId!) { found: assetDetails(id: $id) { subId } }",
                    id,
                )
                .await
            {
                // A node need not keep an index of assets.
                Err(NodeError::Refused(why)) if why.to_lowercase().contains("index") => Ok(false),
                other => other,
            }
        };
        let (contract, blob, transaction, block, minted, held) = tokio::try_join!(
            self.has_contract(id.into()),
            self.has_blob(id),
            self.finds(
                "query($id: TransactionId!) { found: transaction(id: $id) { id } }",
                id
            ),
            self.finds("query($id: BlockId!) { found: block(id: $id) { id } }", id),
            minted,
            self.balance(Holder::Address(asker), id.into()),
        )?;
        let kinds = [
            (contract, Kind::Contract),
            (blob, Kind::Blob),
            (transaction, Kind::Transaction),
            (block, Kind::Block),
            (minted || held > 0, Kind::Asset),
        ];
        Ok(kinds
            .into_iter()
            .find(|(is, _)| *is)
            .map_or(Kind::Unknown, |(_, kind)| kind))
    }

    /// How much of one asset `holder` has.
    pub async fn balance(&self, holder: Holder, asset: AssetId) -> Result<u128, NodeError> {
        #[derive(Deserialize)]
        struct Answer {
            held: Balance,
        }
        let (query, id) = match holder {
            Holder::Address(id) => (
                "query($id: Address!, $asset: AssetId!) { held: balance(owner: $id, assetId: $asset) { assetId amount: amountU128 } }",
                *id,
            ),
            Holder::Contract(id) => (
                "query($id: ContractId!, $asset: AssetId!) { held: contractBalance(contract: $id, asset: $asset) { assetId amount } }",
                *id,
            ),
        };
        let variables = json!({ "id": to_hex(id), "asset": to_hex(asset) });
        let (answer, _) = self
            .ask::<Answer>(json!({ "query": query, "variables": variables }))
            .await?;
        Ok(answer.held.read()?.1)
    }

    /// Up to `limit` balances after the cursor `after`, and the cursor of the rest.
    pub async fn balances(
        &self,
        holder: Holder,
        limit: u32,
        after: Option<&str>,
    ) -> Result<(Vec<(AssetId, u128)>, Option<String>), NodeError> {
        #[derive(Deserialize)]
        struct Answer {
            page: Page,
        }
        #[derive(Deserialize)]
        struct Page {
            nodes: Vec<Balance>,
            info: Info,
        }
        #[derive(Deserialize)]
        struct Info {
            more: bool,
            end: Option<String>,
        }
        let (kind, list, amount, id) = match holder {
            Holder::Address(id) => ("Address", "balances(filter: { owner", "amountU128", *id),
            Holder::Contract(id) => (
                "ContractId",
                "contractBalances(filter: { contract",
                "amount",
                *id,
            ),
        };
        let query = format!(
            "query($id: {kind}!, $first: Int, $after: String) {{ page: {list}: $id }}, first: $first, after: $after) \
             {{ nodes {{ assetId amount: {amount} }} info: pageInfo {{ more: hasNextPage end: endCursor }} }} }}"
        );
        let variables = json!({ "id": to_hex(id), "first": limit, "after": after });
        let (Answer { page }, _) = self
            .ask(json!({ "query": query, "variables": variables }))
            .await?;
        let balances = page
            .nodes
            .into_iter()
            .map(Balance::read)
            .collect::<Result<_, _>>()?;
        Ok((balances, page.info.end.filter(|_| page.info.more)))
    }

    async fn finds(&self, query: &str, id: [u8; 32]) -> Result<bool, NodeError> {
        let (answer, _) = self
            .ask::<Found>(json!({ "query": query, "variables": { "id": to_hex(id) } }))
            .await?;
        Ok(answer.found.is_some())
    }
}
