//! Decodes bytes into JSON. The SDK's decoder allocates whatever length the bytes claim, which
//! ends the process on a wrong ABI, so this one takes only bytes that are there.

use fuels::types::U256;
use fuels::types::param_types::ParamType;
use serde_json::{Map, Value, json};

use super::given::Given;
use super::spelling;
use crate::abi::{is_id, option_payload};
use crate::ids::to_hex;

/// How many values one byte may give. Only nesting and empty types make it more than one.
const VALUES_PER_BYTE: usize = 8;
const SPARE_VALUES: usize = 1024;
const MAX_VALUES: usize = 1 << 20;

/// The value of type `ty` that is exactly `bytes`.
pub fn decode(ty: &ParamType, bytes: &[u8]) -> Option<Value> {
    let mut decoder = Decoder::new(bytes);
    decoder.next(ty).filter(|_| decoder.rest.is_empty())
}

/// Reads values, one after another, from the start of some bytes.
pub struct Decoder<'a> {
    rest: &'a [u8],
    values_left: usize,
}

impl<'a> Decoder<'a> {
    /// Starts at the first of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        let allowed = bytes
            .len()
            .saturating_mul(VALUES_PER_BYTE)
            .saturating_add(SPARE_VALUES);
        Self {
            rest: bytes,
            values_left: allowed.min(MAX_VALUES),
        }
    }

    /// The next value, in a form that gives the same bytes as a whole argument.
    pub fn next(&mut self, ty: &ParamType) -> Option<Value> {
        Some(match self.value(ty)? {
            Value::String(text) if spelling::unquote(&text).is_some() => json!({ "text": text }),
            value => value,
        })
    }

    fn value(&mut self, ty: &ParamType) -> Option<Value> {
        self.values_left = self.values_left.checked_sub(1)?;
        Some(match ty {
            ParamType::Unit => Value::Null,
            ParamType::Bool => match self.array()? {
                [0] => false.into(),
                [1] => true.into(),
                _ => return None,
            },
            ParamType::U8 => u8::from_be_bytes(self.array()?).into(),
            ParamType::U16 => u16::from_be_bytes(self.array()?).into(),
            ParamType::U32 => u32::from_be_bytes(self.array()?).into(),
            ParamType::U64 => u64::from_be_bytes(self.array()?).to_string().into(),
            ParamType::U128 => u128::from_be_bytes(self.array()?).to_string().into(),
            ParamType::U256 => U256::from(self.array::<32>()?).to_string().into(),
            ParamType::B256 => to_hex(self.take(32)?).into(),
            ParamType::Struct { .. } if is_id(ty) => to_hex(self.take(32)?).into(),
            ParamType::Bytes | ParamType::RawSlice => to_hex(self.counted()?).into(),
            ParamType::String | ParamType::StringSlice => string(self.counted()?),
            ParamType::StringArray(length) => string(self.take(*length)?),
            ParamType::Tuple(items) => items
                .iter()
                .map(|item| self.value(item))
                .collect::<Option<_>>()?,
            ParamType::Array(element, length) => self.repeat(element, *length)?,
            ParamType::Vector(element) => {
                let length = self.length()?;
                self.repeat(element, length)?
            }
            ParamType::Struct { fields, .. } => {
                let fields = fields
                    .iter()
                    .map(|(name, ty)| Some((name.clone(), self.value(ty)?)));
                fields.collect::<Option<Map<_, _>>>()?.into()
            }
            ParamType::Enum { enum_variants, .. } => {
                let (name, payload) = enum_variants.variants().get(self.length()?)?;
                variant(ty, name, payload, self.value(payload)?)
            }
        })
    }

    fn repeat(&mut self, element: &ParamType, length: usize) -> Option<Value> {
        (0..length).map(|_| self.value(element)).collect()
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.length()?;
        self.take(length)
    }

    fn length(&mut self) -> Option<usize> {
        u64::from_be_bytes(self.array()?).try_into().ok()
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }
}

/// The JSON of the variant `name` of the enum `ty`.
pub(super) fn variant(
    ty: &ParamType,
    name: &str,
    payload_type: &ParamType,
    payload: Value,
) -> Value {
    match option_payload(ty) {
        Some(_) if name == "None" => Value::Null,
        // `Some` is left out unless its payload would then be read as a variant.
        Some(_) if Given::Json(&payload).option_variant().is_none() => payload,
        None if *payload_type == ParamType::Unit => name.into(),
        _ => json!({ name: payload }),
    }
}

fn string(bytes: &[u8]) -> Value {
    str::from_utf8(bytes).map_or_else(|_| json!({ "hex": to_hex(bytes) }), Value::from)
}
