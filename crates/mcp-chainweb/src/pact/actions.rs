//! What a command does, a line for each top-level form.

use std::collections::HashMap;

use mcp_shared::cap;
use pact_lang::syntax::{Dialect, Expr, ExprKind, Item, ModuleName, Storage, parse};
use serde_json::Value;

use super::value;
use crate::tx::Payload;

const READERS: [&str; 5] = [
    "read-msg",
    "read-string",
    "read-decimal",
    "read-integer",
    "read-keyset",
];
const MOST_FORMS: usize = 100;
const MOST_LINE_BYTES: usize = 2000;

pub fn of(payload: &Payload) -> Vec<String> {
    match payload {
        Payload::Exec(exec) => of_code(&exec.code, &exec.data),
        Payload::Cont(step) => vec![format!(
            "{} step {} of pact {}, with {} proof.",
            if step.rollback { "Rolls back" } else { "Runs" },
            step.step,
            step.pact_id,
            if step.proof.is_some() {
                "a cross-chain"
            } else {
                "no"
            }
        )],
    }
}

fn of_code(code: &str, data: &Value) -> Vec<String> {
    let storage = Storage::default();
    let file = parse(code, Dialect::Pact, &storage);
    let show = |field: &Value| {
        cap::shorten(&value::plain(field.clone()).to_string(), MOST_LINE_BYTES).into_owned()
    };
    let fields = data.as_object().into_iter().flatten();
    let data = fields
        .map(|(name, field)| (name.as_str(), show(field)))
        .collect();
    let describe = |(namespace, item): (_, &Item<'_>)| match item {
        Item::Module(module) => {
            let kind = if module.is_interface() {
                "interface"
            } else {
                "module"
            };
            format!(
                "Deploys {kind} {}.",
                ModuleName {
                    namespace,
                    name: module.name.text
                }
            )
        }
        Item::Expr(expr) => filled_in(expr, &data),
        other => other.span().text(code).into(),
    };
    let forms = file.items_in_namespaces().take(MOST_FORMS).map(describe);
    let mut lines: Vec<String> = forms
        .map(|line| cap::shorten(&line, MOST_LINE_BYTES).into_owned())
        .collect();
    if file.items.len() > MOST_FORMS {
        lines.push(format!("And {} more forms.", file.items.len() - MOST_FORMS));
    }
    if !file.errors.is_empty() {
        lines.push("Some of the code could not be read, and is not shown here.".into());
    }
    lines
}

/// Fills in only the arguments of the outermost call, where no local name can hide a reader.
fn filled_in(expr: &Expr<'_>, data: &HashMap<&str, String>) -> String {
    let ExprKind::Call { head, args } = &expr.kind else {
        return expr.to_string();
    };
    let read =
        |argument: &Expr<'_>| match READERS.iter().find_map(|reader| argument.call_of(reader))? {
            [key] => data.get(&*key.as_string()?).cloned(),
            _ => None,
        };
    let is_plain = args.len() <= MOST_FORMS
        && args
            .iter()
            .all(|argument| !matches!(argument.kind, ExprKind::Binding(_)));
    if !is_plain {
        return expr.to_string();
    }
    let args = args
        .iter()
        .map(|argument| read(argument).unwrap_or_else(|| argument.to_string()));
    format!(
        "({})",
        [head.to_string()]
            .into_iter()
            .chain(args)
            .collect::<Vec<_>>()
            .join(" ")
    )
}
