//! Decodes what the ABIs at hand explain. All else stays as raw bytes.

use fuels::types::param_types::ParamType;
use mcp_shared::cap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::draw::plain;
use super::event::{Event, RevertInfo};
use super::invocation::decode_raw_arguments;
use super::revert;
use crate::abi::{Abis, type_name};
use crate::{ids, value};

/// Far more than an answer can show. Past it, values stay raw.
const MAX_DECODED_BYTES: usize = 1 << 20;
/// What each value counts for besides its own bytes.
const BYTES_PER_VALUE: usize = 256;
/// The reason for a revert is among the last events, which are always decoded.
const LAST_EVENTS: usize = 4;
const MAX_REPEATED_BYTES: usize = 1024;

/// Decodes the raw arguments, logs, return values and reverts among `events`.
pub fn decode(events: &mut [Event], abis: &Abis) {
    let mut outputs = Vec::new();
    let mut left = MAX_DECODED_BYTES;
    for position in 0..events.len() {
        if position + LAST_EVENTS == events.len() {
            left = MAX_DECODED_BYTES;
        }
        let Some((before, [event, ..])) = events.split_at_mut_checked(position) else {
            break;
        };
        match event {
            Event::Call {
                to,
                method,
                arguments,
                raw_arguments,
                ..
            } => {
                let function = method
                    .as_ref()
                    .and_then(|method| abis.function(to.contract(), method));
                if let (Some(function), Some(hex), None) = (function, raw_arguments, &arguments)
                    && let Some(rest) = left.checked_sub(BYTES_PER_VALUE)
                {
                    (*arguments, left) = (decode_raw_arguments(function, hex), rest);
                }
                outputs.push(function.and_then(|function| function.output.as_ref()));
            }
            Event::Return { .. } => drop(outputs.pop()),
            Event::ReturnData { data, raw, .. } => {
                in_place(outputs.pop().flatten(), data, raw, &mut left);
            }
            Event::LogData {
                id,
                log_id: Some(log_id),
                type_name: name,
                value,
                raw: raw @ true,
                ..
            } => {
                *name = in_place(
                    abis.log_type(id.contract(), log_id.0),
                    value,
                    raw,
                    &mut left,
                )
                .map(|ty| format!("{:.200}", type_name(ty)));
            }
            Event::Revert {
                id,
                ra,
                revert_info,
                ..
            } => {
                let info = revert::explain(*id, ra.0, before, abis);
                // What an earlier decoding found is kept, unless this one found as much.
                let rank = |info: &RevertInfo| (!info.is_raw, info.value.is_some());
                if revert_info
                    .as_deref()
                    .is_none_or(|known| rank(known) <= rank(&info))
                {
                    *revert_info = Some(info.into());
                }
            }
            _ => {}
        }
    }
}

/// Gives `ty` back if it decoded `hex`.
fn in_place<'t>(
    ty: Option<&'t ParamType>,
    hex: &mut Value,
    raw: &mut bool,
    left: &mut usize,
) -> Option<&'t ParamType> {
    let bytes = ids::parse_bytes(hex.as_str().filter(|_| *raw && ty.is_some())?).ok()?;
    *left = left.checked_sub(bytes.len() + BYTES_PER_VALUE)?;
    *hex = value::decode(ty?, &bytes)?;
    *raw = false;
    ty
}

/// Shortens long arguments and results of the outermost call, which its caller has already.
pub fn abridge_outermost(events: &mut [Event]) {
    let mut depth = 0usize;
    for event in events {
        match event {
            Event::Call { arguments, .. } => {
                depth += 1;
                let own = arguments.iter_mut().flatten().filter(|_| depth == 1);
                own.for_each(abridge);
            }
            Event::ReturnData { data, raw, .. } => {
                if depth == 1 && !*raw {
                    abridge(data);
                }
                depth = depth.saturating_sub(1);
            }
            Event::Return { .. } => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
}

fn abridge(value: &mut Value) {
    let text = plain(value);
    if text.len() > MAX_REPEATED_BYTES {
        *value = cap::shorten(&text, MAX_REPEATED_BYTES / 4).into();
    }
}

/// One value that a contract logged.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Log {
    contract_id: String,
    /// Absent when no ABI explains the log.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    type_name: Option<String>,
    /// The decoded value, or else its bytes in hex.
    value: Value,
}

/// The logs among `events`.
pub fn logs(events: &[Event]) -> Vec<Log> {
    let log = |event: &Event| match event {
        Event::LogData {
            id,
            type_name,
            value,
            ..
        } => Some(Log {
            contract_id: id.to_string(),
            type_name: type_name.clone(),
            value: value.clone(),
        }),
        Event::Log { id, ra, .. } => Some(Log {
            contract_id: id.to_string(),
            type_name: None,
            value: ids::to_hex(ra.0.to_be_bytes()).into(),
        }),
        _ => None,
    };
    events.iter().filter_map(log).collect()
}
