//! What one chain stores.

use std::collections::{BTreeMap, BTreeSet};

use bigdecimal::BigDecimal;
use serde_json::{Value, json};

use crate::support::{Key, keyset};

pub const STATION: &str = "kadena-xchain-gas";

/// A value in Pact's encoding, or an error's message.
pub type Outcome = Result<Value, String>;

#[derive(Clone, Default)]
pub struct World {
    /// By `module.table`, then by key.
    pub tables: BTreeMap<String, BTreeMap<String, Value>>,
    /// The source of each module.
    pub modules: BTreeMap<String, String>,
    pub completed_pacts: BTreeSet<String>,
}

impl World {
    pub fn genesis() -> Self {
        let mut world = Self::default();
        world.set_account(
            "coin",
            "sender00",
            "100000000",
            keyset("keys-all", &[&Key::sender00()]),
        );
        world.set_account(
            "coin",
            STATION,
            "1",
            json!({"fun": "util.guards1.enforce-guard-all", "args": [[]]}),
        );
        world
    }

    /// Deploys the token too, if need be.
    pub fn set_account(&mut self, token: &str, account: &str, balance: &str, guard: Value) {
        self.modules
            .entry(token.into())
            .or_insert("(module coin GOVERNANCE (defcap GOVERNANCE () false))".into());
        // Pact wraps a decimal whose digits do not fit a JavaScript integer.
        let is_safe = balance
            .replace('.', "")
            .parse::<u64>()
            .is_ok_and(|digits| digits < 1 << 53);
        let balance = if is_safe {
            Value::Number(balance.parse().unwrap())
        } else {
            json!({"decimal": balance})
        };
        let ledger = self
            .tables
            .entry(format!("{token}.coin-table"))
            .or_default();
        ledger.insert(account.into(), json!({"balance": balance, "guard": guard}));
    }

    pub fn source(&self, module: &str) -> Result<&String, String> {
        self.modules
            .get(module)
            .ok_or(format!("Cannot find module: {module}"))
    }

    pub fn table(&self, name: &str) -> Result<&BTreeMap<String, Value>, String> {
        let (module, table) = name.rsplit_once('.').unwrap();

        self.tables
            .get(name)
            .ok_or(format!("Module {module} has no such member: {table}"))
    }

    pub fn row(&self, table: &str, key: &str) -> Outcome {
        let (module, name) = table.rsplit_once('.').unwrap();
        let missing = format!("No value found in table {module}_{name} for key: {key:.10}...");
        self.table(table)?.get(key).cloned().ok_or(missing)
    }

    pub fn account(&self, token: &str, account: &str) -> Outcome {
        self.row(&format!("{token}.coin-table"), account)
    }

    pub fn add(
        &mut self,
        token: &str,
        account: &str,
        change: BigDecimal,
        guard: &Value,
    ) -> Result<(), String> {
        let before = match self.account(token, account) {
            Ok(row) if row["guard"] != *guard => return Err("account guards do not match".into()),
            Ok(row) => decimal(&row["balance"]),
            Err(_) => match account.strip_prefix("k:") {
                Some(key) if *guard != json!({"pred": "keys-all", "keys": [key]}) => {
                    return Err("Single-key account protocol violation".into());
                }
                _ => 0.into(),
            },
        };
        let after = before + change;
        if after < 0 {
            return Err("Insufficient funds".into());
        }
        self.set_account(
            token,
            account,
            &after.normalized().to_plain_string(),
            guard.clone(),
        );
        Ok(())
    }
}

pub fn decimal(value: &Value) -> BigDecimal {
    value["decimal"]
        .as_str()
        .map_or(value.to_string(), str::to_owned)
        .parse()
        .unwrap()
}
