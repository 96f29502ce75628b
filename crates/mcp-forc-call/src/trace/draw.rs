//! Draws events as a call tree, in forc's layout and without colours.

use std::collections::HashMap;

use fuel_vm::fuel_types::ContractId;
use serde_json::Value;

use super::event::{Event, Id, RevertInfo};

/// Deeper calls are not indented further, which keeps the drawing's size in step with its events.
const MAX_INDENT: usize = 24;

/// The tree of `events`, with `labels` in place of the ids that have one.
pub fn draw(events: &[Event], total_gas: u64, labels: &HashMap<ContractId, String>) -> String {
    let name = |id: &Id| {
        labels
            .get(&id.contract())
            .cloned()
            .unwrap_or_else(|| id.to_string())
    };
    let mut tree = Tree {
        text: "Traces:\n  [Script]\n".into(),
        depth: 0,
    };
    for event in events {
        match event {
            Event::Call {
                method,
                arguments,
                to,
                amount,
                asset_id,
                gas,
                ..
            } => {
                let method = method.as_deref().unwrap_or("unknown");
                let arguments = match arguments {
                    Some(arguments) => arguments.iter().map(plain).collect::<Vec<_>>().join(", "),
                    None => "<args>".into(),
                };
                let coins = match (amount.0, asset_id) {
                    (0, _) => String::new(),
                    (amount, None) => format!(" amount:{amount}"),
                    (amount, Some(asset)) => format!(" asset_id:{} amount:{amount}", name(asset)),
                };
                tree.branch(&format!(
                    "[{gas}] {}::{method}({arguments}){coins}",
                    name(to)
                ));
                tree.depth += 1;
            }
            Event::Return { val, .. } => tree.close(&format!("[Return] val: {}", val.0), &[]),
            Event::ReturnData { data, .. } => tree.close(&plain(data), &[]),
            Event::Panic { reason, .. } => tree.close(&format!("[Panic] {reason}"), &[]),
            Event::Revert {
                ra, revert_info, ..
            } => tree.close("[Revert]", &details(ra.0, revert_info.as_deref())),
            Event::Log { ra, rb, .. } => {
                tree.branch(&format!("[Log] ra: {:#x} rb: {:#x}", ra.0, rb.0))
            }
            Event::LogData {
                type_name, value, ..
            } => {
                let named = type_name.as_ref().filter(|_| value.is_object());
                tree.branch(&format!(
                    "emit {}{}",
                    named.map_or("", String::as_str),
                    plain(value)
                ));
            }
            Event::Transfer {
                to,
                amount,
                asset_id,
                ..
            } => {
                tree.branch(&format!(
                    "[Transfer] to:{} asset_id:{} amount:{}",
                    name(to),
                    name(asset_id),
                    amount.0
                ));
            }
            Event::Mint { asset_id, val, .. } => {
                tree.branch(&format!("[Mint] asset_id:{} val:{}", name(asset_id), val.0))
            }
            Event::Burn { asset_id, val, .. } => {
                tree.branch(&format!("[Burn] asset_id:{} val:{}", name(asset_id), val.0))
            }
            Event::MessageOut {
                recipient,
                nonce,
                digest,
                amount,
                data,
                ..
            } => tree.branch(&format!(
                "[MessageOut] recipient:{} amount:{} nonce:{} digest:{digest} data:{}",
                name(recipient),
                amount.0,
                plain(nonce),
                data.as_deref().unwrap_or("()"),
            )),
            Event::ScriptResult {
                result, gas_used, ..
            } => {
                tree.depth = 0;
                tree.line(&format!(
                    "  [ScriptResult] result: {}, gas_used: {gas_used}",
                    plain(result)
                ));
                tree.line("");
                tree.line(if result == "Success" {
                    "Transaction successfully executed."
                } else {
                    "Transaction failed."
                });
            }
        }
    }
    format!("{}Gas used: {total_gas}\n", tree.text)
}

struct Tree {
    text: String,
    depth: usize,
}

impl Tree {
    fn branch(&mut self, text: &str) {
        self.line(&format!("    ├─ {text}"));
    }

    fn close(&mut self, text: &str, details: &[String]) {
        self.line(&format!("    └─ ← {text}"));
        for (position, detail) in details.iter().enumerate() {
            let corner = if position + 1 == details.len() {
                '└'
            } else {
                '├'
            };
            self.line(&format!("       {corner}─ {detail}"));
        }
        self.depth = self.depth.saturating_sub(1);
    }

    /// Control characters are escaped, so that a contract's text cannot draw lines of its own.
    fn line(&mut self, text: &str) {
        self.text
            .push_str(&"    │".repeat(self.depth.min(MAX_INDENT)));
        for character in text.chars() {
            match character.is_control() {
                true => self.text.extend(character.escape_default()),
                false => self.text.push(character),
            }
        }
        self.text.push('\n');
    }
}

fn details(code: u64, info: Option<&RevertInfo>) -> Vec<String> {
    let mut lines = vec![format!("revert code: {code:#x}")];
    if let Some(info) = info {
        lines.extend(
            info.message
                .iter()
                .map(|message| format!("message: {message}")),
        );
        lines.extend(
            info.value
                .iter()
                .map(|value| format!("value: {}", plain(value))),
        );
        let panicked = info.location.iter().map(|at| ("panicked", at));
        let called = info.backtrace.iter().map(|call| ("called", &call.pos));
        lines.extend(panicked.chain(called).map(|(verb, at)| {
            format!(
                "{verb} in {} at {}, {}:{}:{}",
                at.function, at.pkg, at.file, at.line, at.column
            )
        }));
    }
    lines
}

pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => "()".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
