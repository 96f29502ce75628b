//! Why a transaction failed.

use fuel_abi_types::error_codes::ErrorSignal;
use fuel_abi_types::revert_info::{self, RevertKind};
use serde_json::{Value, json};

use super::event::{Event, Id, RevertInfo, Word};
use crate::abi::Abis;

/// What the entry code that forc generates reverts with when no name matches.
const NO_SUCH_FUNCTION: u64 = 123;

/// The revert or panic that ended a transaction.
pub struct Failure {
    pub is_panic: bool,
    /// One sentence with everything that is known.
    pub reason: String,
    pub revert_info: Option<RevertInfo>,
}

/// The failure among `events`, if there is one.
pub fn failure(events: &[Event]) -> Option<Failure> {
    let actor = |id: &Id| {
        if id.0 == [0; 32] {
            "the script".into()
        } else {
            format!("contract {id}")
        }
    };
    events.iter().find_map(|event| match event {
        Event::Panic { id, reason, .. } => Some(Failure {
            is_panic: true,
            reason: format!("the VM panicked with {reason} in {}", actor(id)),
            revert_info: None,
        }),
        Event::Revert {
            id,
            revert_info: Some(info),
            ..
        } => Some(Failure {
            is_panic: false,
            reason: format!("{} reverted: {}", actor(id), summary(info)),
            revert_info: Some((**info).clone()),
        }),
        _ => None,
    })
}

fn summary(info: &RevertInfo) -> String {
    let parts = [
        info.message.clone(),
        info.value.as_ref().map(|value| format!("with {value}")),
        info.location
            .as_ref()
            .map(|at| format!("at {}:{}:{}", at.file, at.line, at.column)),
        Some(format!("(code {:#x})", info.revert_code.0)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Explains the revert of `contract` with `code`, which came after the events `before`.
pub(super) fn explain(contract: Id, code: u64, before: &[Event], abis: &Abis) -> RevertInfo {
    // The reason is logged last, whatever the contract logged earlier.
    let mut logged = before.iter().rev().map_while(|event| match event {
        Event::LogData { id, value, .. } if *id == contract => Some(value.clone()),
        _ => None,
    });
    let bare = RevertInfo {
        revert_code: Word(code),
        ..RevertInfo::default()
    };

    if let Ok(signal) = ErrorSignal::try_from_revert_code(code) {
        let mut compared = || {
            let (right, left) = (logged.next()?, logged.next()?);
            Some(json!({ "left": left, "right": right }))
        };
        let (name, value) = match signal {
            ErrorSignal::AssertEq => ("assert_eq failed", compared()),
            ErrorSignal::AssertNe => ("assert_ne failed", compared()),
            ErrorSignal::Require => ("require failed", logged.next()),
            ErrorSignal::RevertWithLog => ("revert_with_log was called", logged.next()),
            ErrorSignal::Assert => ("assert failed", None),
            ErrorSignal::TransferToAddress => ("a transfer to an address failed", None),
            ErrorSignal::SendMessage => ("sending a message failed", None),
        };
        return RevertInfo {
            message: Some(name.into()),
            value,
            is_known_error: true,
            ..bare
        };
    }

    let value = logged.next();
    for program in abis.programs(contract.contract()) {
        // The library finds an error's message by the name of the logged variant.
        let logged_variant = |_: &str, _: &_| {
            Some(
                value
                    .as_ref()
                    .and_then(variant_name)
                    .unwrap_or_default()
                    .into(),
            )
        };
        if let RevertKind::Panic {
            err_msg,
            err_val,
            pos,
            backtrace,
        } = revert_info::RevertInfo::new(code, Some(program), logged_variant).kind
        {
            return RevertInfo {
                message: err_msg,
                value: err_val.and(value),
                location: Some(pos),
                backtrace,
                ..bare
            };
        }
    }
    let message =
        (code == NO_SUCH_FUNCTION).then(|| "it probably has no function of that name".into());
    RevertInfo {
        message,
        is_raw: true,
        ..bare
    }
}

fn variant_name(value: &Value) -> Option<&str> {
    let name = value
        .as_str()
        .or_else(|| Some(value.as_object()?.keys().next()?))?;
    (!name.contains('"')).then_some(name)
}
