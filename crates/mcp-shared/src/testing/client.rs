//! One connection to a running server.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Stdio},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::{Exited, Launch, Lifecycle};
use crate::cap;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(330);

/// A running server. Dropping it kills the process.
pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    home: tempfile::TempDir,
    lifecycle: Lifecycle,
    next_id: u64,
    /// Messages that came while another was awaited.
    unclaimed: Vec<Value>,
    schemas: boon::Schemas,
    output_schemas: HashMap<String, Option<boon::SchemaIndex>>,
    /// What the server said of itself when the connection opened.
    pub info: Value,
}

/// The answer to a tool call.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The result's `isError`.
    pub is_error: bool,
    /// Whether the call failed, with `{code, message}` in place of a result.
    pub failed: bool,
    /// The JSON of its text.
    pub json: Value,
}

impl Client {
    #[track_caller]
    pub(super) fn spawn(launch: &Launch) -> Self {
        let home = tempfile::tempdir().expect("a temporary home");
        let stderr = File::create(home.path().join("stderr")).expect("a file for stderr");
        let mut command = launch.command(home.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .expect("the binary starts");
        let output = BufReader::new(child.stdout.take().expect("piped"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            input: child.stdin.take(),
            child,
            lines,
            home,
            lifecycle: launch.lifecycle,
            next_id: 1,
            unclaimed: Vec::new(),
            schemas: boon::Schemas::new(),
            output_schemas: HashMap::new(),
            info: Value::Null,
        }
    }

    /// Opens the connection by the chosen lifecycle.
    #[track_caller]
    pub fn handshake(&mut self) {
        if self.lifecycle == Lifecycle::Stateless {
            self.info = self.result("server/discover", json!({}));
        } else {
            let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client_info()});
            self.info = self.result("initialize", hello);
            self.notify("notifications/initialized", json!({}));
        }
    }

    /// The definitions of the tools.
    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        self.result("tools/list", json!({}))["tools"]
            .as_array()
            .expect("a list of tools")
            .clone()
    }

    /// Calls a tool.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let id = self.begin_call(tool, arguments);
        self.finish_call(tool, id)
    }

    /// Calls a tool and returns its result, which may have `isError`, as a failed test has.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let answer = self.call(tool, arguments);
        assert!(!answer.failed, "{tool} failed: {:#}", answer.json);
        answer.json
    }

    /// Calls a tool that must fail, and returns `{code, message, ...}`.
    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Value) -> Value {
        let answer = self.call(tool, arguments);
        assert!(answer.failed, "{tool} did not fail: {:#}", answer.json);
        answer.json
    }

    /// Starts a call that asks for progress, and returns its id.
    #[track_caller]
    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": self.next_id}}),
        )
    }

    /// Waits for the answer to a call that was begun.
    #[track_caller]
    pub fn finish_call(&mut self, tool: &str, id: u64) -> Answer {
        let response = self.wait_for(|message| message["id"] == id);
        let result = &response["result"];
        let text = result["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("no text in {response}"));
        let json: Value = serde_json::from_str(text).expect("the text is JSON");
        let (is_error, structured) = (result["isError"] == true, result.get("structuredContent"));
        assert!(
            response.to_string().len() <= cap::LIMIT,
            "the answer of {tool} is over the cap"
        );
        match structured {
            Some(structured) => {
                assert_eq!(*structured, json, "the two copies differ");
                self.validate(&tool.replace('.', "_"), structured);
            }
            None => assert!(
                is_error
                    && json["code"].is_string()
                    && json["message"].is_string()
                    && json["retryable"].is_boolean(),
                "not a failure: {json}"
            ),
        }
        Answer {
            is_error,
            failed: structured.is_none(),
            json,
        }
    }

    /// Cancels a call that was begun.
    #[track_caller]
    pub fn cancel(&mut self, id: u64) {
        self.notify("notifications/cancelled", json!({"requestId": id}));
    }

    /// Takes the progress notes that have come for a call so far.
    pub fn progress(&mut self, id: u64) -> Vec<Value> {
        let notes = self
            .unclaimed
            .extract_if(.., |message| message["params"]["progressToken"] == id);
        notes.map(|mut note| note["params"].take()).collect()
    }

    /// The text of a resource.
    #[track_caller]
    pub fn read_resource(&mut self, uri: &str) -> String {
        self.result("resources/read", json!({"uri": uri}))["contents"][0]["text"]
            .as_str()
            .expect("a text")
            .to_owned()
    }

    /// Sends any request, and returns the whole response.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.wait_for(|message| message["id"] == id)
    }

    /// Sends any request that must succeed, and returns its result.
    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(
            response.get("result").is_some(),
            "{method} failed: {response}"
        );
        response["result"].take()
    }

    /// Sends one line, whatever it holds.
    #[track_caller]
    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        let sent = self
            .input
            .as_mut()
            .expect("open")
            .write_all(&[line.as_ref(), b"\n"].concat());
        assert!(sent.is_ok(), "the server has ended: {}", self.stderr());
    }

    /// Waits for the first message that `wanted` accepts.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(position) = self.unclaimed.iter().position(&wanted) {
            return self.unclaimed.remove(position);
        }
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|cause| panic!("no answer ({cause}); stderr: {}", self.stderr()));
            let message: Value = serde_json::from_str(&line)
                .unwrap_or_else(|_| panic!("not JSON on stdout: {line}"));
            if wanted(&message) {
                return message;
            }
            self.unclaimed.push(message);
        }
    }

    /// The server's process id.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The server's home folder, unless the launch set another.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// What the server has written to stderr.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.home().join("stderr")).unwrap_or_default())
            .into_owned()
    }

    /// The lines of the audit logs in `folder` under the server's home.
    #[track_caller]
    pub fn audit_lines(&self, folder: &str) -> Vec<Value> {
        let mut logs: Vec<_> = fs::read_dir(self.home().join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|log| log.path())
            .collect();
        logs.sort();
        let text: String = logs
            .iter()
            .map(|log| fs::read_to_string(log).expect("a readable log"))
            .collect();
        text.lines()
            .map(|line| serde_json::from_str(line).expect("a line of JSON"))
            .collect()
    }

    /// Ends the input, and waits for the server to exit.
    #[track_caller]
    pub fn close(&mut self) -> Exited {
        self.input = None;
        let deadline = Instant::now() + PATIENCE;
        let rest: Vec<String> =
            std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()).collect();
        assert!(Instant::now() < deadline, "the server did not exit");
        Exited {
            status: self.child.wait().expect("a status").code(),
            stdout: rest.join("\n"),
            stderr: self.stderr(),
        }
    }

    #[track_caller]
    fn begin(&mut self, method: &str, mut params: Value) -> u64 {
        let id = self.next_id;
        self.next_id += 1;
        if self.lifecycle == Lifecycle::Stateless {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            meta["io.modelcontextprotocol/clientInfo"] = client_info();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.send_line(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        id
    }

    #[track_caller]
    fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    #[track_caller]
    fn validate(&mut self, tool: &str, result: &Value) {
        if !self.output_schemas.contains_key(tool) {
            let definition = self
                .tools()
                .into_iter()
                .find(|definition| definition["name"] == tool);
            let compiled = definition.map(|mut definition| {
                let (mut compiler, uri) = (boon::Compiler::new(), format!("urn:tool:{tool}"));
                compiler
                    .add_resource(&uri, definition["outputSchema"].take())
                    .expect("a schema");
                compiler
                    .compile(&uri, &mut self.schemas)
                    .expect("a valid output schema")
            });
            self.output_schemas.insert(tool.to_owned(), compiled);
        }
        let schema = self.output_schemas[tool].expect("a listed tool");
        if let Err(fault) = self.schemas.validate(result, schema) {
            panic!("the result of {tool} does not fit its schema: {fault:#}");
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn client_info() -> Value {
    json!({"name": "mcp-shared", "version": env!("CARGO_PKG_VERSION")})
}
