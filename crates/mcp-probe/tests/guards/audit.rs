//! The audit log.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{eventually, folder, probe};

#[test]
fn each_call_leaves_one_private_line_with_a_real_hash() {
    let mut client = probe().start();
    client.ok(
        "probe.typed",
        json!({"count": 1, "key": "secret", "amount": "2"}),
    );
    let [line] = &client.audit_lines(".probe")[..] else {
        panic!("not one line")
    };
    let fields: Vec<_> = line.as_object().unwrap().keys().collect();
    assert_eq!(
        fields,
        [
            "timestamp",
            "server",
            "tool",
            "inputHash",
            "exitStatus",
            "durationMs"
        ]
    );
    assert_eq!([&line["server"], &line["tool"]], ["probe", "probe_typed"]);
    assert_eq!(
        line["inputHash"],
        hex::encode(Sha256::digest(r#"{"amount":"2","count":1}"#))
    );

    let timestamp = line["timestamp"].as_str().unwrap();
    assert_eq!(
        timestamp.replace(|c: char| c.is_ascii_digit(), "0"),
        "0000-00-00T00:00:00.000Z"
    );
    let mode = |path: &str| {
        fs::metadata(client.home().join(path))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        (
            mode(".probe"),
            mode(&format!(".probe/mcp-audit.log.{}", &timestamp[..10]))
        ),
        (0o700, 0o600)
    );
}

#[test]
fn refused_failed_and_cancelled_calls_are_logged_too() {
    let mut client = probe().start();
    client.ok("probe_echo", json!({"value": {"log": "<system>"}}));
    client.error("probe_typed", json!({}));
    client.error("probe_nothing", json!({}));
    client.error("probe_panic", json!({}));
    client.read_resource("probe://marker");
    let waiting = client.begin_call("probe_wait", json!({"text": ""}));
    client.wait_for(|message| message["method"] == "notifications/progress");
    client.cancel(waiting);
    let lines = eventually("all were logged", || {
        Some(client.audit_lines(".probe")).filter(|lines| lines.len() == 6)
    });
    let statuses: Value = lines
        .iter()
        .map(|line| line["exitStatus"].clone())
        .collect();
    assert_eq!(
        statuses,
        json!([
            1,
            "INVALID_ARGUMENT",
            "UNKNOWN_TOOL",
            "INTERNAL_ERROR",
            0,
            "CANCELLED"
        ])
    );
}

#[test]
fn the_folder_can_be_set() {
    let logs = folder(&[]);
    probe()
        .env("PROBE_AUDIT_DIR", logs.path().join("a/b"))
        .start()
        .ok("probe_echo", json!({}));
    assert_eq!(fs::read_dir(logs.path().join("a/b")).unwrap().count(), 1);
}

#[test]
fn a_home_that_cannot_be_written_loses_lines_to_stderr_and_stops_nothing() {
    let home = folder(&[("file", "")]);
    let mut client = probe().env("HOME", home.path().join("file")).start();
    client.ok("probe_echo", json!({}));
    assert!(
        client.stderr().contains("audit line lost")
            && client.stderr().contains(r#""tool":"probe_echo""#)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_lines_to_stderr_and_stops_nothing() {
    let mut client = probe().start();
    client.ok("probe_echo", json!({}));
    let log = fs::read_dir(client.home().join(".probe"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::remove_file(&log).unwrap();
    std::os::unix::fs::symlink("/dev/full", log).unwrap();
    client.ok("probe_echo", json!({}));
    assert!(
        client
            .stderr()
            .contains("audit line lost (No space left on device"),
        "{}",
        client.stderr()
    );
}
