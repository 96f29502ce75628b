//! `pact_eval`

use std::sync::Arc;

use mcp_shared::{Call, Tool, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Project,
    run::{
        Expectation, RunError,
        eval::{Evaluated, Setup, Signer},
    },
};

pub(super) fn tool() -> Tool<Project> {
    let description = "Evaluates Pact code on real Pact, in one transaction, after loading files of the workspace. Gives each top-level form's value and its table gas, so you can try an expression or price a call without a test file. Nothing is kept between calls.";
    Tool::new("pact_eval", description, run)
        .read_only()
        .is_error_when(super::is_unsuccessful)
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// One or more forms. REPL natives such as `env-chain-data` work too.
    #[schemars(length(max = 1_048_576))]
    code: String,
    /// .pact or .repl files to load first, in order. Each is committed before the next.
    #[serde(default)]
    #[schemars(length(max = 200))]
    load: Vec<String>,
    /// The transaction's data, for `read-msg` and `read-keyset`. As on a node, a bare number is a
    /// decimal and {"int": 5} an integer.
    data: Option<Map<String, Value>>,
    /// Who has signed. While files load, every signature is unscoped.
    #[serde(default)]
    #[schemars(length(max = 100))]
    signers: Vec<Signer>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Evaluation {
    success: bool,
    /// What stopped the run. Its file is `code`, a loaded file, or `setup` for the data and signers.
    error: Option<RunError>,
    /// Failed expectations.
    failures: Vec<Expectation>,
    /// One for each form that ran to its end.
    results: Vec<Evaluated>,
    /// What was printed.
    output: String,
    timed_out: bool,
    truncated: bool,
    duration_ms: u128,
}

async fn run(
    project: Arc<Project>,
    arguments: Arguments,
    _: Call,
) -> Result<Evaluation, ToolError> {
    let Arguments {
        code,
        load,
        data,
        signers,
    } = arguments;
    let (results, mut report) = project
        .runner
        .eval(
            &code,
            &Setup {
                load,
                data,
                signers,
            },
        )
        .await?;
    report.drop_passes();
    report.shorten_output(16 << 10);
    Ok(Evaluation {
        success: report.passed(),
        error: report.error,
        failures: report.expectations,
        results,
        output: report.stdout,
        timed_out: report.timed_out,
        truncated: report.truncated,
        duration_ms: report.duration.as_millis(),
    })
}
