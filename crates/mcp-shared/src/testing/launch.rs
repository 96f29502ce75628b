//! How a server's binary is started.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::Client;

/// How a connection begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifecycle {
    /// With the `initialize` handshake of revision 2025-11-25.
    Initialize,
    /// With none: each request carries its own metadata, as in revision 2026-07-28.
    Stateless,
}

impl Lifecycle {
    /// Both, for tests that loop over them.
    pub const ALL: [Self; 2] = [Self::Initialize, Self::Stateless];
}

/// A binary and its settings. It gets no other variables but a `HOME` of its own.
#[derive(Debug, Clone)]
#[must_use]
pub struct Launch {
    binary: PathBuf,
    variables: BTreeMap<OsString, OsString>,
    folder: Option<PathBuf>,
    pub(super) lifecycle: Lifecycle,
}

/// How a command ended.
#[derive(Debug, Clone)]
pub struct Exited {
    /// `None` when a signal ended it.
    pub status: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Launch {
    /// In a crate's tests, `binary` is `env!("CARGO_BIN_EXE_<name>")`.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        Self {
            binary: binary.into(),
            variables: BTreeMap::new(),
            folder: None,
            lifecycle: Lifecycle::Initialize,
        }
    }

    /// Sets a variable.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables
            .insert(name.as_ref().into(), value.as_ref().into());
        self
    }

    /// Sets the working folder.
    pub fn current_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Chooses the lifecycle; by default the `initialize` one.
    pub fn lifecycle(mut self, lifecycle: Lifecycle) -> Self {
        self.lifecycle = lifecycle;
        self
    }

    /// Starts the server and opens the connection.
    #[track_caller]
    pub fn start(&self) -> Client {
        let mut client = self.start_without_handshake();
        client.handshake();
        client
    }

    /// Starts the server and sends nothing.
    #[track_caller]
    pub fn start_without_handshake(&self) -> Client {
        Client::spawn(self)
    }

    /// Runs the binary with these arguments and empty input, to its end.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Exited {
        let home = tempfile::tempdir().expect("a temporary home");
        let output = self
            .command(home.path())
            .args(arguments)
            .stdin(Stdio::null())
            .output()
            .expect("the binary starts");
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Exited {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The command that starts the binary with `home` as its home folder.
    pub fn command(&self, home: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.env_clear().env("HOME", home).envs(&self.variables);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
