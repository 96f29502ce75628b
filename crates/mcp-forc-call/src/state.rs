//! The operator's settings, and what the tools share.

use mcp_shared::jail::Jail;
use mcp_shared::net::parse_origin;
use mcp_shared::{ConfigError, Environment, Server};

use crate::node::{Directory, Node};
use crate::sources::Sources;
use crate::tx::{Limits, Signer};

/// A thousandth of an ether, which has nine decimals on Fuel.
const DEFAULT_MAX_FEE: u64 = 1_000_000;

/// What the tools share.
pub struct State {
    pub(crate) nodes: Directory,
    pub(crate) sources: Sources,
    pub(crate) limits: Limits,
    pub(crate) signer: Option<Signer>,
    /// Held for the whole of a live call, so that no two choose the same coins.
    pub(crate) spending: tokio::sync::Mutex<()>,
}

pub(crate) fn document_settings(server: Server<State>) -> Server<State> {
    server
        .workspace_setting("WORKSPACE_ROOT", "The folder whose .json and .bin files may be read. Without it, ABIs must be inline or at a URL.")
        .setting("NODE_URL", "The node for calls that name none, written as node_url is. Default: http://127.0.0.1:4000.")
        .setting("ALLOWED_ORIGINS", "More origins for nodes and ABIs, separated by commas.")
        .setting("SIGNING_KEY", "The private key for live transactions, as 64 hex digits. The model never sees it.")
        .setting("LIVE_CHAINS", "Chain ids to sign for besides 0 (local nodes and testnet), separated by commas. Mainnet is 9889.")
        .setting("MAX_AMOUNT", "The most that one transaction may send, in its asset's smallest unit. Required with LIVE_CHAINS.")
        .setting("MAX_FEE", "The highest fee of one transaction, in the base asset's smallest unit. Default: 1000000.")
}

impl State {
    /// Reads the settings, and refuses any that are malformed or unsafe together.
    pub fn new(environment: &Environment) -> Result<Self, ConfigError> {
        let signer = environment
            .secret("SIGNING_KEY")
            .map(|key| Signer::parse(&key))
            .transpose();
        let signer = signer.map_err(|cause| {
            invalid(
                environment,
                "SIGNING_KEY",
                &format!("{cause}; set it to 64 hex digits"),
            )
        })?;
        let origins = list(environment, "ALLOWED_ORIGINS", parse_origin)?;
        let nodes = Directory::new(
            environment.get("NODE_URL"),
            &origins,
            signer.as_ref().map(Signer::address),
        );
        Ok(Self {
            nodes: nodes.map_err(|error| {
                invalid(
                    environment,
                    "NODE_URL",
                    &format!("{error}. {}", error.hint.as_deref().unwrap_or_default()),
                )
            })?,
            sources: Sources::new(Jail::from_setting(environment, "WORKSPACE_ROOT")?, &origins),
            limits: limits(environment)?,
            signer,
            spending: Default::default(),
        })
    }

    /// Who signs on `node` when a call brings no key.
    pub(crate) fn signer_on(&self, node: &Node) -> Option<Signer> {
        self.signer.as_ref().or(node.throwaway.as_ref()).cloned()
    }
}

fn limits(environment: &Environment) -> Result<Limits, ConfigError> {
    let chain_id = |id: &str| {
        id.parse()
            .map_err(|_| "not a chain id such as 9889".to_owned())
    };
    let units = "a whole number of an asset's smallest unit";
    let limits = Limits {
        other_chains: list(environment, "LIVE_CHAINS", chain_id)?,
        max_amount: environment.parse("MAX_AMOUNT", units)?,
        max_fee: environment
            .parse("MAX_FEE", units)?
            .unwrap_or(DEFAULT_MAX_FEE),
    };
    if limits.max_amount.is_none() && limits.other_chains.iter().any(|&id| id != 0) {
        let wanted = "the most that one transaction may send, since a chain other than 0 is listed";
        return Err(environment.missing("MAX_AMOUNT", wanted));
    }
    Ok(limits)
}

fn list<T>(
    environment: &Environment,
    setting: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, ConfigError> {
    let items = environment
        .get(setting)
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty());
    let parsed = items.zip(1..).map(|(item, position)| {
        parse(item)
            .map_err(|cause| invalid(environment, setting, &format!("item {position} is {cause}")))
    });
    parsed.collect()
}

fn invalid(environment: &Environment, setting: &str, problem: &str) -> ConfigError {
    ConfigError::invalid(format!(
        "{}: {}",
        environment.name(setting),
        problem.trim_end()
    ))
}
