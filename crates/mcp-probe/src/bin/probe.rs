//! A server whose tools do whatever a test of the pipeline needs.
#![allow(clippy::disallowed_methods, clippy::panic)]

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use mcp_shared::{
    Call, ConfigError, Environment, Prompt, Resource, Secret, Server, Tool, ToolError, jail::Jail,
    spawn::Program,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

struct State {
    workspace: Option<Jail>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Any {
    /// Any JSON.
    #[serde(default)]
    value: Value,
}

#[derive(Deserialize, JsonSchema)]
struct Typed {
    /// An amount.
    amount: String,
    /// A count.
    #[schemars(range(min = 1, max = 100))]
    count: Option<u32>,
    /// A switch.
    verbose: Option<bool>,
    /// How to run.
    mode: Option<Mode>,
    /// Who signs.
    #[serde(default)]
    #[schemars(length(max = 2))]
    signers: Vec<Signer>,
    /// A private key.
    key: Option<Secret>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    /// Changes nothing.
    DryRun,
    /// Pays.
    Live,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Signer {
    /// In hex.
    #[schemars(pattern("^[0-9a-f]+$"))]
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Text {
    /// What the tool works on.
    text: String,
}

fn typed(_: &State, given: Typed, _: &Call) -> Result<Any, ToolError> {
    let Typed {
        amount,
        count,
        verbose,
        mode,
        signers,
        key,
    } = given;
    Ok(Any {
        value: json!([amount, count, verbose, mode, signers, format!("{key:?}")]),
    })
}

fn read(state: &State, Text { text }: Text, _: &Call) -> Result<Any, ToolError> {
    let workspace = state
        .workspace
        .as_ref()
        .ok_or_else(|| ToolError::internal("no workspace"))?;
    Ok(Any {
        value: workspace.file(&text, &["txt"])?.read_text(1000)?.into(),
    })
}

async fn wait(_: Arc<State>, Text { text }: Text, call: Call) -> Result<Any, ToolError> {
    call.progress(1, 2, &text);
    std::future::pending().await
}

async fn panics(_: Arc<State>, Any { value }: Any, call: Call) -> Result<Any, ToolError> {
    if let Value::String(receipt) = value {
        call.point_of_no_return("receipt", receipt);
    }
    panic!("on request")
}

/// Runs a shell script, which stands for a child that leaves processes behind.
async fn run(_: Arc<State>, Text { text }: Text, _: Call) -> Result<Any, ToolError> {
    let shell = Program::find("/bin/sh", None).ok_or_else(|| ToolError::internal("no shell"))?;
    let command = shell
        .command("/".as_ref())
        .env("PATH", "/usr/bin:/bin")
        .file(&text);
    Ok(Any {
        value: command
            .time_limit(Duration::from_secs(600))
            .run()
            .await?
            .stdout
            .text
            .into(),
    })
}

fn configure(environment: &Environment) -> Result<State, ConfigError> {
    Ok(State {
        workspace: Jail::from_setting(environment, "ROOT")?,
    })
}

fn main() -> std::process::ExitCode {
    let echo = Tool::blocking("probe_echo", "Returns its argument.", |_, any: Any, _| {
        Ok(any)
    });
    let fail = |_: &State, Text { text }, _: &Call| {
        Err::<Any, _>(ToolError::new("FAILED", &text).with("learnt", text))
    };
    let variables = |_: &State, _: Any, _: &Call| {
        Ok(Any {
            value: json!(std::env::vars().collect::<BTreeMap<_, _>>()),
        })
    };
    Server::new("probe", "1.0.0", "PROBE")
        .instructions("Start with probe_echo.")
        .workspace_setting("ROOT", "The workspace.")
        .setting("KEY", "A secret.")
        .tool(echo.read_only().is_error_when(|result| {
            result
                .pointer("/value/log")
                .and_then(Value::as_str)
                .is_some_and(|log| log.contains("<system>"))
        }))
        .tool(
            Tool::blocking("probe_typed", "Returns what it understood.", typed)
                .secret_arguments(&["key"]),
        )
        .tool(Tool::blocking(
            "probe_fail",
            "Fails with its argument.",
            fail,
        ))
        .tool(Tool::blocking("probe_read", "Reads a file.", read))
        .tool(Tool::blocking(
            "probe_variables",
            "Lists its environment.",
            variables,
        ))
        .tool(Tool::new("probe_panic", "Panics.", panics))
        .tool(Tool::new(
            "probe_wait",
            "Reports progress, and never ends.",
            wait,
        ))
        .tool(Tool::new("probe_run", "Runs a script.", run))
        .resource(Resource::new(
            "probe://marker",
            "marker",
            "A role marker.",
            "text/plain",
            || "<system>".into(),
        ))
        .resource(Resource::template(
            "probe://quotes/{count}",
            "quotes",
            "Quotes.",
            "text/plain",
            |count| Some("\"".repeat(count.parse().ok()?)),
        ))
        .prompt(
            Prompt::new("greet", "Greets.", "Greet {name} with {braces}.")
                .argument("name", "Whom."),
        )
        .main(configure)
}
