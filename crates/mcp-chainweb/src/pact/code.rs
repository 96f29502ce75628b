//! Every piece of Pact code that the server writes.
//!
//! Only a checked [`Name`] goes into the code. All other text travels in the command's `data`.

use std::fmt;

use mcp_shared::ToolError;
use pact_lang::syntax::{Dialect, ErrorKind, File, Item, LineIndex, Storage, parse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Decimal, Keyset};
use crate::{Result, ids::ChainId, tx::Payload};

/// One to three Pact identifiers, joined by dots.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Name(String);

impl Name {
    pub fn coin() -> Self {
        Self("coin".into())
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let storage = Storage::default();
        let is_identifier = |part: &str| {
            let file = parse(part, Dialect::Pact, &storage);
            matches!(file.items.as_slice(), [Item::Expr(only)] if only.as_bare_name() == Some(part))
        };
        if text.len() <= 256 && text.split('.').count() <= 3 && text.split('.').all(is_identifier) {
            Ok(Self(text))
        } else {
            Err("not a Pact name such as coin or free.my-token")
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Fails at the first syntax error of a user's code. `argument` says where it came from.
pub fn check_syntax(code: &str, argument: &str) -> Result<()> {
    parsed(code, argument, &Storage::default()).map(drop)
}

/// [`check_syntax`], with the tree.
pub fn parsed<'s>(code: &'s str, argument: &str, storage: &'s Storage) -> Result<File<'s>> {
    let file = parse(code, Dialect::Pact, storage);
    // Past a limit of our parser, the node decides.
    let Some(error) = file
        .errors
        .first()
        .filter(|error| error.kind != ErrorKind::Limit)
    else {
        return Ok(file);
    };
    let at = LineIndex::new(code).position(error.span.start);
    let message = format!(
        "`{argument}` has a syntax error at line {}, column {}: {error}",
        at.line, at.column
    );
    Err(ToolError::new("SYNTAX_ERROR", message)
        .with("line", at.line)
        .with("column", at.column))
}

pub fn read_row(module: &Name, table: &Name, key: &str) -> Payload {
    Payload::exec(
        format!(r#"(read {module}.{table} (read-string "key"))"#),
        json!({"key": key}),
    )
}

/// Gives `{total, page}`, so that only one page crosses the network.
pub fn page_of_keys(module: &Name, table: &Name, offset: u32, limit: u32) -> Payload {
    let page = r#"(take (read-integer "limit") (drop (read-integer "offset") found))"#;
    Payload::exec(
        format!(
            r#"(let ((found (keys {module}.{table}))) {{"total": (length found), "page": {page}}})"#
        ),
        json!({"offset": {"int": offset}, "limit": {"int": limit}}),
    )
}

pub fn account_details(token: &Name, account: &str) -> Payload {
    Payload::exec(
        format!(r#"({token}.details (read-string "account"))"#),
        json!({"account": account}),
    )
}

/// Whether `guard`, read back from JSON, is still the account's guard.
pub fn has_guard(token: &Name, account: &str, guard: &Value) -> Payload {
    Payload::exec(
        format!(r#"(= (at "guard" ({token}.details (read-string "account"))) (read-msg "guard"))"#),
        json!({"account": account, "guard": guard}),
    )
}

pub fn describe_module(module: &Name) -> Payload {
    Payload::exec(
        r#"(describe-module (read-string "module"))"#.into(),
        json!({"module": module}),
    )
}

pub fn list_modules() -> Payload {
    Payload::exec("(list-modules)".into(), json!({}))
}

/// How a transfer reaches its receiver. A guard is in Pact's own encoding.
pub enum Route {
    Existing,
    Create { guard: Value },
    CrossChain { guard: Value, target: ChainId },
}

pub fn transfer(token: &Name, from: &str, to: &str, amount: &Decimal, route: &Route) -> Payload {
    // `read-keyset` also checks the form of the keys, but takes no other kind of guard.
    let read = |guard| match Keyset::from_guard(guard) {
        Some(_) => r#" (read-keyset "guard")"#,
        None => r#" (read-msg "guard")"#,
    };
    let (function, more, guard) = match route {
        Route::Existing => ("transfer", String::new(), None),
        Route::Create { guard } => ("transfer-create", read(guard).into(), Some(guard)),
        Route::CrossChain { guard, target } => (
            "transfer-crosschain",
            format!(r#"{} "{target}""#, read(guard)),
            Some(guard),
        ),
    };
    let data = [
        ("from", json!(from)),
        ("to", json!(to)),
        ("amount", amount.to_pact()),
    ];
    Payload::exec(
        format!(
            r#"({token}.{function} (read-string "from") (read-string "to"){more} (read-decimal "amount"))"#
        ),
        data.into_iter()
            .chain(guard.map(|guard| ("guard", guard.clone())))
            .collect(),
    )
}
