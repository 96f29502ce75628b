//! A contract's interface, from forc's JSON, the short form, or one function's signature.

mod forc;
mod names;
mod short;
mod signature;

use std::collections::HashMap;
use std::sync::Arc;

use fuel_abi_types::abi::program::ProgramABI;
use fuels::types::ContractId;
use fuels::types::param_types::{NamedParamType, ParamType};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub use names::{definitions, is_id, option_payload, type_name};
pub use signature::name_in_signature;

/// How deep one type may nest.
pub const MAX_TYPE_DEPTH: usize = 64;

/// Why an ABI, or a function in it, cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
pub enum AbiError {
    #[error("the ABI is not valid JSON (line {line}, column {column})")]
    NotJson { line: usize, column: usize },
    #[error("the ABI is malformed: {0}")]
    Malformed(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("cannot read the signature or type: {0}")]
    Signature(String),
    #[error("the ABI has no such function; it has: {}", known.join(", "))]
    NoFunction { known: Vec<String> },
}

/// What a function may do to its contract's storage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    Pure,
    Read,
    Write,
    /// A signature or the short form does not say.
    Unknown,
}

/// One callable function.
#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub inputs: Vec<NamedParamType>,
    /// `None` when a signature or the short form leaves it out.
    pub output: Option<ParamType>,
    pub payable: bool,
    pub mutability: Mutability,
    pub doc: String,
}

impl Function {
    /// As Sway writes it, without `fn`.
    pub fn signature(&self) -> String {
        let inputs = names::members(&self.inputs);
        match &self.output {
            None | Some(ParamType::Unit) => format!("{}({inputs})", self.name),
            Some(output) => format!("{}({inputs}) -> {}", self.name, type_name(output)),
        }
    }
}

/// The functions, logs and error codes of one contract.
#[derive(Debug, Default)]
pub struct Abi {
    pub functions: Vec<Function>,
    /// Functions with a type that has no encoding, and why. They do not spoil the others.
    pub unusable: Vec<(String, AbiError)>,
    logs: HashMap<u64, ParamType>,
    program: Option<ProgramABI>,
}

impl Abi {
    /// Reads forc's JSON or the short form.
    pub fn from_json(json: &str) -> Result<Self, AbiError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Shape {
            concrete_types: Option<IgnoredAny>,
            types: Option<IgnoredAny>,
            functions: Option<IgnoredAny>,
        }

        // The first pass quotes nothing, so a file that is no ABI is never echoed.
        let not_an_abi = || AbiError::Malformed("it is not an object with `functions`".into());
        let shape: Shape = serde_json::from_str(json).map_err(|error| match error.is_data() {
            true => not_an_abi(),
            false => AbiError::NotJson {
                line: error.line(),
                column: error.column(),
            },
        })?;
        let malformed = |error: serde_json::Error| AbiError::Malformed(error.to_string());
        match shape {
            Shape {
                functions: None, ..
            } => Err(not_an_abi()),
            Shape {
                concrete_types: Some(_),
                ..
            } => forc::read(serde_json::from_str(json).map_err(malformed)?),
            Shape { types: Some(_), .. } => Err(AbiError::Unsupported(
                "this ABI has the old layout with `types`; build the contract with a current forc"
                    .into(),
            )),
            Shape { .. } => short::read(serde_json::from_str(json).map_err(malformed)?),
        }
    }

    /// The function that `text` declares, as in `#[payable] fn buy(count: u64) -> bool`.
    pub fn from_signature(text: &str) -> Result<(Self, Function), AbiError> {
        let function = signature::function(text)?;
        Ok((
            Self {
                functions: vec![function.clone()],
                ..Self::default()
            },
            function,
        ))
    }

    /// The function called `name`.
    pub fn function(&self, name: &str) -> Result<&Function, AbiError> {
        if let Some((_, why)) = self.unusable.iter().find(|(unusable, _)| unusable == name) {
            return Err(why.clone());
        }
        self.find(name).ok_or_else(|| AbiError::NoFunction {
            known: self
                .functions
                .iter()
                .take(100)
                .map(|known| known.name.clone())
                .collect(),
        })
    }

    fn find(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }
}

/// The ABIs at hand, by contract. A proxy has two: its own and its target's.
#[derive(Debug, Default, Clone)]
pub struct Abis(Vec<(ContractId, Arc<Abi>)>);

impl Abis {
    /// The log id of `str` is a hash of that name, and so the same in every contract.
    const STR_LOG: u64 = 0x8c25_cb36_8646_2e9a;

    /// Adds an ABI, which is asked after those that the contract already has.
    pub fn add(&mut self, contract: ContractId, abi: Arc<Abi>) {
        self.0.push((contract, abi));
    }

    /// The function `name` of `contract`.
    pub fn function(&self, contract: ContractId, name: &str) -> Option<&Function> {
        self.of(contract).find_map(|abi| abi.find(name))
    }

    /// The type that `contract` logs under `log_id`.
    pub fn log_type(&self, contract: ContractId, log_id: u64) -> Option<&ParamType> {
        let declared = self.of(contract).find_map(|abi| abi.logs.get(&log_id));
        declared.or((log_id == Self::STR_LOG).then_some(&ParamType::StringSlice))
    }

    /// The full ABIs of `contract`, which hold its error codes.
    pub fn programs(&self, contract: ContractId) -> impl Iterator<Item = &ProgramABI> {
        self.of(contract).filter_map(|abi| abi.program.as_ref())
    }

    fn of(&self, contract: ContractId) -> impl Iterator<Item = &Abi> {
        self.0
            .iter()
            .filter(move |(id, _)| *id == contract)
            .map(|(_, abi)| &**abi)
    }
}
