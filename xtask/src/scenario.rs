//! The calls of `xtask/calls.json`, which real clients, the stress run and installed servers share.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use mcp_shared::testing::Launch;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    fixtures::chainweb_node,
    workspace::{Server, root},
};

/// A server with its settings, and the calls to make of it, in order.
#[derive(Clone)]
pub struct Scenario {
    pub launch: Launch,
    pub calls: Vec<Call>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: String,
    /// A text such as `$contract` stands for what an earlier call kept.
    pub arguments: Value,
    /// What the answer holds, by JSON pointer. A failure has `/code`.
    expect: BTreeMap<String, Value>,
    /// The fields of the answer that later calls use, by their `$` name.
    #[serde(default)]
    keep: BTreeMap<String, String>,
    #[serde(default)]
    needs_pact: bool,
    #[serde(default)]
    pub repeat: Repeat,
}

/// How often the stress run repeats a call.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    #[default]
    Often,
    /// For calls that take long.
    Seldom,
    /// For calls that add a block to the embedded node, which rightly takes memory.
    Never,
}

impl Scenario {
    pub fn new(server: Server, binary: &Path) -> Result<Self> {
        let file = fs::read(root().join("xtask/calls.json"))?;
        let mut all: BTreeMap<String, Vec<Call>> = serde_json::from_slice(&file)?;
        let mut calls = all.remove(server.name()).context("no calls")?;
        let launch = Launch::new(binary).env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let examples = root().join("examples");
        let launch = match server {
            Server::Pact => launch.env("PACT_COMMUNITY_WORKSPACE_ROOT", examples.join("pact")),
            Server::Chainweb => chainweb_node::attach(&launch, 1, Duration::ZERO)?,
            Server::ForcCall => launch
                .env("FORC_CALL_WORKSPACE_ROOT", examples.join("fuel"))
                .env("FORC_CALL_NODE_URL", "embedded"),
        };
        if which::which("pact").is_err() {
            for call in calls.iter_mut().filter(|call| call.needs_pact) {
                call.expect = [("/code".into(), "PACT_NOT_FOUND".into())].into();
            }
        }
        Ok(Self { launch, calls })
    }

    /// Fails unless the calls cover exactly the tools that a client found.
    pub fn covers(&self, tools: &Value) -> Result<()> {
        let tools = tools.as_array().context("no list of tools")?.iter();
        let mut listed: Vec<_> = tools.filter_map(|tool| tool["name"].as_str()).collect();
        let mut called: Vec<_> = self.calls.iter().map(|call| &call.tool).collect();
        listed.sort_unstable();
        called.sort_unstable();
        called.dedup();
        ensure!(
            called == listed,
            "xtask/calls.json calls {called:?}, but the server lists {listed:?}"
        );
        Ok(())
    }

    /// Makes each call through `client`, which turns the parameters of `tools/call` into its
    /// result. Returns the calls as they were made.
    pub fn play(&self, mut client: impl FnMut(Value) -> Result<Value>) -> Result<Vec<Call>> {
        let mut kept = BTreeMap::new();
        let mut calls = self.calls.clone();
        for call in &mut calls {
            for (_, value) in call.arguments.as_object_mut().into_iter().flatten() {
                if let Some(earlier) = value.as_str().and_then(|name| kept.get(name)) {
                    *value = Value::clone(earlier);
                }
            }
            let result = client(json!({"name": call.tool, "arguments": call.arguments}));
            let answer = call.check(&result.with_context(|| call.tool.clone())?)?;
            for (name, field) in &call.keep {
                kept.insert(name.clone(), answer[field].clone());
            }
        }
        Ok(calls)
    }

    /// How many calls there are, and how many of them must fail.
    pub fn summary(&self) -> String {
        let failures = self.calls.iter().filter(|call| call.fails()).count();
        let results = self.calls.len() - failures;
        format!("{results} results, {failures} expected errors")
    }
}

impl Call {
    /// Checks a result of `tools/call`, and returns the JSON of its text.
    pub fn check(&self, result: &Value) -> Result<Value> {
        let tool = &self.tool;
        let text = result["content"][0]["text"].as_str();
        let answer: Value =
            serde_json::from_str(text.with_context(|| format!("{tool} gave {result}"))?)?;
        for (pointer, expected) in &self.expect {
            ensure!(
                answer.pointer(pointer) == Some(expected),
                "{tool} should give {expected} at {pointer}, but gave {answer}"
            );
        }
        let is_well_formed = match result.get("structuredContent") {
            Some(structured) => structured.is_object() && !self.fails(),
            None => result["isError"] == true && self.fails(),
        };
        ensure!(is_well_formed, "{tool} gave {result}");
        Ok(answer)
    }

    /// Whether it works on a server that has just started.
    pub fn stands_alone(&self) -> bool {
        !self.arguments.to_string().contains("\"$")
    }

    fn fails(&self) -> bool {
        self.expect.contains_key("/code")
    }
}
