//! A server that listens on a loopback port of its own choice.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use super::Launch;

/// A server started with `--http`. Dropping it kills the process.
#[derive(Debug)]
pub struct Listening {
    child: Child,
    _home: tempfile::TempDir,
    /// Its `IP:PORT`.
    pub address: String,
}

impl Listening {
    /// The bearer token that it wants.
    pub const TOKEN: &str = "token-of-this-test";

    /// Starts the server, and waits until it listens.
    #[track_caller]
    pub fn start(launch: &Launch) -> Self {
        let home = tempfile::tempdir().expect("a temporary home");
        let mut command = launch.command(home.path());
        command
            .args(["--http", "0"])
            .env("MCP_HTTP_TOKEN", Self::TOKEN);
        let mut child = command
            .stdin(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the binary starts");
        let mut log = BufReader::new(child.stderr.take().expect("piped"))
            .lines()
            .map_while(Result::ok);
        let address = log.find_map(|line| {
            Some(
                line.strip_prefix("listening on http://")?
                    .strip_suffix("/mcp")?
                    .to_owned(),
            )
        });
        std::thread::spawn(move || log.count());
        Self {
            child,
            _home: home,
            address: address.expect("the server listens"),
        }
    }

    /// The process, to signal or to wait for.
    pub fn process(&mut self) -> &mut Child {
        &mut self.child
    }

    /// Sends a POST to `/mcp` on a new connection. `headers` replace the usual ones of the same
    /// name, and an empty value leaves one out.
    #[track_caller]
    pub fn begin_post(&self, headers: &[(&str, &str)], body: &str) -> TcpStream {
        let (token, length) = (format!("Bearer {}", Self::TOKEN), body.len().to_string());
        let usual = [
            ("Host", self.address.as_str()),
            ("Authorization", &token),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
            ("Accept", "application/json, text/event-stream"),
            ("Connection", "close"),
        ];
        let kept = usual
            .iter()
            .filter(|(name, _)| headers.iter().all(|(own, _)| own != name));
        let lines = kept.chain(headers).filter(|(_, value)| !value.is_empty());
        let head: String = lines
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let mut stream = TcpStream::connect(&self.address).expect("a connection");
        stream
            .write_all(format!("POST /mcp HTTP/1.1\r\n{head}\r\n{body}").as_bytes())
            .expect("the request is sent");
        stream
    }

    /// Like [`begin_post`](Self::begin_post), and returns the status and the body of the answer.
    #[track_caller]
    pub fn post(&self, headers: &[(&str, &str)], body: &str) -> (u16, String) {
        let mut answer = String::new();
        // A server that refuses without reading the body may reset the connection afterwards.
        let _ = self.begin_post(headers, body).read_to_string(&mut answer);
        let (head, body) = answer.split_once("\r\n\r\n").expect("an HTTP answer");
        (head[9..12].parse().expect("a status"), body.to_owned())
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
