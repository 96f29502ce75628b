//! Finds the node that a `node_url` names.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use fuel_vm::fuel_tx::Address;
use mcp_shared::ToolError;
use mcp_shared::net::{Allowlist, HttpClient, Url};

use super::{API_PATH, Node};

const DEFAULT: &str = "http://127.0.0.1:4000";
const EMBEDDED: &str = "embedded";
const NETWORKS: [(&str, &str); 3] = [
    ("testnet", "https://testnet.fuel.network"),
    ("devnet", "https://devnet.fuel.network"),
    ("mainnet", "https://mainnet.fuel.network"),
];
const MAX_NODES: usize = 64;

/// The nodes that this server may ask.
pub struct Directory {
    http: HttpClient,
    default: Place,
    nodes: Mutex<HashMap<Url, Arc<Node>>>,
    #[cfg(feature = "embedded-node")]
    embedded: super::embedded::OnDemand,
}

#[derive(Debug, Clone, PartialEq)]
enum Place {
    #[cfg(feature = "embedded-node")]
    Embedded,
    At(Url),
}

impl Directory {
    /// Allows loopback, the public networks and `origins`. The embedded node funds `funded` too.
    #[cfg_attr(not(feature = "embedded-node"), expect(unused_variables))]
    pub fn new(
        default: Option<&str>,
        origins: &[Url],
        funded: Option<Address>,
    ) -> Result<Self, ToolError> {
        let networks = NETWORKS.iter().filter_map(|(_, url)| Url::parse(url).ok());
        let allowlist = origins.iter().fold(
            Allowlist::default().any_loopback(),
            Allowlist::operator_origin,
        );
        let allowlist = networks.fold(allowlist, |allowlist, network| allowlist.origin(&network));
        Ok(Self {
            default: place(default.unwrap_or(DEFAULT), &allowlist)?,
            http: HttpClient::new(allowlist),
            nodes: Mutex::default(),
            #[cfg(feature = "embedded-node")]
            embedded: super::embedded::OnDemand::new(funded),
        })
    }

    /// The node at `node_url`, or the default one. The embedded node starts at first use.
    pub async fn node(&self, node_url: Option<&str>) -> Result<Arc<Node>, ToolError> {
        let named = node_url
            .map(|text| place(text, self.http.allowlist()))
            .transpose()?;
        match named.unwrap_or_else(|| self.default.clone()) {
            #[cfg(feature = "embedded-node")]
            Place::Embedded => self.embedded.node(&self.http).await,
            Place::At(url) => {
                let mut nodes = self.nodes.lock().unwrap_or_else(PoisonError::into_inner);
                if nodes.len() >= MAX_NODES {
                    nodes.clear();
                }
                let node = nodes.entry(url).or_insert_with_key(|url| {
                    Node::new(self.http.clone(), url.clone(), None).into()
                });
                Ok(node.clone())
            }
        }
    }
}

fn place(text: &str, allowlist: &Allowlist) -> Result<Place, ToolError> {
    let text = text.trim();
    if text.eq_ignore_ascii_case(EMBEDDED) {
        #[cfg(feature = "embedded-node")]
        return Ok(Place::Embedded);
        #[cfg(not(feature = "embedded-node"))]
        return Err(ToolError::new(
            "EMBEDDED_NODE_UNAVAILABLE",
            "this server was built without the `embedded-node` feature",
        ));
    }
    let network = NETWORKS
        .iter()
        .find(|(name, _)| text.eq_ignore_ascii_case(name));
    let url = Url::parse(network.map_or(text, |(_, url)| url))
        .ok()
        .filter(Url::has_host);
    let mut url = url.ok_or_else(|| {
        ToolError::invalid_argument("node_url is not embedded, testnet, devnet, mainnet, or a URL that starts with http:// or https://")
    })?;
    allowlist.check(&url).map_err(|refusal| {
        ToolError::from(refusal)
            .hint("The operator can list an origin in FORC_CALL_ALLOWED_ORIGINS.")
    })?;
    // A provider's own path is kept. Only a GraphQL endpoint is ever posted to.
    let path = url.path().trim_end_matches('/');
    let path = if path.ends_with("/graphql") {
        path.to_owned()
    } else {
        format!("{path}{API_PATH}")
    };
    url.set_path(&path);
    Ok(Place::At(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where requests for `node_url` would go. Nothing is sent.
    fn resolve(node_url: Option<&str>) -> Result<String, &'static str> {
        let listed = [Url::parse("https://rpc.example.org").unwrap()];
        match Directory::new(node_url, &listed, None).map(|directory| directory.default) {
            Ok(Place::At(url)) => Ok(url.into()),
            #[cfg(feature = "embedded-node")]
            Ok(Place::Embedded) => Ok(EMBEDDED.into()),
            Err(error) => Err(error.code),
        }
    }

    #[test]
    fn names_and_urls_lead_to_the_graphql_endpoint() {
        assert_eq!(resolve(None).unwrap(), "http://127.0.0.1:4000/v1/graphql");
        for (given, endpoint) in [
            ("testnet", "https://testnet.fuel.network/v1/graphql"),
            (" Mainnet ", "https://mainnet.fuel.network/v1/graphql"),
            (
                "https://devnet.fuel.network/v1/graphql/",
                "https://devnet.fuel.network/v1/graphql",
            ),
            ("http://localhost:9/", "http://localhost:9/v1/graphql"),
            (
                "https://rpc.example.org/token",
                "https://rpc.example.org/token/v1/graphql",
            ),
        ] {
            assert_eq!(resolve(Some(given)).unwrap(), endpoint);
        }
    }

    #[test]
    fn other_origins_are_refused() {
        for url in [
            "https://example.org",
            "http://testnet.fuel.network",
            "https://testnet.fuel.network.example.org",
            "https://rpc.example.org:8443",
            "http://192.0.2.1:4000",
        ] {
            assert_eq!(
                resolve(Some(url)),
                Err("NETWORK_ALLOWLIST_VIOLATION"),
                "{url}"
            );
        }
        assert_eq!(resolve(Some("localhost:4000")), Err("INVALID_ARGUMENT"));
    }
}
