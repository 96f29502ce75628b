//! `deploy_contract`.

use std::sync::Arc;

use fuel_vm::fuel_tx::StorageSlot;
use mcp_shared::jail::JailedFile;
use mcp_shared::{Call, Tool, ToolError, blocking};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Mode, Sending};
use super::run::Runner;
use crate::State;
use crate::ids::to_hex;
use crate::sources::{MAX_FILE_BYTES, Sources, without_mark};
use crate::tx::{self, Deployment, Rehearsal};

pub fn tool() -> Tool<State> {
    let description = "Deploys a contract that forc built, and returns its contract_id. A large one is uploaded \
        in blobs behind a loader. Without mode live it only gives the id and the fee.";
    Tool::new("deploy_contract", description, run)
        .open_world()
        .secret_arguments(arguments::SECRETS)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The path of the .bin file in the workspace, such as out/release/app.bin.
    bytecode: String,
    /// The path of the initial storage. Default: NAME-storage_slots.json beside NAME.bin, if it is there.
    storage_slots: Option<String>,
    /// 32 bytes of hex. The same code, storage and salt give the same id. Default: zero.
    salt: Option<String>,
    /// Only live signs and deploys.
    #[serde(default)]
    mode: Mode,
    #[serde(flatten)]
    sending: Sending,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    contract_id: String,
    /// False unless the mode was live.
    deployed: bool,
    mode: Mode,
    /// Of the transaction that created the contract.
    #[serde(skip_serializing_if = "Option::is_none")]
    tx_hash: Option<String>,
    /// Of all the transactions together, as is the fee.
    total_gas: u64,
    fee: String,
    /// How many storage slots the contract starts with.
    storage_slots: usize,
    /// The blobs that hold the code of a large contract.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blob_ids: Vec<String>,
    /// Blobs that the chain already had are not sent again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blob_tx_hashes: Vec<String>,
}

async fn run(state: Arc<State>, args: Arguments, call: Call) -> Result<Output, ToolError> {
    let keys = args.sending.keys(&state)?;
    let salt = keys
        .optional_id("`salt`", args.salt.as_ref())?
        .unwrap_or_default();
    let (code, slots) = files(&state.sources, &args)?;
    let (code, slots) = blocking(move || {
        Ok((
            read_code(&code)?,
            slots
                .as_ref()
                .map(read_slots)
                .transpose()?
                .unwrap_or_default(),
        ))
    })
    .await?;
    let runner = Runner::new(&state, &call, args.mode, &args.sending).await?;
    let (chain, price) = runner.terms(0).await?;
    let (storage_slots, sender, rules) = (slots.len(), runner.sender, chain.clone());
    let Deployment {
        contract_id,
        blobs,
        create,
    } = blocking(move || Deployment::plan(&rules, sender, code, salt, slots)).await?;
    if runner.node.has_contract(contract_id).await? {
        return Err(ToolError::new(
            "CONTRACT_EXISTS",
            "a contract with this code, storage and salt is already deployed",
        )
        .hint("Use it by its contract_id, or give another salt for a new one.")
        .with("contract_id", to_hex(contract_id)));
    }

    let blob_ids = blobs.keys().map(to_hex).collect();
    let mut drafts = Vec::new();
    for (id, upload) in blobs {
        if !runner.node.has_blob(id).await? {
            drafts.push(upload);
        }
    }
    // Every step is rehearsed before the first is paid for.
    let mut steps = Vec::new();
    for draft in drafts.into_iter().chain([create]) {
        steps.push(tx::rehearse(&runner.node, chain.clone(), draft, false).await?);
    }
    let mut hashes = Vec::new();
    let (mut total_gas, mut fee) = (0u64, 0u128);
    for step in &steps {
        let (gas, cost) = take(&runner, step, price, &mut hashes)
            .await
            .map_err(|error| match hashes.is_empty() {
                true => error,
                false => error.with("blob_tx_hashes", &hashes),
            })?;
        total_gas = total_gas.saturating_add(gas);
        fee += u128::from(cost);
    }
    Ok(Output {
        contract_id: to_hex(contract_id),
        deployed: runner.mode == Mode::Live,
        mode: runner.mode,
        tx_hash: hashes.pop(),
        total_gas,
        fee: fee.to_string(),
        storage_slots,
        blob_ids,
        blob_tx_hashes: hashes,
    })
}

/// The gas and fee of one step. In live mode it is sent, and its hash joins `hashes`.
async fn take(
    runner: &Runner<'_>,
    step: &Rehearsal,
    price: u64,
    hashes: &mut Vec<String>,
) -> Result<(u64, u64), ToolError> {
    let failed = || {
        ToolError::new(
            "DEPLOYMENT_FAILED",
            "the node ran a transaction of the deployment, and it failed",
        )
    };
    if !step.execution.succeeded {
        return Err(failed());
    } else if runner.mode != Mode::Live {
        return Ok((
            step.execution.total_gas,
            tx::fee(&step.chain, step.execution.total_gas, price)?,
        ));
    }
    let sent = runner.send(step, price).await?;
    if !sent.execution.succeeded {
        return Err(failed().with("tx_hash", to_hex(sent.id)));
    }
    hashes.push(to_hex(sent.id));
    Ok((sent.execution.total_gas, sent.execution.fee))
}

fn files(
    sources: &Sources,
    args: &Arguments,
) -> Result<(JailedFile, Option<JailedFile>), ToolError> {
    let code = sources.file(&args.bytecode, "bin")?;
    let stem = code
        .path()
        .rsplit_once('.')
        .map_or(code.path(), |(stem, _)| stem);
    let slots = match &args.storage_slots {
        Some(path) => Some(sources.file(path, "json")?),
        None => match sources.file(&format!("{stem}-storage_slots.json"), "json") {
            Err(error) if error.code == "FILE_NOT_FOUND" => None,
            beside => Some(beside?),
        },
    };
    Ok((code, slots))
}

fn read_code(file: &JailedFile) -> Result<Vec<u8>, ToolError> {
    let code = file.read(MAX_FILE_BYTES)?;
    let invalid = |why| {
        Err(ToolError::new(
            "BYTECODE_INVALID",
            format!("{:?} is {why}", file.path()),
        ))
    };
    match str::from_utf8(&code) {
        Ok("") => invalid("empty"),
        Ok(text) if !text.contains('\0') => invalid("text, not the binary that forc builds"),
        _ => Ok(code),
    }
}

fn read_slots(file: &JailedFile) -> Result<Vec<StorageSlot>, ToolError> {
    serde_json::from_str(without_mark(&file.read_text(MAX_FILE_BYTES)?)).map_err(|error| {
        let (path, line) = (file.path(), error.line());
        let message = format!("{path:?} is not a list of {{\"key\", \"value\"}} with 32 bytes of hex each (line {line})");
        ToolError::new("STORAGE_SLOTS_INVALID", message)
    })
}
