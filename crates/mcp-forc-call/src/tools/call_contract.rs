//! `call_contract`.

use std::sync::Arc;

use fuel_vm::fuel_tx::Receipt;
use fuels::types::param_types::ParamType;
use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::{self, AbiSources, Mode, Sending};
use super::report::{Report, Telling};
use super::run::Runner;
use crate::abi::{self, Abi, Abis, Function, type_name};
use crate::ids::to_hex;
use crate::trace::{self, Returned};
use crate::tx::{Action, Draft};
use crate::{State, value};

pub fn tool() -> Tool<State> {
    let description = "Calls a function of a deployed Fuel contract, and returns its decoded result and logs. \
        Other contracts that it reaches are found automatically. A revert is an error with the decoded reason. \
        Only mode live signs, spends or changes anything.";
    Tool::new("call_contract", description, run)
        .open_world()
        .secret_arguments(arguments::SECRETS)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The contract, or its proxy, as 32 bytes of hex.
    contract_id: String,
    /// The contract's ABI: its JSON, the path of a .json file in the workspace, or an https URL. Not
    /// needed when `function` is a signature.
    abi: Option<Value>,
    /// The function's name, or its signature, such as `balance(owner: Identity) -> u64`.
    function: String,
    /// One value for each parameter, as JSON (objects by field name, {"Variant": value}, null for
    /// None, hex for ids, strings for large numbers) or in forc's spelling, such as "{a, 7}".
    #[serde(default)]
    function_args: Vec<Value>,
    /// dry-run needs no key or funds. simulate adds the fee, the coins moved and the storage
    /// touched. live signs and submits, after a dry run that succeeded.
    #[serde(default)]
    mode: Mode,
    #[serde(flatten)]
    sending: Sending,
    /// Coins to send to a payable function, in the asset's smallest unit.
    amount: Option<String>,
    /// The asset of `amount`. Default: the base asset.
    asset_id: Option<String>,
    /// The most gas that the contract may use. Default: all that the transaction has.
    gas_forwarded: Option<String>,
    /// ABIs of other contracts by contract id, to decode nested calls, their logs and their reverts.
    #[serde(default)]
    abis: AbiSources,
    /// 1 adds the receipts, 2 the drawn trace, 3 the script.
    #[serde(default)]
    #[schemars(range(max = 3))]
    verbosity: u8,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    /// The returned value, in a form that can be passed as an argument.
    result: Value,
    #[serde(flatten)]
    report: Report,
}

async fn run(state: Arc<State>, args: Arguments, call: Call) -> Result<Output, ToolError> {
    let keys = args.sending.keys(&state)?;
    let contract = keys.id("`contract_id`", &args.contract_id)?;
    let amount = arguments::optional_amount("`amount`", args.amount.as_ref())?.unwrap_or(0);
    let asset = keys.optional_id("`asset_id`", args.asset_id.as_ref())?;
    let gas = arguments::optional_amount("`gas_forwarded`", args.gas_forwarded.as_ref())?;
    for argument in &args.function_args {
        keys.refuse_in("`function_args`", &argument.to_string())?;
    }

    let (function, interfaces) = find_function(&state, args.abi, args.function.trim()).await?;
    let encoded = value::encode_arguments(&function, &args.function_args).map_err(|error| {
        ToolError::new("ARGUMENT_MISMATCH", error.to_string())
            .hint("forc-call://type-encoding-reference shows how to write each type.")
    })?;
    if amount > 0 && !function.payable {
        return Err(ToolError::new("NOT_PAYABLE", format!("`{}` is not payable, so coins sent to it could be lost", function.name))
            .hint("Leave `amount` out. Without forc's ABI, a payable function needs #[payable] before its signature, or \"payable\": true."));
    }
    let mut telling = Telling {
        abis: Abis::default(),
        own_call: true,
        verbosity: args.verbosity,
    };
    interfaces
        .into_iter()
        .for_each(|abi| telling.abis.add(contract, abi));
    arguments::load_abis(&state, args.abis, &mut telling.abis).await?;

    let runner = Runner::new(&state, &call, args.mode, &args.sending).await?;
    let action = Action::Call {
        contract,
        function: function.name.clone(),
        arguments: encoded,
        gas,
    };
    let draft = Draft {
        amount,
        asset,
        ..Draft::new(action, runner.sender)
    };
    let (result, report) = runner
        .run(draft, telling, |receipts| result(&function, receipts))
        .await?;
    Ok(Output { result, report })
}

/// The function, and the ABIs that describe its contract.
async fn find_function(
    state: &State,
    abi: Option<Value>,
    function: &str,
) -> Result<(Function, Vec<Arc<Abi>>), ToolError> {
    let abi = state.sources.optional_abi(abi).await?;
    if !function.contains('(') {
        let abi = abi.ok_or_else(|| {
            ToolError::invalid_argument("give `abi`, or write `function` as a signature, such as `balance(owner: Identity) -> u64`")
        })?;
        return Ok((abi.function(function)?.clone(), vec![abi]));
    }
    // An ABI that has the function knows better than a signature, also whether it is payable.
    let name = abi::name_in_signature(function)?;
    if let Some(declared) = abi.as_ref().and_then(|abi| abi.function(name).ok()) {
        return Ok((declared.clone(), abi.into_iter().collect()));
    }
    let (own, function) = Abi::from_signature(function)?;
    Ok((function, [Arc::new(own)].into_iter().chain(abi).collect()))
}

fn result(function: &Function, receipts: &[Receipt]) -> Result<Value, ToolError> {
    let bytes = match (trace::returned(receipts), &function.output) {
        (Some(Returned::Data(bytes)), _) => bytes.to_vec(),
        (Some(Returned::Register(_)), Some(ParamType::Unit)) => Vec::new(),
        (Some(Returned::Register(word)), _) => word.to_be_bytes().into(),
        (None, _) => {
            return Err(ToolError::new(
                "NODE_BAD_ANSWER",
                "the node's receipts hold no return from the contract",
            ));
        }
    };
    let Some(output) = &function.output else {
        return Ok(if bytes.is_empty() {
            Value::Null
        } else {
            to_hex(bytes).into()
        });
    };
    value::decode(output, &bytes).ok_or_else(|| {
        let message = format!(
            "`{}` returned {} bytes that are not a {}",
            function.name,
            bytes.len(),
            type_name(output)
        );
        ToolError::new("RESULT_MISMATCH", message)
            .hint("The ABI is probably not this contract's. The bytes are in trace_events.")
    })
}
