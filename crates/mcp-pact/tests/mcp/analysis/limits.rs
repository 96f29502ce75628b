//! Paths, sizes and nesting, for every tool.

use pact_lang::MAX_SOURCE_BYTES;
use serde_json::{Value, json};

use super::{module, rows};
use crate::support::Workspace;

/// A call with `path` in each parameter that takes one.
fn calls_with(path: &str) -> [(&'static str, Value); 5] {
    [
        ("pact_module_scan", json!({"file": path})),
        ("pact_outline", json!({"file": path})),
        ("pact_fmt_check", json!({"files": ["ok.pact", path]})),
        (
            "pact_interface_diff",
            json!({"before": path, "after": "ok.pact"}),
        ),
        (
            "pact_interface_diff",
            json!({"before": "ok.pact", "after": path}),
        ),
    ]
}

#[test]
fn every_path_parameter_refuses_what_it_should() {
    let good = module("(defun f () 1)");
    let outer = Workspace::with(&[("x.pact", &good), ("ws/ok.pact", &good), ("ws/a.txt", "")]);
    outer.write("ws/big.pact", " ".repeat(MAX_SOURCE_BYTES + 1));
    outer.write("ws/latin.pact", b"\xe9");
    let root = outer.path().join("ws");
    std::os::unix::fs::symlink("../x.pact", root.join("link.pact")).unwrap();
    let mut server = outer
        .launch()
        .env("PACT_COMMUNITY_WORKSPACE_ROOT", root)
        .start();
    for (path, code) in [
        ("../x", "FILE_OUTSIDE_WORKSPACE"),
        ("..", "FILE_OUTSIDE_WORKSPACE"),
        ("../x.pact", "FILE_OUTSIDE_WORKSPACE"),
        ("link.pact", "FILE_OUTSIDE_WORKSPACE"),
        ("a.txt", "INVALID_FILE_TYPE"),
        ("absent.txt", "INVALID_FILE_TYPE"),
        ("absent.pact", "FILE_NOT_FOUND"),
        ("big.pact", "FILE_TOO_LARGE"),
        ("latin.pact", "INVALID_ENCODING"),
    ] {
        for (tool, arguments) in calls_with(path) {
            assert_eq!(
                server.error(tool, arguments)["code"],
                code,
                "{tool} of {path}"
            );
        }
    }
}

#[test]
fn text_has_the_limit_of_a_file() {
    let workspace = Workspace::with(&[]);
    let mut server = workspace.launch().start();
    let text = " ".repeat(MAX_SOURCE_BYTES + 1);
    for (tool, arguments) in [
        ("pact_module_scan", json!({"source": text})),
        ("pact_outline", json!({"source": text})),
        (
            "pact_interface_diff",
            json!({"beforeSource": "", "afterSource": text}),
        ),
    ] {
        assert_eq!(server.error(tool, arguments)["code"], "FILE_TOO_LARGE");
    }
    assert_eq!(
        server.ok("pact_module_scan", json!({"source": text[1..]}))["passed"],
        true
    );
}

#[test]
fn deep_nesting_is_read_up_to_the_limit_and_then_an_error() {
    let nested = |depth: usize, core| {
        let (call, ty) = (["(not ", ")"], ["[", "]"]);
        let wrap =
            |[open, close]: [&str; 2], core| open.repeat(depth) + core + &close.repeat(depth);
        module(&format!(
            "(defun f (x:{}) (enforce-guard {}))",
            wrap(ty, "bool"),
            wrap(call, core)
        ))
    };
    let workspace = Workspace::with(&[("ok.pact", &nested(250, "true"))]);
    workspace.write("deep.pact", nested(250, "false"));
    workspace.write("deeper.pact", nested(100_000, "true"));
    let mut server = workspace.launch().start();
    for (tool, arguments) in calls_with("deep.pact")
        .into_iter()
        .chain(calls_with("deeper.pact"))
    {
        server.ok(tool, arguments);
    }
    let result = server.ok("pact_module_scan", json!({"file": "."}));
    assert_eq!(
        rows(&result["traps"], &["file", "kind"])[0],
        "deeper.pact SYNTAX_ERROR"
    );
    assert!(
        result["traps"][0]["message"]
            .as_str()
            .unwrap()
            .contains("256")
    );
}

#[test]
fn pages_that_would_pass_the_cap_get_shorter_and_lose_nothing() {
    let members: String = (0..1500)
        .map(|n| format!("(defun f{n} () (+ 1 2 3))\n"))
        .collect();
    let workspace = Workspace::with(&[("m.pact", &module(&members))]);
    let mut server = workspace.launch().start();
    for (tool, mut arguments, list, expected) in [
        (
            "pact_module_scan",
            json!({"file": "m.pact"}),
            "traps",
            2..=1501,
        ),
        (
            "pact_interface_diff",
            json!({"before": "m.pact", "afterSource": ""}),
            "removed",
            1..=1501,
        ),
    ] {
        let mut lines: Vec<u32> = Vec::new();
        (arguments["limit"], arguments["offset"]) = (1000.into(), 0.into());
        while !arguments["offset"].is_null() {
            let page = server.ok(tool, arguments.clone());
            assert!(page.get("truncated").is_none());
            lines.extend(
                rows(&page[list], &["line"])
                    .iter()
                    .map(|it| it.parse::<u32>().unwrap()),
            );
            arguments["offset"] = page["nextOffset"].clone();
        }
        lines.sort_unstable();
        assert!(lines.into_iter().eq(expected), "{tool}");
    }
}

#[test]
fn a_file_that_cr_line_endings_turn_into_one_comment_is_explained() {
    let good = format!("; Licence.\n{}", module("(defun f () 1)"));
    let workspace = Workspace::with(&[("ok.pact", &good), ("cr.pact", &good.replace('\n', "\r"))]);
    let mut server = workspace.launch().start();
    for (tool, arguments) in calls_with("cr.pact").into_iter().skip(1) {
        let result = server.ok(tool, arguments).to_string();
        assert!(result.contains("Pact skips the text after it"), "{result}");
    }
}
