//! Types as Sway writes them.

use std::collections::BTreeSet;

use fuels::types::param_types::{NamedParamType, ParamType};

/// The name of `ty`, without module paths.
pub fn type_name(ty: &ParamType) -> String {
    match ty {
        ParamType::Unit => "()".into(),
        ParamType::Bool => "bool".into(),
        ParamType::U8 => "u8".into(),
        ParamType::U16 => "u16".into(),
        ParamType::U32 => "u32".into(),
        ParamType::U64 => "u64".into(),
        ParamType::U128 => "U128".into(),
        ParamType::U256 => "u256".into(),
        ParamType::B256 => "b256".into(),
        ParamType::Bytes => "Bytes".into(),
        ParamType::String => "String".into(),
        ParamType::RawSlice => "raw_slice".into(),
        ParamType::StringSlice => "str".into(),
        ParamType::StringArray(length) => format!("str[{length}]"),
        ParamType::Tuple(items) => format!("({})", list(items)),
        ParamType::Array(element, length) => format!("[{}; {length}]", type_name(element)),
        ParamType::Vector(element) => format!("Vec<{}>", type_name(element)),
        ParamType::Enum {
            name,
            enum_variants,
            ..
        } if is_standard(ty) && last(name) != "Identity" => {
            let skip = usize::from(option_payload(ty).is_some());
            format!(
                "{}<{}>",
                last(name),
                list(enum_variants.param_types().skip(skip))
            )
        }
        ParamType::Struct { name, generics, .. } | ParamType::Enum { name, generics, .. } => {
            match generics.is_empty() {
                true => last(name).into(),
                false => format!("{}<{}>", last(name), list(generics)),
            }
        }
    }
}

/// Whether `ty` is `Address`, `ContractId` or `AssetId`, which are written as plain hex.
pub fn is_id(ty: &ParamType) -> bool {
    matches!(ty, ParamType::Struct { name, fields, .. }
        if matches!(last(name), "Address" | "ContractId" | "AssetId")
            && matches!(fields.as_slice(), [(_, ParamType::B256)]))
}

/// The `T` of an `Option<T>`.
pub fn option_payload(ty: &ParamType) -> Option<&ParamType> {
    let ParamType::Enum {
        name,
        enum_variants,
        ..
    } = ty
    else {
        return None;
    };
    match (last(name), enum_variants.variants().as_slice()) {
        ("Option", [(none, ParamType::Unit), (some, payload)])
            if none == "None" && some == "Some" =>
        {
            Some(payload)
        }
        _ => None,
    }
}

/// Adds the definition of each struct and enum in `ty` that a reader cannot be expected to know.
pub fn definitions(ty: &ParamType, found: &mut BTreeSet<String>) {
    let (keyword, inner) = match ty {
        ParamType::Struct { fields, .. } => ("struct", fields),
        ParamType::Enum { enum_variants, .. } => ("enum", enum_variants.variants()),
        ParamType::Tuple(items) => return items.iter().for_each(|item| definitions(item, found)),
        ParamType::Array(element, _) | ParamType::Vector(element) => {
            return definitions(element, found);
        }
        _ => return,
    };
    if !is_standard(ty) {
        found.insert(format!(
            "{keyword} {} {{ {} }}",
            type_name(ty),
            members(inner)
        ));
    }
    inner
        .iter()
        .for_each(|(_, member)| definitions(member, found));
}

/// `a: u64, b: bool`.
pub(super) fn members(members: &[NamedParamType]) -> String {
    let written = members
        .iter()
        .map(|(name, ty)| format!("{name}: {}", type_name(ty)));
    written.collect::<Vec<_>>().join(", ")
}

fn is_standard(ty: &ParamType) -> bool {
    let known = [
        "Identity",
        "Result",
        "std::identity::Identity",
        "std::result::Result",
    ];
    is_id(ty)
        || option_payload(ty).is_some()
        || matches!(ty, ParamType::Enum { name, .. } if known.contains(&name.as_str()))
}

fn last(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

fn list<'a>(types: impl IntoIterator<Item = &'a ParamType>) -> String {
    types
        .into_iter()
        .map(type_name)
        .collect::<Vec<_>>()
        .join(", ")
}
