//! Findings, versions and silencing.

use pact_lang::syntax::Storage;
use pact_lang::{PactVersion, Report, Severity, Source, scan};

fn scanned(path: &str, text: &str, version: &str) -> Report {
    let storage = Storage::default();
    scan(
        &Source::parse(path, text, &storage),
        version.parse().unwrap(),
    )
}

fn kinds(report: &Report) -> Vec<(&str, u32)> {
    report
        .findings
        .iter()
        .map(|it| (it.kind, it.line))
        .collect()
}

#[test]
fn a_finding_names_the_place_and_the_way_to_the_fault() {
    let report = scanned(
        "a.pact",
        include_str!("../fixtures/rules/TRY_DML/bad.pact"),
        "5.4",
    );
    let [finding] = &*report.findings else {
        panic!("{report:?}")
    };
    assert_eq!((finding.line, finding.column), (9, 62));
    assert_eq!(
        finding.snippet,
        r#"(defun f:string () (with-capability (ADMIN) (try "skipped" (save))))"#
    );
    assert_eq!(
        finding.message,
        "`write` runs in the body of `try`, which is read-only"
    );
    let path: Vec<_> = finding
        .call_path
        .iter()
        .map(|it| (&*it.function, it.line))
        .collect();
    assert_eq!(path, [("f", 9), ("save", 8)]);
    assert!(!report.passed());
}

#[test]
fn syntax_errors_come_first_and_the_rest_is_still_scanned() {
    let text = "\u{feff}(module m 'k\n  (defun a () (+ 1 2 3) (b))\n  (defun b () (f)\n  (defun c () (* 1 2 3)))";
    let expected = [
        ("SYNTAX_ERROR", 1),
        ("SYNTAX_ERROR", 3),
        ("NON_BINARY_PLUS", 2),
        ("TOO_MANY_ARGS", 4),
    ];
    assert_eq!(kinds(&scanned("a.pact", text, "5.4")), expected);
}

#[test]
fn line_endings_change_nothing() {
    let text = include_str!("../fixtures/rules/SELF_TRANSFER_STALE_READ/bad.pact");
    let places = |text: &str| {
        let findings = scanned("a.pact", text, "5.4").findings.into_iter();
        findings
            .map(|it| (it.kind, it.line, it.column, it.snippet))
            .collect::<Vec<_>>()
    };
    assert!(!places(text).is_empty());
    assert_eq!(places(&text.replace('\n', "\r\n")), places(text));
}

#[test]
fn the_version_sets_severities() {
    let severity = |kind: &str, text, version| {
        let report = scanned("a.pact", text, version);
        report
            .findings
            .iter()
            .find(|it| it.kind == kind)
            .unwrap()
            .severity
    };
    let read = include_str!("../fixtures/rules/ENFORCE_DB_READ/bad.pact");
    assert_eq!(severity("ENFORCE_DB_READ", read, "5.2"), Severity::Critical);
    assert_eq!(severity("ENFORCE_DB_READ", read, "5.3"), Severity::Info);
    let stale = include_str!("../fixtures/rules/MODREF_WRITE_AFTER_CALL/bad.pact");
    assert_eq!(
        severity("MODREF_WRITE_AFTER_CALL", stale, "5.0"),
        Severity::High
    );
    let weak = include_str!("../fixtures/rules/COMPOSABLE_WEAK_CAP/bad.pact");
    assert_eq!(
        severity("COMPOSABLE_WEAK_CAP", weak, "5.4.0"),
        Severity::High
    );
    assert_eq!(
        severity("COMPOSABLE_WEAK_CAP", weak, "5.4.1"),
        Severity::Info
    );
}

#[test]
fn only_pact_5_is_a_version() {
    for text in ["", "4.13", "5", "5.x", "5.4.1.1", "6.0"] {
        assert!(text.parse::<PactVersion>().is_err(), "{text}");
    }
    assert_eq!(PactVersion::default().to_string(), "5.4");
}

#[test]
fn a_comment_silences_one_rule_on_one_line() {
    let text = "\
(+ 1 2 3) ; pact-scan: allow NON_BINARY_PLUS
(+ 1 2 3)
;; pact-scan: allow NON_BINARY_PLUS, because of reasons\r
; another comment
(+ 1 2 (* 1 2 3))
\"; pact-scan: allow NON_BINARY_PLUS\" (+ 1 2 3)";
    let report = scanned("a.pact", text, "5.4");
    assert_eq!(
        kinds(&report),
        [
            ("NON_BINARY_PLUS", 2),
            ("TOO_MANY_ARGS", 5),
            ("NON_BINARY_PLUS", 6)
        ]
    );
    assert_eq!(report.silenced, 2);
}

#[test]
fn no_comment_silences_a_syntax_error_or_hidden_code() {
    let text = ") ; pact-scan: allow SYNTAX_ERROR\n; pact-scan: allow HIDDEN_CODE_IN_COMMENT\n1 ; \u{10a} 2";
    let report = scanned("a.pact", text, "5.4");
    assert_eq!(
        kinds(&report),
        [("SYNTAX_ERROR", 1), ("HIDDEN_CODE_IN_COMMENT", 3)]
    );
}

#[test]
fn scripts_may_use_the_repl_and_expect_failures() {
    let text =
        "(load \"m.pact\")\n(expect-failure \"three\" (+ 1 2 3))\n(print (loaded (* 1 2 3)))";
    assert_eq!(
        kinds(&scanned("a.REPL", text, "5.4")),
        [("TOO_MANY_ARGS", 3)]
    );
}

#[test]
fn a_comment_that_a_lone_carriage_return_seems_to_end_is_a_finding() {
    let old_mac = "; header\r(module m 'k\r  (defun f () 1))\r";
    assert_eq!(
        kinds(&scanned("a.pact", old_mac, "5.4")),
        [("HIDDEN_CODE_IN_COMMENT", 1)]
    );
    assert_eq!(
        kinds(&scanned("a.pact", &old_mac.replace('\r', "\r\n"), "5.4")),
        []
    );
}
