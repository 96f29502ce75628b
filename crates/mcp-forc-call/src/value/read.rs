//! Checks a given value against its type, and turns it into the SDK's tokens.

use fuels::types::Token;
use fuels::types::param_types::{EnumVariants, NamedParamType, ParamType};

use super::given::{Given, Members};
use super::scalar;
use crate::abi::{is_id, option_payload};

/// Where a value does not fit, and why.
pub struct Mismatch<'t> {
    /// The path inside the argument, such as `.owner[2]`.
    pub place: String,
    pub expected: &'t ParamType,
    pub problem: String,
}

type Read<'t, T> = Result<T, Mismatch<'t>>;

pub fn token<'t>(ty: &'t ParamType, given: Given) -> Read<'t, Token> {
    let here = |problem| mismatch(ty, problem);
    let scalar = match ty {
        ParamType::Unit => scalar::unit(given).map(|()| Token::Unit),
        ParamType::Bool => scalar::boolean(given).map(Token::Bool),
        ParamType::U8 => scalar::integer(given, 8).map(Token::U8),
        ParamType::U16 => scalar::integer(given, 16).map(Token::U16),
        ParamType::U32 => scalar::integer(given, 32).map(Token::U32),
        ParamType::U64 => scalar::integer(given, 64).map(Token::U64),
        ParamType::U128 => scalar::integer(given, 128).map(Token::U128),
        ParamType::U256 => scalar::integer(given, 256).map(Token::U256),
        ParamType::B256 => scalar::b256(given).map(Token::B256),
        ParamType::Bytes | ParamType::RawSlice => scalar::bytes(given).map(Token::Bytes),
        // The SDK's string tokens refuse all but ASCII. Bytes are encoded the same way.
        ParamType::String | ParamType::StringSlice => scalar::string(given).map(Token::Bytes),
        ParamType::StringArray(length) => scalar::string(given).and_then(|bytes| {
            count(bytes.len(), *length, "bytes")?;
            Ok(Token::Array(bytes.into_iter().map(Token::U8).collect()))
        }),
        ParamType::Tuple(types) => {
            let items = given.items(&[('(', ')'), ('[', ']')]).map_err(here)?;
            count(items.len(), types.len(), "items").map_err(here)?;
            return sequence(types.iter(), items).map(Token::Tuple);
        }
        ParamType::Array(element, length) => {
            let items = given.items(&[('[', ']')]).map_err(here)?;
            count(items.len(), *length, "items").map_err(here)?;
            return sequence(std::iter::repeat(&**element), items).map(Token::Array);
        }
        ParamType::Vector(element) => {
            let items = given.items(&[('[', ']')]).map_err(here)?;
            return sequence(std::iter::repeat(&**element), items).map(Token::Vector);
        }
        ParamType::Struct { .. }
            if is_id(ty)
                && given
                    .text()
                    .is_some_and(|text| !text.starts_with(['{', '('])) =>
        {
            scalar::b256(given).map(Token::B256)
        }
        ParamType::Struct { fields, .. } => {
            let object = given.object_in_text();
            return structure(ty, fields, object.as_ref().map_or(given, Given::Json));
        }
        ParamType::Enum { enum_variants, .. } => {
            return enumeration(ty, enum_variants.variants(), given);
        }
    };
    scalar.map_err(here)
}

fn sequence<'t>(
    types: impl Iterator<Item = &'t ParamType>,
    items: Vec<Given>,
) -> Read<'t, Vec<Token>> {
    let pairs = types.zip(items).enumerate();
    pairs
        .map(|(index, (ty, item))| within(ty, item, || format!("[{index}]")))
        .collect()
}

fn structure<'t>(ty: &'t ParamType, fields: &'t [NamedParamType], given: Given) -> Read<'t, Token> {
    let here = |problem: String| mismatch(ty, format!("{problem} (its fields: {})", names(fields)));
    let is_field = |name: &str| fields.iter().any(|(field, _)| field == name);
    let values = match given.members(is_field).map_err(here)? {
        Members::Positional(values) => {
            count(values.len(), fields.len(), "members").map(|()| values)
        }
        Members::Named(named) => by_name(fields, &named, is_field),
    };
    let members = fields.iter().zip(values.map_err(here)?);
    let tokens = members.map(|((name, ty), value)| within(ty, value, || format!(".{name}")));
    tokens.collect::<Read<_>>().map(Token::Struct)
}

fn by_name<'g>(
    fields: &[NamedParamType],
    named: &[(&str, Given<'g>)],
    is_field: impl Fn(&str) -> bool,
) -> Result<Vec<Given<'g>>, String> {
    if let Some((unknown, _)) = named.iter().find(|(name, _)| !is_field(name)) {
        return Err(format!("it has no field `{unknown:.30}`"));
    }
    if named.len() > fields.len() {
        return Err("a field is given twice".into());
    }
    let value = |(field, _): &NamedParamType| {
        let found = named.iter().find(|(name, _)| name == field);
        found
            .map(|(_, value)| *value)
            .ok_or_else(|| format!("the field `{field}` is missing"))
    };
    fields.iter().map(value).collect()
}

fn enumeration<'t>(
    ty: &'t ParamType,
    variants: &'t [NamedParamType],
    given: Given,
) -> Read<'t, Token> {
    let here = |problem: String| mismatch(ty, problem);
    // For an `Option<String>`, text that looks like an object is still the string.
    let holds_text = matches!(
        option_payload(ty),
        Some(ParamType::String | ParamType::StringSlice | ParamType::StringArray(_))
    );
    let object = given.object_in_text().filter(|_| !holds_text);
    let given = object.as_ref().map_or(given, Given::Json);
    let named = match option_payload(ty) {
        Some(_) => given.option_variant().or(Some(("Some", Some(given)))),
        None => given.variant(),
    };
    let chosen = named.and_then(|(name, payload)| {
        let by_name = variants.iter().position(|(variant, _)| variant == name);
        let index = by_name.or_else(|| name.parse().ok())?;
        Some((index, variants.get(index)?, payload))
    });
    let (index, (name, payload_type), payload) = chosen.ok_or_else(|| {
        here(format!(
            "it names none of its variants ({}); write {{\"Variant\": value}}",
            names(variants)
        ))
    })?;
    let payload = match payload {
        Some(payload) => within(payload_type, payload, || format!(".{name}"))?,
        None if *payload_type == ParamType::Unit => Token::Unit,
        None => return Err(here(format!("the variant {name} needs a value"))),
    };
    // The encoder never looks at a token's variants, so the type is not copied for each value.
    let unused = EnumVariants::new(vec![(String::new(), ParamType::Unit)]);
    let unused = unused.map_err(|error| here(error.to_string()))?;
    Ok(Token::Enum(Box::new((index as u64, payload, unused))))
}

fn within<'t>(ty: &'t ParamType, given: Given, step: impl FnOnce() -> String) -> Read<'t, Token> {
    token(ty, given).map_err(|inner| Mismatch {
        place: step() + &inner.place,
        ..inner
    })
}

fn mismatch(expected: &ParamType, problem: String) -> Mismatch<'_> {
    Mismatch {
        place: String::new(),
        expected,
        problem,
    }
}

fn count(given: usize, expected: usize, things: &str) -> Result<(), String> {
    (given == expected)
        .then_some(())
        .ok_or_else(|| format!("got {given} {things}, not {expected}"))
}

fn names(members: &[NamedParamType]) -> String {
    members
        .iter()
        .map(|(name, _)| name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}
