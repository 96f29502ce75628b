//! The one MCP client of the benchmark. It checks little and copies nothing while the clock runs,
//! and skips the lines that forc-mcp prints among its messages.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::milliseconds;

pub struct Connection {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// From the start of the process to its list of tools.
    pub start_milliseconds: f64,
    pub tools: Value,
    /// The text of the last tool call's answer.
    pub answer: String,
}

impl Connection {
    pub fn open(mut command: Command) -> Result<Self> {
        let started = Instant::now();
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("no pipes")?;
        let output = BufReader::with_capacity(256 << 10, output);
        let mut connection = Self {
            child,
            input,
            output,
            start_milliseconds: 0.0,
            tools: Value::Null,
            answer: String::new(),
        };
        let client = json!({"name": "bench", "version": "0"});
        connection.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        )?;
        connection
            .input
            .write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        let greeted = milliseconds(started);
        let (mut listed, listing) = connection.request("tools/list", json!({}))?;
        (connection.tools, connection.start_milliseconds) =
            (listed["tools"].take(), greeted + listing);
        Ok(connection)
    }

    /// Calls a tool whose answer must hold `proof`, and returns the milliseconds that it took.
    pub fn call(&mut self, tool: &str, arguments: &Value, proof: &str) -> Result<f64> {
        let (result, time) =
            self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        self.answer = result["content"][0]["text"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        ensure!(
            self.answer.contains(proof),
            "the answer of {tool} lacks {proof}: {:.600}",
            self.answer
        );
        Ok(time)
    }

    /// Calls a tool for its result.
    pub fn result(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        self.call(tool, arguments, "")?;
        let result: Value = serde_json::from_str(&self.answer)?;
        ensure!(result.get("retryable").is_none(), "{tool} failed: {result}");
        Ok(result)
    }

    /// The most memory that the process has held, or not a number where there is no `/proc`.
    pub fn peak_megabytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))
            .unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse()
                .ok()
        });
        peak.unwrap_or(f64::NAN) / 1024.0
    }

    fn request(&mut self, method: &str, params: Value) -> Result<(Value, f64)> {
        let line = format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        );
        let started = Instant::now();
        self.input.write_all(line.as_bytes())?;
        loop {
            let mut line = Vec::new();
            ensure!(
                self.output.read_until(b'\n', &mut line)? > 0,
                "the server ended during {method}"
            );
            let time = milliseconds(started);
            if let Some(mut message) = serde_json::from_slice::<Value>(&line)
                .ok()
                .filter(|message| message["id"] == 1)
            {
                ensure!(message.get("error").is_none(), "{method} failed: {message}");
                return Ok((message["result"].take(), time));
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
