//! What several groups of tests need.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use mcp_shared::testing::Launch;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub fn probe() -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_probe"))
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn message(failure: &Value) -> &str {
    failure["message"].as_str().unwrap()
}

/// A temporary folder with these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

/// Waits for something that must happen, however slow the machine.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(Instant::now() < deadline, "never saw that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A shell script that starts a grandchild, which holds its output open, and then runs `rest`.
pub struct Family(tempfile::TempDir);

impl Family {
    pub fn new(rest: &str) -> Self {
        let family = Self(folder(&[]));
        let ids = family.0.path().join("ids");
        fs::write(
            family.script(),
            format!("sleep 600 &\necho $$ $! > '{}'\n{rest}\n", ids.display()),
        )
        .unwrap();
        family
    }

    pub fn script(&self) -> PathBuf {
        self.0.path().join("family.sh")
    }

    /// The ids of the child and the grandchild, once both run.
    pub fn ids(&self) -> Vec<String> {
        let read = || {
            fs::read_to_string(self.0.path().join("ids"))
                .ok()
                .filter(|ids| ids.ends_with('\n'))
        };
        eventually("the script started", read)
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    }

    #[track_caller]
    pub fn assert_ended(&self) {
        self.ids().iter().for_each(|id| assert_ended(id));
    }
}

/// A process that nobody has reaped yet has ended too.
#[track_caller]
pub fn assert_ended(id: &str) {
    let state = || {
        if Path::new("/proc/self").exists() {
            let status = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            status.rsplit(") ").next().unwrap().to_owned()
        } else {
            let listed = std::process::Command::new("ps")
                .args(["-o", "stat=", "-p", id])
                .output();
            String::from_utf8(listed.unwrap().stdout).unwrap()
        }
    };
    eventually("the process ended", || {
        Some(state()).filter(|state| state.is_empty() || state.starts_with('Z'))
    });
}

pub fn signal(id: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(
        rustix::process::Pid::from_raw(id.cast_signed()).unwrap(),
        signal,
    )
    .unwrap();
}
