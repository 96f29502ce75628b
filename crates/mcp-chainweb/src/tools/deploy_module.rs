//! `chainweb_deploy_module`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use pact_lang::syntax::Storage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    arguments::{self, Data},
    handoff::{self, Handoff},
};
use crate::{
    Node, Result,
    draft::{DEVNET_SENDER, Draft},
    ids::ChainId,
    pact::{Decimal, PublicKey, code},
    tx::{Payload, Signature, Signer, Transaction, UnsignedTx},
};

const MOST_CODE_BYTES: usize = 512 << 10;

pub fn tool() -> Tool<Node> {
    let description = "Deploys or upgrades a module (devnet only). With `module` and `signerKey` it checks the syntax, \
        runs a preflight and returns `unsignedTx`. Sign that elsewhere, and call again with `unsignedTx` and `sigs` to submit it.";
    Tool::new("chainweb_deploy_module", description, run).open_world()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    chain_id: ChainId,
    /// What to deploy.
    module: Option<Module>,
    /// Signs unscoped, for gas and governance.
    signer_key: Option<PublicKey>,
    /// The command's data, such as keysets.
    env_data: Data,
    /// Default 50000.
    #[schemars(range(min = 1, max = 150_000))]
    gas_limit: Option<i64>,
    /// Default "0.00000001".
    gas_price: Option<Decimal>,
    /// Seconds to sign and mine it in. Default 900.
    #[schemars(range(min = 1, max = 172_800))]
    ttl: Option<i64>,
    /// Code to append, such as "(create-table accounts)".
    #[schemars(length(max = 64), inner(length(max = 1024)))]
    create_table_calls: Option<Vec<String>>,
    /// The gas payer. Default sender00.
    sender: Option<String>,
    /// From the first call. Submits it as it is.
    unsigned_tx: Option<UnsignedTx>,
    /// The signatures of `unsignedTx`.
    #[schemars(length(max = 100))]
    sigs: Option<Vec<Signature>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Module {
    /// The Pact source.
    code: String,
    /// Goes into the data as `ns`, for (namespace (read-msg 'ns)).
    ns: Option<String>,
    /// A note for the caller. The keyset itself goes in `envData`.
    #[serde(rename = "keysetRef")]
    _keyset_ref: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Report {
    chain_id: ChainId,
    /// The node took the transaction. chainweb_poll says whether it succeeded.
    deployed: bool,
    #[serde(flatten)]
    handoff: Handoff,
}

async fn run(node: Arc<Node>, given: Arguments, call: Call) -> Result<Report> {
    node.check_writable()?;
    let chain_id = given.chain_id;
    let calls = given.create_table_calls.unwrap_or_default();
    let payload = given
        .module
        .map(|module| payload(module, &calls, given.env_data))
        .transpose()?;
    let handoff = match (
        handoff::handed_back(given.unsigned_tx, given.sigs)?,
        payload,
        given.signer_key,
    ) {
        (Some(tx), payload, _) => {
            check_is_deployment(&tx, payload.as_ref())?;
            Handoff::submit(&node, chain_id, &tx, &call).await?
        }
        (None, Some(payload), Some(key)) => {
            let draft = Draft {
                signers: vec![Signer::new(key.0, Vec::new())],
                ..Draft::new(
                    chain_id,
                    payload,
                    given.sender.unwrap_or(DEVNET_SENDER.into()),
                )
            };
            let draft = draft.with_terms(given.gas_price, given.ttl)?;
            Handoff::prepare(&node, draft, given.gas_limit).await?
        }
        _ => {
            return Err(ToolError::invalid_argument(
                "give `module` and `signerKey`, or `unsignedTx` and `sigs`",
            ));
        }
    };
    Ok(Report {
        chain_id,
        deployed: handoff.request_key.is_some(),
        handoff,
    })
}

fn payload(module: Module, calls: &[String], mut data: Data) -> Result<Payload> {
    let mut source = module.code;
    arguments::check_size(
        "MODULE_CODE_TOO_LARGE",
        "module.code",
        &source,
        MOST_CODE_BYTES,
    )?;
    let storage = Storage::default();
    let file = code::parsed(&source, "module.code", &storage)?;
    if file.errors.is_empty() && file.modules().next().is_none() {
        return Err(
            ToolError::invalid_argument("`module.code` defines no module or interface")
                .hint("Give the source itself, not its path. chainweb_build_tx takes other code."),
        );
    }
    for (index, call) in calls.iter().enumerate() {
        code::check_syntax(call, &format!("createTableCalls[{index}]"))?;
        source.extend(["\n", call]);
    }
    if let Some(ns) = module.ns {
        let before = data
            .get_or_insert_default()
            .insert("ns".into(), ns.as_str().into());
        if before.is_some_and(|before| before != ns) {
            return Err(ToolError::invalid_argument(
                "`module.ns` and `envData.ns` differ",
            ));
        }
    }
    Ok(Payload::exec(source, arguments::env_data(data)?))
}

fn check_is_deployment(tx: &Transaction, described: Option<&Payload>) -> Result<()> {
    match (&tx.command.payload, described) {
        (signed, Some(described)) if signed == described => Ok(()),
        (_, Some(_)) => Err(handoff::not_the_same(
            "hold this `module`, `createTableCalls` and `envData`",
        )),
        (Payload::Exec(exec), None)
            if code::parsed(&exec.code, "unsignedTx", &Storage::default())?
                .modules()
                .next()
                .is_some() =>
        {
            Ok(())
        }
        _ => Err(handoff::not_the_same("deploy a module")),
    }
}
