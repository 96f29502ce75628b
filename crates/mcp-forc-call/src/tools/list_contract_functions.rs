//! `list_contract_functions`.

use std::collections::BTreeSet;
use std::sync::Arc;

use fuel_vm::fuel_tx::ContractId;
use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::Keys;
use crate::abi::{self, Function, Mutability};
use crate::ids::to_hex;
use crate::{State, value};

pub fn tool() -> Tool<State> {
    let description = "Lists the functions in a contract's ABI: signature, mutability, whether payable, \
        doc comment, and an example to pass to call_contract with the same contract_id and abi. Asks no node.";
    Tool::new("list_contract_functions", description, run)
        .read_only()
        .open_world()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The contract, as 32 bytes of hex.
    contract_id: String,
    /// The contract's ABI: its JSON, the path of a .json file in the workspace, or an https URL.
    abi: Value,
    /// List only this function, with all of its doc comment and not just the first paragraph.
    function: Option<String>,
    /// The most functions to list. Default: 100.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// How many functions to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    contract_id: String,
    /// How many functions can be called.
    total: usize,
    /// Functions that cannot be called, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unusable: Vec<String>,
    functions: Vec<Listed>,
    /// The structs and enums in the listed signatures.
    types: BTreeSet<String>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    signature: String,
    /// Its use of storage: `pure`, `read`, `write` or `unknown`.
    mutability: &'static str,
    payable: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    doc: String,
    /// Absent when even the smallest arguments are very large.
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<Example>,
}

#[derive(Serialize, JsonSchema)]
struct Example {
    function: String,
    function_args: Vec<Value>,
}

async fn run(state: Arc<State>, args: Arguments, _: Call) -> Result<Output, ToolError> {
    let contract: ContractId = Keys::of(&state).id("`contract_id`", &args.contract_id)?;
    let abi = state.sources.abi(args.abi).await?;
    let page: Vec<&Function> = match &args.function {
        Some(name) => vec![abi.function(name.trim())?],
        None => abi
            .functions
            .iter()
            .skip(args.offset)
            .take(args.limit.unwrap_or(100))
            .collect(),
    };
    let mut types = BTreeSet::new();
    for function in &page {
        let used = function
            .inputs
            .iter()
            .map(|(_, ty)| ty)
            .chain(&function.output);
        used.for_each(|ty| abi::definitions(ty, &mut types));
    }
    Ok(Output {
        contract_id: to_hex(contract),
        total: abi.functions.len(),
        unusable: abi
            .unusable
            .iter()
            .map(|(name, why)| format!("{name}: {why}"))
            .collect(),
        functions: page
            .into_iter()
            .map(|function| listed(function, args.function.is_some()))
            .collect(),
        types,
    })
}

fn listed(function: &Function, whole_doc: bool) -> Listed {
    let doc = function.doc.trim();
    let arguments: Option<_> = function
        .inputs
        .iter()
        .map(|(_, ty)| value::example(ty))
        .collect();
    Listed {
        signature: function.signature(),
        mutability: match function.mutability {
            Mutability::Pure => "pure",
            Mutability::Read => "read",
            Mutability::Write => "write",
            Mutability::Unknown => "unknown",
        },
        payable: function.payable,
        doc: doc
            .split_once("\n\n")
            .filter(|_| !whole_doc)
            .map_or(doc, |(first, _)| first)
            .into(),
        example: arguments.map(|function_args| Example {
            function: function.name.clone(),
            function_args,
        }),
    }
}
