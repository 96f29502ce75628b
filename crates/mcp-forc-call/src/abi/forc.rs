//! Resolves the types of a forc ABI. The SDK's own resolver panics on a dangling id and overflows
//! its stack on a cycle, so this one checks every id and bounds its depth and its work.

use std::collections::HashMap;

use fuel_abi_types::abi::program::{
    ABIFunction, ConcreteTypeId, MetadataTypeId, ProgramABI, TypeApplication,
    TypeConcreteDeclaration, TypeId, TypeMetadataDeclaration,
};
use fuels::types::param_types::{EnumVariants, NamedParamType, ParamType};

use super::{Abi, AbiError, Function, MAX_TYPE_DEPTH, Mutability, signature};

/// About how many bytes one type, and all the types of an ABI, may take once written out.
const MAX_TYPE_BYTES: usize = 2 << 20;
const MAX_ABI_BYTES: usize = 64 << 20;
/// A member's name is repeated in every decoded value.
const MAX_NAME_BYTES: usize = 256;

pub(super) fn read(program: ProgramABI) -> Result<Abi, AbiError> {
    if program.program_type != "contract" {
        let kind = &program.program_type;
        return Err(AbiError::Unsupported(format!(
            "this is the ABI of a {kind}, not of a contract"
        )));
    }
    if program.encoding_version.major() != Some("1") {
        let version = &program.encoding_version.0;
        return Err(AbiError::Unsupported(format!(
            "the ABI uses encoding version {version}, and only version 1 is supported"
        )));
    }
    let mut resolver = Resolver {
        concrete: program
            .concrete_types
            .iter()
            .map(|ty| (&ty.concrete_type_id, ty))
            .collect(),
        metadata: program
            .metadata_types
            .iter()
            .map(|ty| (&ty.metadata_type_id, ty))
            .collect(),
        spent: 0,
        limit: 0,
    };
    let mut abi = Abi::default();
    for declared in &program.functions {
        match resolver.function(declared) {
            Ok(function) => abi.functions.push(function),
            Err(why @ AbiError::Unsupported(_)) => abi.unusable.push((declared.name.clone(), why)),
            Err(error) => return Err(error),
        }
    }
    // A log whose type cannot be resolved is shown as raw bytes.
    for log in program.logged_types.iter().flatten() {
        if let (Ok(id), Ok(ty)) = (log.log_id.parse(), resolver.whole(&log.concrete_type_id)) {
            abi.logs.insert(id, ty);
        }
    }
    Ok(Abi {
        program: Some(program),
        ..abi
    })
}

struct Resolver<'a> {
    concrete: HashMap<&'a ConcreteTypeId, &'a TypeConcreteDeclaration>,
    metadata: HashMap<&'a MetadataTypeId, &'a TypeMetadataDeclaration>,
    spent: usize,
    /// What `spent` may reach within the present type.
    limit: usize,
}

/// What the generic parameters in scope stand for, and the scope in which that was said.
#[derive(Default)]
struct Scope<'a> {
    parameters: &'a [MetadataTypeId],
    arguments: Vec<Argument<'a>>,
    outer: Option<&'a Scope<'a>>,
}

#[derive(Clone, Copy)]
enum Argument<'a> {
    Concrete(&'a ConcreteTypeId),
    Applied(&'a TypeApplication),
}

impl Resolver<'_> {
    fn function(&mut self, declared: &ABIFunction) -> Result<Function, AbiError> {
        let attribute = |name: &'static str| {
            let named = declared
                .attributes
                .iter()
                .flatten()
                .filter(move |it| it.name == name);
            named
                .flat_map(|it| &it.arguments)
                .map(|argument| argument.trim())
        };
        let storage = |access| attribute("storage").any(|argument| argument == access);
        let inputs = declared
            .inputs
            .iter()
            .map(|input| Ok((input.name.clone(), self.whole(&input.concrete_type_id)?)));
        Ok(Function {
            name: declared.name.clone(),
            inputs: inputs.collect::<Result<_, _>>()?,
            output: Some(self.whole(&declared.output)?),
            payable: declared.is_payable(),
            mutability: match (storage("write"), storage("read")) {
                (true, _) => Mutability::Write,
                (_, true) => Mutability::Read,
                _ => Mutability::Pure,
            },
            doc: attribute("doc-comment").collect::<Vec<_>>().join("\n"),
        })
    }

    fn whole(&mut self, id: &ConcreteTypeId) -> Result<ParamType, AbiError> {
        self.limit = MAX_ABI_BYTES.min(self.spent + MAX_TYPE_BYTES);
        self.concrete(id, 0)
    }

    fn concrete(&mut self, id: &ConcreteTypeId, depth: usize) -> Result<ParamType, AbiError> {
        let declared = *self.concrete.get(id).ok_or_else(|| dangling(&id.0))?;
        self.spend(&declared.type_field, depth)?;
        match (&declared.alias_of, &declared.metadata_type_id) {
            (Some(alias), _) => self.concrete(alias, depth + 1),
            (None, Some(id)) => {
                let arguments = declared
                    .type_arguments
                    .iter()
                    .flatten()
                    .map(Argument::Concrete);
                self.metadata(id, arguments.collect(), &Scope::default(), depth)
            }
            // forc writes no metadata for a type without members, such as an empty struct.
            (None, None) => compound(&declared.type_field, Vec::new(), Vec::new()),
        }
    }

    fn argument(
        &mut self,
        argument: Argument,
        scope: &Scope,
        depth: usize,
    ) -> Result<ParamType, AbiError> {
        let applied = match argument {
            Argument::Concrete(id) => return self.concrete(id, depth),
            Argument::Applied(applied) => applied,
        };
        self.spend(&applied.name, depth)?;
        if applied.name.len() > MAX_NAME_BYTES {
            return Err(AbiError::Malformed(format!(
                "a member's name is over {MAX_NAME_BYTES} bytes long"
            )));
        }
        match &applied.type_id {
            TypeId::Concrete(id) => self.concrete(id, depth),
            TypeId::Metadata(id) => {
                let arguments = applied
                    .type_arguments
                    .iter()
                    .flatten()
                    .map(Argument::Applied);
                self.metadata(id, arguments.collect(), scope, depth)
            }
        }
    }

    fn metadata(
        &mut self,
        id: &MetadataTypeId,
        arguments: Vec<Argument>,
        outer: &Scope,
        depth: usize,
    ) -> Result<ParamType, AbiError> {
        let declared = *self.metadata.get(id).ok_or_else(|| dangling(id.0))?;
        let (name, depth) = (declared.type_field.as_str(), depth + 1);
        self.spend(name, depth)?;
        if let Some(alias) = &declared.alias_of {
            return self.metadata(alias, arguments, outer, depth);
        }
        if name.starts_with("generic ") {
            let mut bound = outer.parameters.iter().zip(&outer.arguments);
            return match (bound.find(|(parameter, _)| *parameter == id), outer.outer) {
                (Some((_, argument)), Some(scope)) => self.argument(*argument, scope, depth),
                _ => Err(AbiError::Malformed(format!(
                    "nothing is given for `{name}`"
                ))),
            };
        }
        if let Some(known) = built_in(name) {
            return Ok(known);
        }

        let generics = arguments
            .iter()
            .map(|argument| self.argument(*argument, outer, depth));
        let generics = generics.collect::<Result<Vec<_>, _>>()?;
        if let "struct std::vec::Vec" | "struct Vec" = name {
            return Ok(ParamType::Vector(only(generics, name)?));
        }
        // Tuples and arrays declare no parameters, and see those of the type around them.
        let parameters = declared.type_parameters.as_deref().unwrap_or_default();
        let inherits = parameters.is_empty() || arguments.is_empty();
        let own = Scope {
            parameters,
            arguments,
            outer: Some(outer),
        };
        let scope = if inherits { outer } else { &own };
        let members = declared.components.iter().flatten().map(|member| {
            Ok((
                member.name.clone(),
                self.argument(Argument::Applied(member), scope, depth)?,
            ))
        });
        compound(name, members.collect::<Result<_, _>>()?, generics)
    }

    fn spend(&mut self, name: &str, depth: usize) -> Result<(), AbiError> {
        self.spent += size_of::<ParamType>() + name.len();
        if depth > MAX_TYPE_DEPTH {
            let problem = format!("a type contains itself, or nests over {MAX_TYPE_DEPTH} deep");
            Err(AbiError::Malformed(problem))
        } else if self.spent > self.limit {
            let (one, all) = (MAX_TYPE_BYTES >> 20, MAX_ABI_BYTES >> 20);
            Err(AbiError::Malformed(format!(
                "a type expands to over {one} MiB, or all to over {all} MiB"
            )))
        } else {
            Ok(())
        }
    }
}

fn compound(
    name: &str,
    members: Vec<NamedParamType>,
    generics: Vec<ParamType>,
) -> Result<ParamType, AbiError> {
    if let Some(name) = name.strip_prefix("struct ") {
        return Ok(ParamType::Struct {
            name: name.into(),
            fields: members,
            generics,
        });
    }
    if let Some(name) = name.strip_prefix("enum ") {
        let enum_variants = EnumVariants::new(members)
            .map_err(|_| AbiError::Unsupported(format!("the enum `{name}` has no variants")))?;
        return Ok(ParamType::Enum {
            name: name.into(),
            enum_variants,
            generics,
        });
    }
    let items: Vec<_> = members.into_iter().map(|(_, item)| item).collect();
    let length = name
        .strip_prefix("[_; ")
        .and_then(|rest| rest.strip_suffix(']')?.parse().ok());
    match length {
        Some(length) => Ok(ParamType::Array(only(items, name)?, length)),
        None if name.starts_with('(') && !items.is_empty() => Ok(ParamType::Tuple(items)),
        None => plain(name),
    }
}

/// The structs of the standard library that have an encoding of their own.
fn built_in(name: &str) -> Option<ParamType> {
    match name.strip_prefix("struct ")? {
        "std::bytes::Bytes" | "Bytes" => Some(ParamType::Bytes),
        "std::string::String" | "String" => Some(ParamType::String),
        "std::u128::U128" | "U128" => Some(ParamType::U128),
        _ => None,
    }
}

fn plain(name: &str) -> Result<ParamType, AbiError> {
    if name == "raw untyped slice" {
        return Ok(ParamType::RawSlice);
    }
    signature::type_of(name)
        .map_err(|_| AbiError::Unsupported(format!("the type `{name}` has no ABI encoding")))
}

fn only(types: Vec<ParamType>, name: &str) -> Result<Box<ParamType>, AbiError> {
    let [element] = <[_; 1]>::try_from(types)
        .map_err(|_| AbiError::Malformed(format!("`{name}` needs exactly one element type")))?;
    Ok(Box::new(element))
}

fn dangling(id: impl std::fmt::Display) -> AbiError {
    AbiError::Malformed(format!("the type id {id} is used but not declared"))
}
