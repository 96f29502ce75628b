//! Pact source of any size.

use std::{fs, path::Path};

use anyhow::Result;
use serde_json::json;

/// A small ledger, with `N` where each copy has its number.
const DEFINITIONS: &str = r#"
  (defschema accountN
    @doc "A balance, and the guard that may spend it."
    balance:integer
    guard:guard)

  (deftable accountsN:{accountN})

  (defcap GIVEN (sender:string receiver:string amount:integer)
    @managed amount give-managerN
    (enforce (!= sender receiver) "sender and receiver must differ")
    (enforce-guard (at "guard" (read accountsN sender))))

  (defun give-managerN:integer (allowed:integer requested:integer)
    (enforce (<= requested allowed) "more than the signature allows")
    (- allowed requested))

  (defun open-accountN:string (name:string guard:guard)
    @doc "Opens an empty account under the principal of its guard."
    (enforce (validate-principal guard name) "name must be the guard's principal")
    (insert accountsN name {"balance": 0, "guard": guard}))

  (defun get-balanceN:integer (name:string)
    (at "balance" (read accountsN name)))

  (defun giveN:string (sender:string receiver:string amount:integer)
    @doc "Moves points from one account to another."
    (enforce (> amount 0) "amount must be positive")
    (with-capability (GIVEN sender receiver amount)
      ; The receiver is read only after the sender is written.
      (with-read accountsN sender {"balance" := balance}
        (enforce (>= balance amount) "not enough points")
        (update accountsN sender {"balance": (- balance amount)}))
      (with-read accountsN receiver {"balance" := balance}
        (update accountsN receiver {"balance": (+ balance amount)}))))
"#;

/// A module of about this many bytes, with a finding for each 1.5 KB.
pub fn module(name: &str, bytes: usize) -> String {
    let copies = (0..bytes.div_ceil(DEFINITIONS.len()))
        .map(|copy| DEFINITIONS.replace('N', &copy.to_string()));
    wrap(name, &copies.collect::<String>())
}

/// A module whose every function is one critical finding.
pub fn faulty_module(findings: usize) -> String {
    wrap(
        "faulty",
        &(0..findings)
            .map(|number| format!("  (defun f{number} (x) (+ x x x)) \n"))
            .collect::<String>(),
    )
}

/// A module of 100 functions, each nested this deep and calling the one before.
pub fn nested_module(depth: usize) -> String {
    let function = |number| {
        format!(
            "  (defun f{} (x) {}(f{number} x){})\n",
            number + 1,
            "(if x x ".repeat(depth),
            ")".repeat(depth)
        )
    };
    wrap(
        "nested",
        &format!(
            "  (defun f0 (x) x)\n{}",
            (0..100).map(function).collect::<String>()
        ),
    )
}

/// A script that loads `points.pact`, and has this many expectations, gas probes and prints.
pub fn script(checks: usize) -> String {
    let check = |number| {
        format!(
            "(env-gas 0)\n(expect \"check {number}\" {number} (points.give-manager0 {number} 0))\n(env-gas)\n(print (make-list 20 {number}))\n"
        )
    };
    format!(
        "(begin-tx)\n(load \"points.pact\")\n{}(commit-tx)\n",
        (0..checks).map(check).collect::<String>()
    )
}

/// The JSON text of a command with no signer.
pub fn command(code: &str) -> String {
    let meta = json!({"chainId": "0", "sender": "sender00", "gasLimit": 2500, "gasPrice": 1e-8, "ttl": 28800, "creationTime": super::chainweb_node::now()});
    json!({"payload": {"exec": {"code": code, "data": {}}}, "signers": [], "meta": meta, "networkId": "development", "nonce": ""}).to_string()
}

/// Writes `count` modules of 25 KB under `many`, and returns their paths.
pub fn write_modules(folder: &Path, count: usize) -> Result<Vec<String>> {
    fs::create_dir_all(folder.join("many"))?;
    let write = |number| {
        let path = format!("many/m{number}.pact");
        fs::write(folder.join(&path), module(&format!("m{number}"), 25_000))?;
        Ok(path)
    };
    (0..count).map(write).collect()
}

/// Writes `points.pact`, and `next.pact` with one signature in ten changed.
pub fn write_versions(folder: &Path, bytes: usize) -> Result<()> {
    let current = module("points", bytes);
    fs::write(
        folder.join("next.pact"),
        current.replace(
            "0:integer (name:string)",
            "0:integer (name:string at-height:integer)",
        ),
    )?;
    Ok(fs::write(folder.join("points.pact"), current)?)
}

fn wrap(name: &str, definitions: &str) -> String {
    format!("(module {name} GOV\n  (defcap GOV () (enforce-guard \"admin\"))\n{definitions})\n")
}
