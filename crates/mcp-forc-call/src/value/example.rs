//! A small valid value of any type.

use fuels::types::param_types::ParamType;
use serde_json::{Map, Value, json};

use super::decode::variant;
use crate::abi::{is_id, option_payload};
use crate::ids::to_hex;

/// How many values an example may hold before it is no help to a reader.
const MAX_VALUES: usize = 1024;

/// A value of type `ty`, unless the smallest is very large.
pub fn example(ty: &ParamType) -> Option<Value> {
    value(ty, &mut { MAX_VALUES })
}

fn value(ty: &ParamType, left: &mut usize) -> Option<Value> {
    *left = left.checked_sub(1)?;
    Some(match ty {
        ParamType::Unit => Value::Null,
        ParamType::Bool => true.into(),
        ParamType::U8 | ParamType::U16 | ParamType::U32 => 1.into(),
        ParamType::U64 | ParamType::U128 | ParamType::U256 => "1".into(),
        ParamType::B256 => to_hex([0; 32]).into(),
        ParamType::Struct { .. } if is_id(ty) => to_hex([0; 32]).into(),
        ParamType::Bytes | ParamType::RawSlice => "0x01".into(),
        ParamType::String | ParamType::StringSlice => "text".into(),
        ParamType::StringArray(length) => {
            *left = left.checked_sub(*length)?;
            "a".repeat(*length).into()
        }
        ParamType::Tuple(items) => items
            .iter()
            .map(|item| value(item, left))
            .collect::<Option<_>>()?,
        ParamType::Array(element, length) => (0..*length)
            .map(|_| value(element, left))
            .collect::<Option<_>>()?,
        ParamType::Vector(element) => json!([value(element, left)?]),
        ParamType::Struct { fields, .. } => {
            let fields = fields
                .iter()
                .map(|(name, ty)| Some((name.clone(), value(ty, left)?)));
            fields.collect::<Option<Map<_, _>>>()?.into()
        }
        ParamType::Enum { enum_variants, .. } => {
            let some_or_first = usize::from(option_payload(ty).is_some());
            let (name, payload) = enum_variants.variants().get(some_or_first)?;
            variant(ty, name, payload, value(payload, left)?)
        }
    })
}
