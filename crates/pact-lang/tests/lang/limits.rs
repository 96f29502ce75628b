//! Deep, long and wide input neither overflows a thread's stack nor loses findings.

use pact_lang::syntax::{Dialect, MAX_ERRORS, MAX_NESTING, Storage, parse};
use pact_lang::{PactVersion, Project, Report, Source, scan};

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn scanned(definitions: &str) -> Report {
    let storage = Storage::default();
    let text = format!("(module m 'k (defschema s) (deftable t:{{s}}) {definitions})");
    on_small_stack(|| {
        scan(
            &Source::parse("m.pact", &text, &storage),
            PactVersion::default(),
        )
    })
}

fn count(report: &Report, kind: &str) -> usize {
    report.findings.iter().filter(|it| it.kind == kind).count()
}

#[test]
fn the_deepest_nesting_is_scanned() {
    let depth = MAX_NESTING - 4;
    let shapes = [
        "(do ",
        "(if a 1 ",
        "(bind a {'a := a} ",
        "(let ((a 1)) ",
        "(lambda (a) ",
    ];
    for open in shapes {
        let report = scanned(&format!(
            "(defun f:bool (a) {}(+ 1 2 3){})",
            open.repeat(depth),
            ")".repeat(depth)
        ));
        assert_eq!(
            (
                count(&report, "SYNTAX_ERROR"),
                count(&report, "NON_BINARY_PLUS")
            ),
            (0, 1),
            "{open}"
        );
    }
}

#[test]
fn many_bindings_in_one_call_do_not_nest() {
    let report = scanned(&format!(
        "(defun f (a) (bind a {} (+ a a a)))",
        "{'a := a} ".repeat(10_000)
    ));
    assert_eq!(count(&report, "NON_BINARY_PLUS"), 1);
}

#[test]
fn a_long_chain_of_calls_is_followed_to_its_end() {
    let chain: String = (0..5000)
        .map(|n| format!("(defun f{n} () (f{}))\n", n + 1))
        .collect();
    let report = scanned(&format!(
        "(defun f () (try 0 (f0))) {chain} (defun f5000 () (write t 'a {{}}))"
    ));
    let path = &report
        .findings
        .iter()
        .find(|it| it.kind == "TRY_DML")
        .unwrap()
        .call_path;
    assert_eq!((path.len(), &*path.last().unwrap().function), (16, "f5000"));
}

#[test]
fn a_long_chain_of_files_is_cut() {
    let storage = Storage::default();
    let texts: Vec<_> = (0..2000)
        .map(|n| format!("(module m{n} 'k (defun f () (m{}.f 1)))", n + 1))
        .collect();
    let report = on_small_stack(|| {
        let sources: Vec<_> = texts
            .iter()
            .map(|text| Source::parse("m.pact", text, &storage))
            .collect();
        Project::new(&sources).scan(&sources[0], PactVersion::default())
    });
    assert_eq!(count(&report, "TOO_MANY_ARGS"), 1);
}

#[test]
fn thousands_of_findings_on_one_line_are_all_listed_and_short() {
    let report = scanned(&format!(
        "(defun {} () {})",
        "f".repeat(10_000),
        "(enforce-keyset 'k)".repeat(3000)
    ));
    assert_eq!(count(&report, "UNSCOPED_SIGNATURE"), 3000);
    assert!(
        report
            .findings
            .iter()
            .all(|it| it.snippet.len() <= 200 && it.message.len() < 500)
    );
}

#[test]
fn the_list_of_syntax_errors_is_bounded() {
    let storage = Storage::default();
    assert_eq!(
        parse(&"(a))".repeat(5000), Dialect::Pact, &storage)
            .errors
            .len(),
        MAX_ERRORS
    );
}
