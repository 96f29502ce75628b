//! Sway values: read from JSON or forc's spelling, and decoded into JSON that can be read again.

mod decode;
mod example;
mod given;
mod read;
mod scalar;
mod spelling;
#[cfg(test)]
mod tests;

use fuels::core::codec::{ABIEncoder, EncoderConfig};
use serde_json::Value;

pub use decode::{Decoder, decode};
pub use example::example;

use crate::abi::{Function, type_name};

/// Why arguments do not fit a function. No message repeats a value.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("{signature} takes {expected} argument(s), but function_args has {given}")]
    Count {
        signature: String,
        expected: usize,
        given: usize,
    },
    #[error("argument `{place}`: expected {expected}, but {problem}")]
    Mismatch {
        place: String,
        expected: String,
        problem: String,
    },
    #[error("the arguments cannot be encoded: {0}")]
    Encoding(String),
}

/// The call data of `function` for `arguments`.
pub fn encode_arguments(function: &Function, arguments: &[Value]) -> Result<Vec<u8>, ValueError> {
    if arguments.len() != function.inputs.len() {
        return Err(ValueError::Count {
            signature: function.signature(),
            expected: function.inputs.len(),
            given: arguments.len(),
        });
    }
    let tokens = function
        .inputs
        .iter()
        .zip(arguments)
        .map(|((name, ty), argument)| {
            read::token(ty, given::Given::argument(argument)).map_err(|mismatch| {
                ValueError::Mismatch {
                    place: format!("{name}{}", mismatch.place),
                    expected: type_name(mismatch.expected),
                    problem: mismatch.problem,
                }
            })
        });
    // The type bounds the depth, and the size of the request bounds the count.
    ABIEncoder::new(EncoderConfig {
        max_depth: usize::MAX,
        max_tokens: usize::MAX,
    })
    .encode(&tokens.collect::<Result<Vec<_>, _>>()?)
    .map_err(|error| ValueError::Encoding(error.to_string()))
}
