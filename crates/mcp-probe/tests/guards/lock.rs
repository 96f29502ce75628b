//! The lock, pinned by an operator. The built-in one goes through the same comparison.

use mcp_shared::{lock::Lock, testing::Exited};
use serde_json::{Value, json};

use crate::support::{folder, probe};

fn printed() -> String {
    probe().run(&["lock"]).stdout
}

fn start_with(lock: &str) -> Exited {
    let folder = folder(&[("lock.json", lock)]);
    probe()
        .env("PROBE_TOOLS_LOCKFILE", folder.path().join("lock.json"))
        .run(&[])
}

#[track_caller]
fn assert_refused(change: impl FnOnce(&mut Value), expected: &str) {
    let mut lock: Value = serde_json::from_str(&printed()).unwrap();
    change(&mut lock);
    let exited = start_with(&lock.to_string());
    assert_eq!(exited.status, Some(13));
    assert!(
        exited.stderr.contains(expected) && exited.stderr.lines().count() == 1,
        "{}",
        exited.stderr
    );
}

#[test]
fn the_printed_lock_verifies_however_it_is_saved() {
    for lock in [
        printed(),
        format!("\u{feff}{}", printed().replace('\n', "\r\n")),
    ] {
        assert_eq!(start_with(&lock).status, Some(0));
    }
}

#[test]
fn it_holds_the_very_definitions_that_clients_get() {
    let lock: Value = serde_json::from_str(&printed()).unwrap();
    for tool in probe().start().tools() {
        assert_eq!(
            lock["definitions"]["tool"][tool["name"].as_str().unwrap()]["definition"],
            tool
        );
    }
}

#[test]
fn any_change_stops_the_start_and_names_what_changed() {
    for (place, name) in [
        (
            "/tool/probe_typed/definition/description",
            "tool probe_typed",
        ),
        (
            "/tool/probe_typed/definition/annotations/readOnlyHint",
            "tool probe_typed",
        ),
        (
            "/tool/probe_typed/definition/inputSchema/properties/count/description",
            "tool probe_typed",
        ),
        (
            "/tool/probe_typed/definition/inputSchema/properties/signers/maxItems",
            "tool probe_typed",
        ),
        (
            "/tool/probe_typed/definition/inputSchema/properties/signers/items/properties/id/pattern",
            "tool probe_typed",
        ),
        (
            "/tool/probe_echo/definition/outputSchema/type",
            "tool probe_echo",
        ),
        ("/tool/probe_echo/sha256", "tool probe_echo"),
        (
            "/resource/probe:~1~1marker/definition/description",
            "resource probe://marker",
        ),
        ("/prompt/greet/definition/template", "prompt greet"),
        ("/instructions/probe/definition", "instructions probe"),
    ] {
        let change = |lock: &mut Value| {
            let value = lock["definitions"].pointer_mut(place).unwrap();
            *value = format!("{}.", value.as_str().unwrap_or_default()).into();
        };
        assert_refused(change, &format!("TOOL_SCHEMA_DRIFT: {name} differs"));
    }
}

#[test]
fn white_space_counts_inside_a_description_only() {
    let mut lock = Lock::new("s");
    lock.add("tool", "t", json!({"b": "a \" b \\", "a": " c"}));
    let text = lock.to_text();
    let mut sorted: Value = serde_json::from_str(&text).unwrap();
    sorted.sort_all_objects();
    assert!(lock.verify(&sorted.to_string()).is_ok());
    for (before, after) in [("a \\", "a\\"), (" b ", "  b "), (" c\"", "c\"")] {
        let refusal = lock.verify(&text.replace(before, after)).unwrap_err();
        assert_eq!(refusal.code, "TOOL_SCHEMA_DRIFT");
    }
}

#[test]
fn a_missing_or_extra_tool_stops_the_start() {
    let remove = |lock: &mut Value| {
        drop(
            lock["definitions"]["tool"]
                .as_object_mut()
                .unwrap()
                .remove("probe_read"),
        )
    };
    assert_refused(remove, "TOOL_NOT_LOCKED: tool probe_read");
    let add = |lock: &mut Value| {
        lock["definitions"]["tool"]["gone"] = json!({"sha256": "", "definition": {}})
    };
    assert_refused(add, "LOCKFILE_EXTRA_TOOL: tool gone");
}

#[test]
fn a_file_that_is_no_lock_of_this_server_is_refused() {
    assert_refused(
        |lock| *lock = json!({"version": 1, "servers": {}}),
        "LOCKFILE_INVALID_FORMAT: the lock has version 1",
    );
    assert_refused(|lock| *lock = json!([]), "LOCKFILE_INVALID_FORMAT");
    assert_refused(
        |lock| lock["server"] = "other".into(),
        "LOCKFILE_SERVER_NOT_FOUND",
    );
    let missing = probe()
        .env("PROBE_TOOLS_LOCKFILE", folder(&[]).path().join("none"))
        .run(&[]);
    assert!(missing.status == Some(13) && missing.stderr.contains("LOCKFILE_READ_ERROR"));
}
