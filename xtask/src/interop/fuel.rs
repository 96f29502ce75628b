//! Calls the contracts that forc compiled for the `forc-client` crate: one with a function for most
//! Sway types, directly and through the other, an SRC-14 proxy.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result, ensure};
use mcp_shared::testing::{Client, Launch};
use serde_json::{Value, json};

use crate::registry;

const CRATE: &str = "forc-client";
const VERSION: &str = "0.71.6";
const TYPES: &str = "test/data/contract_with_types/contract_with_types";
const PROXY: &str = "proxy_abi/proxy_contract";

pub fn check(launch: Launch) -> Result<()> {
    let workspace = tempfile::tempdir()?;
    let source = registry::unpack(CRATE, VERSION)?;
    for (from, to) in [(TYPES, "types"), (PROXY, "proxy")] {
        for ending in [".bin", "-abi.json", "-storage_slots.json"] {
            fs::copy(
                source.join(format!("{from}{ending}")),
                workspace.path().join(format!("{to}{ending}")),
            )?;
        }
    }
    let client = launch
        .env("FORC_CALL_WORKSPACE_ROOT", workspace.path())
        .env("FORC_CALL_NODE_URL", "embedded")
        .start();
    let mut fuel = Fuel { client };
    let node = fuel.client.ok("get_node_info", json!({}));

    let target = fuel.deploy("types");
    configure_proxy(workspace.path(), &target, &node["signer"])?;
    let proxy = fuel.deploy("proxy");
    fuel.check_proxy(&proxy, &target)?;
    for (contract, route) in [(target, "directly"), (proxy, "through its SRC-14 proxy")] {
        let called = fuel.check_types(&contract, &node["base_asset_id"])?;
        println!(
            "mcp-forc-call: called all {called} functions of {CRATE} {VERSION}'s contract {route}"
        );
    }
    Ok(())
}

/// Writes the proxy's configurable constants into its bytecode, as `forc deploy` does.
fn configure_proxy(workspace: &Path, target: &Value, owner: &Value) -> Result<()> {
    let abi: Value = serde_json::from_slice(&fs::read(workspace.join("proxy-abi.json"))?)?;
    let mut code = fs::read(workspace.join("proxy.bin"))?;
    // The variants are `Some`, and `Initialized` around `Address`.
    for (name, variants, id) in [
        ("INITIAL_TARGET", &[1u64][..], target),
        ("INITIAL_OWNER", &[1, 0], owner),
    ] {
        let constant = abi["configurables"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|constant| constant["name"] == name);
        let offset = constant
            .and_then(|constant| constant["offset"].as_u64())
            .context(name)? as usize;
        let mut bytes: Vec<u8> = variants
            .iter()
            .flat_map(|variant| variant.to_be_bytes())
            .collect();
        bytes.extend(hex::decode(&id.as_str().context(name)?[2..])?);
        code[offset..offset + bytes.len()].copy_from_slice(&bytes);
    }
    Ok(fs::write(workspace.join("proxy.bin"), code)?)
}

struct Fuel {
    client: Client,
}

impl Fuel {
    fn deploy(&mut self, name: &str) -> Value {
        self.client.ok(
            "deploy_contract",
            json!({"bytecode": format!("{name}.bin"), "mode": "live"}),
        )["contract_id"]
            .take()
    }

    /// The proxy's own functions have storage, logs and a `require`.
    fn check_proxy(&mut self, proxy: &Value, target: &Value) -> Result<()> {
        let call = |function, values: Value, mode| json!({"contract_id": proxy, "abi": "proxy-abi.json", "function": function, "function_args": values, "mode": mode});
        let simulated = self.client.ok(
            "call_contract",
            call("initialize_proxy", json!([]), "simulate"),
        );
        let slots = simulated["storage"].as_array().context("no storage")?;
        ensure!(
            slots.len() == 4
                && slots
                    .iter()
                    .all(|slot| slot["after"].is_string() && slot["after"] != slot["before"]),
            "{simulated}"
        );
        self.client
            .ok("call_contract", call("initialize_proxy", json!([]), "live"));
        same(
            &self
                .client
                .ok("call_contract", call("proxy_target", json!([]), "dry-run"))["result"],
            target,
        )?;

        let mut retarget = call("set_proxy_target", json!([target]), "dry-run");
        let logged = self.client.ok("call_contract", retarget.clone());
        same(
            &logged["logs"],
            &json!([{"contract_id": proxy, "type": "ProxyTargetSet", "value": {"new_target": target}}]),
        )?;
        retarget["sender"] = target.clone();
        same(
            &self.client.error("call_contract", retarget)["revert_info"]["value"],
            &json!("NotOwner"),
        )
    }

    /// Calls every function, and returns how many there are.
    fn check_types(&mut self, contract: &Value, base_asset: &Value) -> Result<usize> {
        let call = |function: &str, values: Value, mode| json!({"contract_id": contract, "abi": "types-abi.json", "function": function, "function_args": values, "mode": mode});
        let listed = self.client.ok(
            "list_contract_functions",
            json!({"contract_id": contract, "abi": "types-abi.json"}),
        );
        let examples = listed["functions"]
            .as_array()
            .context("no functions")?
            .iter()
            .map(|function| &function["example"]);
        let mut called = BTreeSet::from(["transfer"]);
        for example in examples.filter(|example| example["function"] != "transfer") {
            let (function, values) = (
                example["function"].as_str().context("no example")?,
                &example["function_args"],
            );
            same(
                &self
                    .client
                    .ok("call_contract", call(function, values.clone(), "dry-run"))["result"],
                &values[0],
            )?;
            called.insert(function);
        }
        for (function, spelt, natural) in echoes() {
            for (value, mode) in [(json!(spelt), "dry-run"), (natural.clone(), "live")] {
                same(
                    &self
                        .client
                        .ok("call_contract", call(function, json!([value]), mode))["result"],
                    &natural,
                )
                .context(function)?;
            }
        }

        // The contract's own id, turned around, is an address that has nothing yet.
        let recipient: String = contract.as_str().context("no id")?[2..]
            .chars()
            .rev()
            .collect();
        let mut transfer = call(
            "transfer",
            json!([30, base_asset, {"Address": recipient}]),
            "live",
        );
        transfer["amount"] = "100".into();
        self.client.ok("call_contract", transfer);
        for (owner, amount) in [(&json!(recipient), "30"), (contract, "70")] {
            same(
                &self.client.ok("get_balances", json!({"owner": owner}))["balances"],
                &json!([{"asset_id": base_asset, "amount": amount}]),
            )?;
        }
        ensure!(
            called.len() == 25 && listed["total"] == 25,
            "called only {called:?}"
        );
        Ok(called.len())
    }
}

/// Functions that return their argument, each with one value in forc's spelling and as JSON.
fn echoes() -> Vec<(&'static str, String, Value)> {
    let generic = json!({"value": 42, "description": "fuel"});
    let nested = json!({"value": generic, "description": "sway"});
    let complex = json!({"info": [{"name": "fi", "id": "1"}, "2"], "status": {"Pending": "3"}, "data": "4", "generic": nested});
    let largest = |function, digits: String| (function, digits.clone(), json!(digits));
    let spelt = [
        ("test_unit", "()", json!(null)),
        ("test_u8", "255", json!(255)),
        ("test_u16", "65535", json!(65535)),
        ("test_u32", "4294967295", json!(u32::MAX)),
        (
            "test_u256",
            "0x100000000000000000000000000000000",
            json!("340282366920938463463374607431768211456"),
        ),
        ("test_bytes", "00ff", json!("0x00ff")),
        ("test_str", "\"né, 😀\"", json!("né, 😀")),
        ("test_str_array", "fuel rocks", json!("fuel rocks")),
        ("test_str_slice", "\"\"", json!("")),
        ("test_tuple", "(42, true)", json!(["42", true])),
        (
            "test_array",
            "[0,1,2,3,4,5,6,7,8,9]",
            (0..10).map(|n| n.to_string()).collect(),
        ),
        ("test_vector", "[7, 8]", json!(["7", "8"])),
        ("test_struct", "{fi, 7}", json!({"name": "fi", "id": "7"})),
        ("test_enum", "(Active:true)", json!({"Active": true})),
        ("test_enum", "(2:())", json!("Inactive")),
        ("test_option", "(None:())", json!(null)),
        ("test_option", "(Some:5)", json!("5")),
        ("test_struct_with_generic", "{42, fuel}", generic.clone()),
        (
            "test_enum_with_generic",
            "(container:{42, fuel})",
            json!({"container": generic}),
        ),
        (
            "test_enum_with_complex_generic",
            "(container:{{42, fuel}, sway})",
            json!({"container": nested}),
        ),
        (
            "test_complex_struct",
            "{({fi, 1}, 2), (Pending:3), 4, {{42, fuel}, sway}}",
            complex,
        ),
    ];
    let wide = [
        largest("test_u64", u64::MAX.to_string()),
        largest("test_u128", u128::MAX.to_string()),
        largest("test_b256", format!("0x{}", "f".repeat(64))),
    ];
    spelt
        .into_iter()
        .map(|(function, text, value)| (function, text.into(), value))
        .chain(wide)
        .collect()
}

fn same(actual: &Value, expected: &Value) -> Result<()> {
    ensure!(actual == expected, "expected {expected}, got {actual}");
    Ok(())
}
