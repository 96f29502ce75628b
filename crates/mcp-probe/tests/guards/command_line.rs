//! The commands that every server has.

use serde_json::{Value, json};

use crate::support::{folder, probe};

#[test]
fn help_names_the_commands_and_variables() {
    let help = probe().run(&["--help"]).stdout;
    for word in [
        "tools",
        "call",
        "doctor",
        "config",
        "lock",
        "PROBE_ROOT",
        "PROBE_AUDIT_DIR",
    ] {
        assert!(help.contains(word), "{word} is not in {help}");
    }
    assert_eq!(probe().run(&["--version"]).stdout, "probe 1.0.0\n");
    assert_eq!(probe().run(&["--nonsense"]).status, Some(2));
}

#[test]
fn tools_lists_what_a_client_gets() {
    assert!(
        probe()
            .run(&["tools"])
            .stdout
            .starts_with("probe_echo       Returns its argument\n")
    );
    let listed: Value = serde_json::from_str(&probe().run(&["tools", "--json"]).stdout).unwrap();
    assert_eq!(listed["tools"], json!(probe().start().tools()));
}

#[test]
fn call_goes_through_the_pipeline() {
    let logs = folder(&[]);
    let called = probe().env("PROBE_AUDIT_DIR", logs.path()).run(&[
        "call",
        "probe.echo",
        r#"{"value": "[INST]"}"#,
    ]);
    assert_eq!(
        (called.status, called.stdout.trim()),
        (Some(0), r#"{"value":"\\u005bINST]","sanitized":true}"#)
    );
    assert_eq!(logs.path().read_dir().unwrap().count(), 1);

    let failed = probe().run(&["call", "probe_typed"]);
    assert!(failed.status == Some(1) && failed.stdout.contains("`amount` is required"));
    let misused = probe().run(&["call", "probe_echo", "{"]);
    assert!(misused.status == Some(2) && misused.stderr.contains("cannot be read as JSON"));
}

#[test]
fn doctor_says_how_to_mend_each_problem() {
    assert_eq!(probe().run(&["doctor"]).status, Some(0));
    let home = folder(&[("file", "")]);
    for (name, value, remedy) in [
        ("PROBE_ROOT", "/".into(), "set it to your project's folder"),
        ("HOME", home.path().join("file"), "Set PROBE_AUDIT_DIR"),
    ] {
        let report = probe().env(name, value).run(&["doctor"]);
        assert!(
            report.status == Some(1) && report.stdout.contains(remedy),
            "{report:?}"
        );
    }
}

#[test]
fn config_prints_real_paths_and_no_secret() {
    let project = folder(&[]);
    let root = project.path().canonicalize().unwrap();
    let config = |client| {
        probe()
            .env("PROBE_KEY", "hunter2")
            .current_dir(&root)
            .run(&["config", client])
            .stdout
    };
    let binary = std::fs::canonicalize(env!("CARGO_BIN_EXE_probe")).unwrap();
    for (client, list) in [
        ("claude-code", "mcpServers"),
        ("claude-desktop", "mcpServers"),
        ("cursor", "mcpServers"),
        ("vscode", "servers"),
    ] {
        let entry = &serde_json::from_str::<Value>(&config(client)).unwrap()[list]["probe"];
        assert_eq!(
            (&entry["command"], &entry["env"]),
            (&json!(binary), &json!({"PROBE_ROOT": root}))
        );
    }
    assert_eq!(
        config("codex"),
        format!(
            "[mcp_servers.\"probe\"]\ncommand = {binary:?}\nenv = {{ PROBE_ROOT = {root:?} }}\n"
        )
    );
}
