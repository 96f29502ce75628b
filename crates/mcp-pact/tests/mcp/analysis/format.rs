//! `pact_fmt_check`

use mcp_shared::testing::Lifecycle;
use serde_json::json;

use super::rows;
use crate::support::Workspace;

const TOOL: &str = "pact_fmt_check";

#[test]
fn each_kind_is_at_its_true_line_under_both_lifecycles() {
    let dirty = "\u{feff}(a \"\t\")\n(b) \r\n\t(c)\n\n\n; x\r(d)";
    // A blank line at the end is one blank line, not two.
    let workspace = Workspace::with(&[("clean.pact", "(a \"\t\")\n\n"), ("dirty.repl", dirty)]);
    for lifecycle in Lifecycle::ALL {
        let mut server = workspace.launch().lifecycle(lifecycle).start();
        let answer = server.call(
            "pact.fmt_check",
            json!({"files": ["clean.pact", "dirty.repl"]}),
        );
        let results = &answer.json["results"];
        assert!(!answer.is_error);
        assert_eq!(
            answer.json["summary"],
            json!({"total": 2, "clean": 1, "dirty": 1})
        );
        assert_eq!(
            rows(results, &["file", "clean"]),
            ["clean.pact true", "dirty.repl false"]
        );
        assert_eq!(results[0]["issues"], json!([]));
        assert_eq!(
            rows(&results[1]["issues"], &["line", "kind"]),
            [
                "1 byte-order-mark",
                "2 crlf-line-ending",
                "6 no-trailing-newline",
                "2 trailing-whitespace",
                "3 tab-character",
                "5 excess-blank-lines",
                "6 lone-carriage-return",
            ]
        );
    }
    assert_eq!(
        std::fs::read_to_string(workspace.path().join("dirty.repl")).unwrap(),
        dirty
    );
}

#[test]
fn a_folder_lists_its_dirty_files_first() {
    let workspace = Workspace::with(&[("a.pact", "1\n"), ("sub/b.repl", "1"), ("c.txt", "1")]);
    workspace.write("z.pact", b"\xff");
    let result = workspace
        .launch()
        .start()
        .ok(TOOL, json!({"files": [".", "sub"], "limit": 2}));
    assert_eq!(
        result["summary"],
        json!({"total": 3, "clean": 1, "dirty": 2})
    );
    assert_eq!(
        rows(&result["results"], &["file", "issueCount"]),
        ["sub/b.repl 1", "z.pact 0"]
    );
    assert!(
        result["results"][1]["error"]
            .as_str()
            .unwrap()
            .contains("not UTF-8")
    );
    assert_eq!(result["nextOffset"], 2);
}
