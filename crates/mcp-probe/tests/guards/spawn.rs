//! The spawn guard.

use std::{os::unix::fs::PermissionsExt, path::Path, time::Duration};

use mcp_shared::spawn::{Command, Finished, Program, Scratch};

use crate::support::{Family, folder};

pub fn child() -> Program {
    Program::find(env!("CARGO_BIN_EXE_probe-child"), None).unwrap()
}

fn ask(action: &'static str, target: &str) -> Command {
    child().command(Path::new("/")).flag(action).file(target)
}

async fn run(family: &Family, limit: Duration) -> Finished {
    let shell = Program::find("sh", Some("/bin"))
        .unwrap()
        .command(Path::new("/"))
        .env("PATH", "/usr/bin:/bin");
    shell
        .file(family.script().to_str().unwrap())
        .time_limit(limit)
        .run()
        .await
        .unwrap()
}

#[tokio::test]
async fn a_file_name_arrives_as_one_argument_and_never_as_an_option() {
    for (name, arrives) in [
        ("a (1).repl", "a (1).repl"),
        ("a$(x);`y` *", "a$(x);`y` *"),
        ("--output=x", "./--output=x"),
        ("+RTS", "./+RTS"),
        ("@list", "./@list"),
    ] {
        assert_eq!(
            ask("echo", name).run().await.unwrap().stdout.text,
            format!("ok {arrives}")
        );
    }
}

#[tokio::test]
async fn the_child_inherits_no_variable_and_no_input() {
    assert_eq!(
        ask("variables", "x")
            .env("LANG", "C")
            .run()
            .await
            .unwrap()
            .stdout
            .text,
        r#"ok [("LANG", "C")]"#
    );
    assert_eq!(ask("stdin", "x").run().await.unwrap().stdout.text, "ok ");
}

#[tokio::test]
async fn a_flood_is_bounded_as_it_is_read_and_keeps_its_tail() {
    let stdout = ask("flood", "200000")
        .most_bytes(10_000)
        .run()
        .await
        .unwrap()
        .stdout;
    assert!(stdout.truncated && stdout.text.len() < 10_100 && stdout.text.ends_with("ok the end"));
}

#[tokio::test]
async fn a_character_split_across_reads_survives() {
    let family = Family::new(r"printf '\303'; sleep 0.1; printf '\251'");
    assert_eq!(run(&family, Duration::from_secs(60)).await.stdout.text, "é");
}

#[tokio::test]
async fn a_time_out_says_so_keeps_the_output_and_ends_the_whole_group() {
    for on_signal in ["", "exit 0"] {
        let family = Family::new(&format!(
            "trap '{on_signal}' INT TERM; echo so far; wait; wait"
        ));
        let finished = run(&family, Duration::from_secs(2)).await;
        assert_eq!(
            (
                finished.timed_out,
                finished.exit_code,
                finished.stdout.text.as_str()
            ),
            (true, None, "so far\n")
        );
        family.assert_ended();
    }
}

#[tokio::test]
async fn a_grandchild_ends_with_the_child() {
    let family = Family::new("echo problem >&2; exit 3");
    let finished = run(&family, Duration::from_secs(600)).await;
    assert_eq!(
        (
            finished.timed_out,
            finished.exit_code,
            finished.stderr.text.as_str()
        ),
        (false, Some(3), "problem\n")
    );
    family.assert_ended();
}

#[test]
fn a_relative_folder_on_the_search_path_is_not_searched() {
    let tools = folder(&[("tool", "")]);
    std::fs::set_permissions(
        tools.path().join("tool"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let absolute = tools.path().to_str().unwrap();
    assert!(Program::find("tool", Some(absolute)).is_some());
    assert!(Program::find("tool", Some(&("../".repeat(30) + absolute))).is_none());
}

#[test]
fn a_scratch_folder_is_private_lies_over_its_mirror_and_goes_away() {
    let workspace = folder(&[("out/report", "old"), ("out/kept", "kept")]);
    let mut scratch = Scratch::new().unwrap();
    assert!(scratch.write("../escape", "").is_err());
    scratch.write("out/report", "new").unwrap();
    let scratch = scratch.mirror(workspace.path(), |_| true).unwrap();
    let path = scratch.path().to_owned();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(
        std::fs::read_to_string(path.join("out/kept")).unwrap(),
        "kept"
    );
    assert_eq!(scratch.read("out/report", 100).unwrap(), "new");
    assert!(scratch.read("out/kept", 100).is_err());
    drop(scratch);
    assert!(!path.exists());
    assert_eq!(
        std::fs::read_to_string(workspace.path().join("out/report")).unwrap(),
        "old"
    );
}
