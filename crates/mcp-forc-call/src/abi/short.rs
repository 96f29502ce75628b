//! The short ABI form, written by hand: functions whose types are spelt as in Sway.

use fuels::types::param_types::ParamType;
use serde::Deserialize;

use super::{Abi, AbiError, Function, Mutability, signature};

#[derive(Deserialize)]
pub(super) struct ShortAbi {
    functions: Vec<ShortFunction>,
}

/// A misspelt `inputs` must not turn into a call without arguments.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShortFunction {
    name: String,
    #[serde(default)]
    inputs: Vec<Parameter>,
    outputs: Option<Vec<Parameter>>,
    #[serde(default)]
    payable: bool,
}

#[derive(Deserialize)]
struct Parameter {
    name: Option<String>,
    #[serde(rename = "type")]
    ty: String,
}

pub(super) fn read(abi: ShortAbi) -> Result<Abi, AbiError> {
    let functions = abi
        .functions
        .into_iter()
        .map(function)
        .collect::<Result<_, _>>()?;
    Ok(Abi {
        functions,
        ..Abi::default()
    })
}

fn function(short: ShortFunction) -> Result<Function, AbiError> {
    let inputs = short.inputs.into_iter().enumerate().map(|(index, input)| {
        let name = input.name.unwrap_or_else(|| signature::unnamed(index));
        Ok((name, signature::type_of(&input.ty)?))
    });
    let output = |outputs: Vec<Parameter>| -> Result<ParamType, AbiError> {
        let types = outputs.iter().map(|output| signature::type_of(&output.ty));
        Ok(signature::group(types.collect::<Result<_, _>>()?))
    };
    Ok(Function {
        name: short.name,
        inputs: inputs.collect::<Result<_, _>>()?,
        output: short.outputs.map(output).transpose()?,
        payable: short.payable,
        mutability: Mutability::Unknown,
        doc: String::new(),
    })
}
