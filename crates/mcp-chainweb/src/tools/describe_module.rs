//! `chainweb_describe_module`

use std::sync::Arc;

use mcp_shared::{Call, Tool};
use pact_lang::Source;
use pact_lang::outline::{ModuleOutline, outline};
use pact_lang::syntax::Storage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page;
use crate::{Node, Result, ids::ChainId, node::Deployed, pact::code::Name};

pub fn tool() -> Tool<Node> {
    let description = "Gives the source, hash, interfaces and outline of a deployed module or, with no `module`, a chain's module list.";
    Tool::new("chainweb_describe_module", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// A module or interface, such as coin or free.my-token.
    module: Option<Name>,
    /// Default true.
    include_source: Option<bool>,
    /// Default true.
    include_outline: Option<bool>,
    /// Lists only the names that start so, such as "free.".
    prefix: Option<String>,
    /// The most names. Default 200.
    #[schemars(range(min = 1, max = 10_000))]
    limit: Option<u32>,
    /// The `nextOffset` of the page before.
    #[serde(default)]
    offset: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    chain_id: ChainId,
    #[serde(flatten)]
    module: Option<Module>,
    #[serde(flatten)]
    list: Option<List>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Module {
    name: String,
    hash: String,
    /// The request key of the transaction that deployed it.
    tx_hash: Option<String>,
    interfaces: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<ModuleOutline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct List {
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    modules: Vec<String>,
}

async fn run(node: Arc<Node>, given: Arguments, _: Call) -> Result<Report> {
    let (session, chain_id) = (node.session().await?, given.chain_id);
    let Some(name) = &given.module else {
        let names = session.module_names(chain_id).await?;
        return Ok(Report {
            chain_id,
            module: None,
            list: Some(list(names, &given)),
        });
    };
    let mut module = Module::from(session.module(chain_id, name).await?);
    if module.source.is_some() && given.include_outline != Some(false) {
        module = mcp_shared::blocking(|| Ok(module.with_outline())).await?;
    }
    module
        .source
        .take_if(|_| given.include_source == Some(false));
    Ok(Report {
        chain_id,
        module: Some(module),
        list: None,
    })
}

fn list(mut names: Vec<String>, given: &Arguments) -> List {
    names.retain(|name| name.starts_with(given.prefix.as_deref().unwrap_or_default()));
    names.sort();
    let (total, limit) = (names.len(), given.limit.unwrap_or(200));
    let mut modules = names
        .into_iter()
        .skip(given.offset as usize)
        .take(limit as usize)
        .collect();
    page::fit(&mut modules);
    List {
        total,
        next_offset: page::next_offset(given.offset, modules.len(), total),
        modules,
    }
}

impl From<Deployed> for Module {
    fn from(deployed: Deployed) -> Self {
        let source = Some(deployed.code).filter(|code| !code.is_empty());
        Self {
            name: deployed.name,
            hash: deployed.hash,
            tx_hash: deployed.tx_hash,
            interfaces: deployed.interfaces,
            warning: source
                .is_none()
                .then(|| "The node does not have this module's source.".into()),
            outline: None,
            source,
        }
    }
}

impl Module {
    fn with_outline(self) -> Self {
        let storage = Storage::default();
        let source = Source::parse(
            &self.name,
            self.source.as_deref().unwrap_or_default(),
            &storage,
        );
        // The stored source does not state its namespace.
        let named = |outline| ModuleOutline {
            name: self.name.clone(),
            ..outline
        };
        let outline = outline(&source).into_iter().next().map(named);
        // Modules from the days of Pact 4 still run, though their source may no longer parse.
        let warning = source.syntax().errors.first().map(|error| {
            let line = source.lines().line(error.span.start);
            format!(
                "The outline may lack definitions: Pact 5 does not parse line {line} ({error})."
            )
        });
        drop(source);
        Self {
            warning,
            outline,
            ..self
        }
    }
}
