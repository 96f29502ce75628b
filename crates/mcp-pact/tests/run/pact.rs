//! Which Pact a scenario runs on.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use mcp_shared::{
    spawn::Program,
    testing::{Client, Launch},
};
use serde_json::{Value, json};

use crate::support::Workspace;

pub enum Pact {
    Real(PathBuf),
    /// A folder with the stand-in and its transcript.
    StandIn {
        folder: tempfile::TempDir,
        recording: bool,
    },
    Absent,
}

pub fn installed() -> Option<PathBuf> {
    Program::find("pact", std::env::var("PATH").ok().as_deref()).map(|pact| pact.path().to_owned())
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(path)
}

/// A copy of the files of `fixtures/scripts/NAME`.
pub fn project(name: &str) -> Workspace {
    let workspace = Workspace::with(&[]);
    let files = mcp_shared::jail::Jail::open(fixture(&format!("scripts/{name}/files"))).unwrap();
    for file in files.files(".", &[]).unwrap() {
        workspace.write(file.path(), file.read(u64::MAX).unwrap());
    }
    workspace
}

impl Pact {
    /// Replays the scenario's transcript, or with `RECORD_TRANSCRIPTS` writes it.
    pub fn recorded(scenario: &str) -> Self {
        let record_from = std::env::var_os("RECORD_TRANSCRIPTS").map(|_| installed().unwrap());
        let (folder, transcript) = (
            tempfile::tempdir().unwrap(),
            fixture(&format!("transcripts/{scenario}.jsonl")),
        );
        symlink(std::env::current_exe().unwrap(), folder.path().join("pact")).unwrap();
        if let Some(real) = &record_from {
            fs::write(&transcript, "").unwrap();
            symlink(real, folder.path().join("real")).unwrap();
            symlink(transcript, folder.path().join("transcript")).unwrap();
        } else {
            fs::copy(transcript, folder.path().join("transcript")).unwrap();
        }
        Self::StandIn {
            folder,
            recording: record_from.is_some(),
        }
    }

    pub fn launch(&self, workspace: &Workspace) -> Launch {
        let launch = workspace.launch();
        match self {
            Self::Real(path) => launch.env("PACT_COMMUNITY_PACT_BIN", path),
            Self::StandIn { folder, recording } => launch
                .env("PACT_COMMUNITY_PACT_BIN", folder.path().join("pact"))
                .env("PACT_COMMUNITY_PACT_READ_PATHS", folder.path())
                .env("PACT_COMMUNITY_PACT_SANDBOX", (!recording).to_string()),
            Self::Absent => launch,
        }
    }

    pub fn start(&self, workspace: &Workspace) -> Client {
        self.launch(workspace).start()
    }

    /// Runs the workspace's `t.repl`.
    pub fn run(&self, workspace: &Workspace) -> Value {
        self.start(workspace)
            .ok("pact_repl_run", json!({"file": "t.repl"}))
    }

    pub fn run_text(&self, script: &str) -> Value {
        self.run(&Workspace::with(&[("t.repl", script)]))
    }
}

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

#[track_caller]
pub fn assert_says(text: &Value, words: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(words)),
        "{words:?} is not in {text}"
    );
}
