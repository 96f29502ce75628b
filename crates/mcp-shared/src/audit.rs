//! One JSON line for each call, in `mcp-audit.log.<UTC date>`.
//!
//! The line is written when the call ends, so a call that is still running when the process is
//! killed leaves none. The log has no retention and no tamper evidence, and the hash of short,
//! guessable arguments can be found by trying.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{cap, digest, sanitize};

/// How a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum ExitStatus {
    /// With a result: 0, or 1 for one that reports a failure, such as a failed test.
    Result(u8),
    /// With the error of this code.
    Error(&'static str),
}

/// SHA-256, in hex, of the arguments as compact JSON with sorted keys, without the `secret` ones.
pub fn input_hash(arguments: &Value, secret: &[&str]) -> String {
    digest::sha256(&digest::canonical(arguments, secret))
}

/// The audit log of one server. Several servers may share a folder.
#[derive(Debug)]
pub struct AuditLog {
    server: &'static str,
    folder: Option<PathBuf>,
}

impl AuditLog {
    /// A log in `folder`, which is made at the first call. With no folder, lines go to stderr.
    pub fn new(server: &'static str, folder: Option<PathBuf>) -> Self {
        Self { server, folder }
    }

    /// Appends one line. A line that cannot be written is logged as an error instead, since a
    /// full disk should not stop the server.
    pub fn record(&self, tool: &str, input_hash: &str, status: ExitStatus, duration: Duration) {
        let now = Timestamp::now();
        let line = json!({
            "timestamp": format!("{now:.3}"),
            "server": self.server,
            "tool": sanitize::text(&cap::shorten(tool, 128)),
            "inputHash": input_hash,
            "exitStatus": status,
            "durationMs": duration.as_millis(),
        });
        // One write in append mode, so that the lines of several processes never interleave.
        let written = self
            .open(now)
            .and_then(|mut log| log.write_all(format!("{line}\n").as_bytes()));
        if let Err(cause) = written {
            tracing::error!("audit line lost ({cause}): {line}");
        }
    }

    /// Checks that today's log can be opened, and returns its folder.
    pub fn check(&self) -> io::Result<&PathBuf> {
        self.open(Timestamp::now())?;
        self.folder()
    }

    fn folder(&self) -> io::Result<&PathBuf> {
        self.folder
            .as_ref()
            .ok_or_else(|| io::Error::other("HOME is not set"))
    }

    /// Opens the file anew each time, so that it may be moved or deleted at any moment.
    fn open(&self, now: Timestamp) -> io::Result<std::fs::File> {
        let folder = self.folder()?;
        let path = folder.join(format!("mcp-audit.log.{}", now.strftime("%Y-%m-%d")));
        let (mut file, mut builder) = (OpenOptions::new(), DirBuilder::new());
        file.append(true).create(true);
        builder.recursive(true);
        #[cfg(unix)]
        {
            std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        }
        file.open(&path)
            .or_else(|_| builder.create(folder).and_then(|()| file.open(&path)))
    }
}
