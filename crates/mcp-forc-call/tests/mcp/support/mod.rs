//! A server with the playground contract deployed, and what tests say about its answers.

pub mod node;
pub mod playground;
pub mod tap;

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use mcp_shared::testing::{Client, Launch};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ABI: &str = "playground-abi.json";

pub fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/fuel")
}

/// The binary, with the embedded node as its default, so that no test can reach another by accident.
pub fn launch() -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_mcp-forc-call")).env("FORC_CALL_NODE_URL", "embedded")
}

/// 32 times the same byte, in hex.
pub fn id(byte: u8) -> String {
    format!("0x{}", hex::encode([byte; 32]))
}

/// `base` with the fields of `more`.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}

pub fn text(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
        .to_owned()
}

pub fn number(value: &Value) -> u128 {
    text(value).parse().unwrap()
}

/// Asserts the code of `error`, and that its message has `words`.
#[track_caller]
pub fn assert_error(error: &Value, code: &str, words: &str) {
    assert!(
        error["code"] == code && text(&error["message"]).contains(words),
        "expected {code} with {words:?}: {error}"
    );
}

/// The fields of each event of one kind in an answer's trace.
pub fn events<'a>(answer: &'a Value, kind: &str) -> Vec<&'a Value> {
    answer["trace_events"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|event| event.get(kind))
        .collect()
}

/// A server whose workspace has the playground, which it has deployed.
pub struct Bench {
    client: Client,
    pub workspace: TempDir,
    pub contract: String,
}

impl Bench {
    pub fn new() -> Self {
        Self::on(launch())
    }

    pub fn on(launch: Launch) -> Self {
        let mut bench = Self::undeployed(launch);
        bench.contract = bench.deploy("playground.bin", 0);
        bench
    }

    pub fn undeployed(launch: Launch) -> Self {
        let workspace = tempfile::tempdir().unwrap();
        let client = launch
            .env("FORC_CALL_WORKSPACE_ROOT", workspace.path())
            .start();
        let bench = Self {
            client,
            workspace,
            contract: id(1),
        };
        bench.write("playground.bin", playground::bytecode());
        bench.write(ABI, std::fs::read(examples().join(ABI)).unwrap());
        bench
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.workspace.path().join(name), contents).unwrap();
    }

    pub fn deploy(&mut self, bytecode: &str, salt: u8) -> String {
        text(
            &self.ok(
                "deploy_contract",
                json!({"bytecode": bytecode, "salt": id(salt), "mode": "live"}),
            )["contract_id"],
        )
    }

    /// The arguments of `call_contract` for a function of the playground.
    pub fn arguments(&self, function: &str, values: Value, more: Value) -> Value {
        with(
            json!({"contract_id": self.contract, "abi": ABI, "function": function, "function_args": values}),
            more,
        )
    }

    #[track_caller]
    pub fn run(&mut self, function: &str, values: Value, more: Value) -> Value {
        let arguments = self.arguments(function, values, more);
        self.ok("call_contract", arguments)
    }

    #[track_caller]
    pub fn fail(&mut self, function: &str, values: Value, more: Value) -> Value {
        let arguments = self.arguments(function, values, more);
        self.error("call_contract", arguments)
    }

    /// The result of a dry run.
    #[track_caller]
    pub fn read(&mut self, function: &str, values: Value) -> Value {
        self.run(function, values, json!({}))["result"].take()
    }

    #[track_caller]
    pub fn live(&mut self, function: &str, values: Value) -> Value {
        self.run(function, values, json!({"mode": "live"}))
    }

    pub fn info(&mut self, field: &str) -> String {
        text(&self.ok("get_node_info", json!({}))[field])
    }

    /// What `owner` holds of the base asset.
    pub fn balance(&mut self, owner: &str) -> u128 {
        let asset = self.info("base_asset_id");
        number(
            &self.ok("get_balances", json!({"owner": owner, "asset_id": asset}))["balances"][0]["amount"],
        )
    }
}

impl Deref for Bench {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Bench {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}
