//! The environment, and how a server starts and ends.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Family, folder, probe, signal};

#[test]
fn only_system_variables_stay_in_the_environment() {
    let launch = probe()
        .env("AWS_SECRET_ACCESS_KEY", "a")
        .env("CLAUDE_PROJECT_DIR", "b")
        .env("PROBE_KEY", "c")
        .env("TERM", "xterm");
    let variables = launch.start().ok("probe_variables", json!({}));
    assert_eq!(
        variables["value"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["HOME", "TERM"]
    );
}

#[test]
fn a_misspelt_setting_is_named_and_its_value_is_not() {
    let exited = probe().env("PROBE_KYE", "hunter2").run(&[]);
    assert!(
        exited.status == Some(0)
            && exited.stderr.contains("PROBE_KYE")
            && !exited.stderr.contains("hunter2")
    );
}

#[test]
fn a_bad_workspace_exits_13_with_one_line() {
    let folder = folder(&[("file", "")]);
    std::os::unix::fs::symlink("/", folder.path().join("root")).unwrap();
    for root in [
        "/".into(),
        folder.path().join("root"),
        folder.path().join("file"),
        folder.path().join("none"),
    ] {
        let exited = probe().env("PROBE_ROOT", root).run(&[]);
        assert_eq!(
            (
                exited.status,
                exited.stdout.as_str(),
                exited.stderr.lines().count()
            ),
            (Some(13), "", 1)
        );
        assert!(exited.stderr.contains("PROBE_ROOT"));
    }
}

#[test]
fn end_of_input_exits_0_before_and_after_the_handshake() {
    assert_eq!(probe().run(&[]).status, Some(0));
    assert_eq!(probe().start().close().status, Some(0));
}

#[test]
fn a_call_sent_just_before_the_end_of_input_is_answered() {
    let mut client = probe().start();
    client.begin_call("probe_echo", json!({"value": "last words"}));
    assert!(client.close().stdout.contains("last words"));
}

#[test]
fn no_child_outlives_a_cancellation_a_vanished_client_or_a_signal() {
    for ending in ["cancel", "vanish", "terminate"] {
        let (mut client, family) = (probe().start(), Family::new("wait"));
        let call = client.begin_call("probe_run", json!({"text": family.script()}));
        family.ids();
        match ending {
            "cancel" => client.cancel(call),
            "terminate" => signal(client.pid(), Signal::TERM),
            _ => {}
        }
        if ending != "vanish" {
            family.assert_ended();
        }
        let exited = client.close();
        family.assert_ended();
        assert_eq!(
            (exited.status, exited.stdout.contains("CANCELLED")),
            (Some(0), ending != "cancel")
        );
        assert_eq!(client.audit_lines(".probe")[0]["exitStatus"], "CANCELLED");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_server_takes_its_child_along() {
    let (mut client, family) = (probe().start(), Family::new("wait"));
    client.begin_call("probe_run", json!({"text": family.script()}));
    let ids = family.ids();
    signal(client.pid(), Signal::KILL);
    crate::support::assert_ended(&ids[0]);
    signal(ids[1].parse().unwrap(), Signal::KILL);
}
