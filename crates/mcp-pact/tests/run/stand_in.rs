//! Plays `pact` from a transcript, when this test's own binary is started by that name.
//!
//! An entry matches only the very arguments and files that the real program was given, so any
//! change to a driver needs a new recording.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const LCOV: &str = "coverage/lcov.info";

pub fn act_if_called_as_pact() -> Option<ExitCode> {
    let mut arguments = std::env::args();
    let program = PathBuf::from(arguments.next()?);
    let (folder, arguments): (_, Vec<_>) = (
        program.parent().filter(|_| program.ends_with("pact"))?,
        arguments.collect(),
    );
    let driver = fs::read_to_string(".mcp-driver.repl").unwrap_or_default();
    let nonce = driver
        .split_once("(expect \"")
        .map_or("NONCE", |(_, rest)| &rest[..32]);
    let mut files = Sha256::new();
    hash_files(Path::new("."), nonce, &mut files);
    let files = hex::encode(&files.finalize()[..8]);
    if folder.join("real").exists() {
        let ran = Command::new(folder.join("real"))
            .args(&arguments)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(nonce, "NONCE");
        let lcov = arguments
            .contains(&"-c".into())
            .then(|| fs::read_to_string(LCOV).unwrap());
        let entry = json!({"arguments": arguments, "files": files, "exit": ran.status.code(), "stdout": text(ran.stdout), "stderr": text(ran.stderr), "lcov": lcov});
        let mut transcript = fs::File::options()
            .append(true)
            .open(folder.join("transcript"))
            .unwrap();
        if find(folder, &arguments, &files).is_none() {
            transcript
                .write_all(format!("{entry}\n").as_bytes())
                .unwrap();
        }
    }
    let entry = find(folder, &arguments, &files)
        .unwrap_or_else(|| panic!("no recording of {arguments:?} on these files"));
    if let Some(lcov) = entry["lcov"].as_str() {
        fs::write(LCOV, lcov).unwrap();
    }
    print!("{}", entry["stdout"].as_str()?.replace("NONCE", nonce));
    eprint!("{}", entry["stderr"].as_str()?);
    Some(ExitCode::from(entry["exit"].as_u64()? as u8))
}

fn find(folder: &Path, arguments: &[String], files: &str) -> Option<Value> {
    let transcript = fs::read_to_string(folder.join("transcript")).unwrap();
    let mut entries = transcript.lines().flat_map(serde_json::from_str::<Value>);
    entries.find(|entry| entry["arguments"] == json!(arguments) && entry["files"] == files)
}

fn hash_files(folder: &Path, nonce: &str, hash: &mut Sha256) {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_files(&path, nonce, hash);
        } else if !path.ends_with(LCOV) {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).replace(nonce, "NONCE");
            hash.update(format!("{path:?}{text:?}"));
        }
    }
}
