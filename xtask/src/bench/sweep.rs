//! Every tool through every interface, on a usual input and on one ten times its size.

use std::{io::Write, process::Stdio, time::Instant};

use anyhow::{Context, Result, ensure};
use mcp_shared::testing::{Launch, Listening};
use serde_json::{Value, json};

use super::{
    cases::{Case, Stage},
    connection::Connection,
    medians, milliseconds, rounded,
};
use crate::workspace::Server;

struct Figures {
    /// Over stdio, HTTP and the command line.
    milliseconds: [f64; 3],
    megabytes: f64,
    answer_bytes: usize,
}

pub fn run(launches: &[(Server, Launch)]) -> Result<()> {
    for (server, launch) in launches {
        let (usual, large) = (
            Stage::new(*server, launch, 1)?,
            Stage::new(*server, launch, 10)?,
        );
        let mut tools = Connection::open(usual.launch.command(usual.folder.path()))?
            .tools
            .take();
        let whole = tools.to_string().len();
        tools
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|tool| drop(tool["outputSchema"].take()));
        println!(
            "\n{}: the tool list takes {} bytes, or {whole} with output schemas.",
            server.name(),
            tools.to_string().len()
        );
        println!(
            "\n| Tool | Usual input | stdio ms | HTTP ms | `call` ms | Time | Memory | Answer bytes |\n|---|---|--:|--:|--:|--:|--:|--:|"
        );
        for (case, larger) in usual.cases.iter().zip(&large.cases) {
            let small = measure(&usual, case)?;
            let (times, growth) = if case.input.is_empty() {
                (small.milliseconds.map(rounded), " | ".to_owned())
            } else {
                let big = measure(&large, larger)?;
                let times = std::array::from_fn(|way| {
                    format!(
                        "{} / {}",
                        rounded(small.milliseconds[way]),
                        rounded(big.milliseconds[way])
                    )
                });
                (
                    times,
                    format!(
                        "{:.1}× | {:.1}×",
                        big.milliseconds[0] / small.milliseconds[0],
                        big.megabytes / small.megabytes
                    ),
                )
            };
            println!(
                "| `{}` | {} | {} | {growth} | {} |",
                case.tool,
                case.input,
                times.join(" | "),
                small.answer_bytes
            );
        }
    }
    Ok(())
}

fn measure(
    stage: &Stage,
    Case {
        tool,
        arguments,
        proof,
        ..
    }: &Case,
) -> Result<Figures> {
    let command = || stage.launch.command(stage.folder.path());
    let check = |answer: &str, started| {
        let time = milliseconds(started);
        ensure!(
            answer.contains(proof),
            "the answer of {tool} lacks {proof}: {answer:.600}"
        );
        Ok(time)
    };
    let (mut stdio, http) = (
        Connection::open(command())?,
        Listening::start(&stage.launch),
    );
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}).to_string();
    let mut over_http = || {
        let started = Instant::now();
        check(&http.post(&[], &request).1, started)
    };
    let text = Value::to_string(arguments);
    let mut as_command = || {
        let started = Instant::now();
        let mut child = command()
            .args(["call", tool, "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        child
            .stdin
            .take()
            .context("no pipe")?
            .write_all(text.as_bytes())?;
        check(
            &String::from_utf8_lossy(&child.wait_with_output()?.stdout),
            started,
        )
    };
    let milliseconds = medians([
        &mut || stdio.call(tool, arguments, proof),
        &mut over_http,
        &mut as_command,
    ])?;
    Ok(Figures {
        milliseconds,
        megabytes: stdio.peak_megabytes(),
        answer_bytes: stdio.answer.len(),
    })
}
