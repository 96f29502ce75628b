//! Names across files.

use pact_lang::syntax::Storage;
use pact_lang::{Effect, PactVersion, Project, Source};

const CALLER: &str = "(module app 'k (defun f () (lib.g 1 2)))";
const ONE: &str = "(module lib 'k (defun g (a) a))";
const TWO: &str = "(module lib 'k (defun g (a b) a))";

/// The rules that fire on the first file.
fn kinds(files: &[(&str, &str)]) -> Vec<&'static str> {
    let storage = Storage::default();
    let sources: Vec<_> = files
        .iter()
        .map(|&(path, text)| Source::parse(path, text, &storage))
        .collect();
    let report = Project::new(&sources).scan(&sources[0], PactVersion::default());
    report.findings.iter().map(|it| it.kind).collect()
}

#[test]
fn a_file_tells_what_it_defines_and_lacks() {
    let storage = Storage::default();
    let text = "(namespace 'free) (interface i (defun f ()))
        (module m 'k (implements i) (implements kip.j) (use u) (defun f () (m.g) (free.m.g) (coin.h)))";
    let source = Source::parse("m.pact", text, &storage);
    assert_eq!(
        source
            .defines()
            .map(|it| it.to_string())
            .collect::<Vec<_>>(),
        ["free.i", "free.m"]
    );
    assert_eq!(
        source.needs().map(|it| it.to_string()).collect::<Vec<_>>(),
        ["u", "kip.j", "coin"]
    );
}

#[test]
fn the_nearest_folder_wins() {
    assert_eq!(
        kinds(&[
            ("a/app.pact", CALLER),
            ("a/v/l.pact", ONE),
            ("b/l.pact", TWO)
        ]),
        ["TOO_MANY_ARGS"]
    );
    assert_eq!(
        kinds(&[
            ("b/app.pact", CALLER),
            ("a/v/l.pact", ONE),
            ("b/l.pact", TWO)
        ]),
        [""; 0]
    );
}

#[test]
fn a_tie_leaves_the_module_unseen() {
    assert_eq!(
        kinds(&[("app.pact", CALLER), ("a/l.pact", ONE), ("b/l.pact", ONE)]),
        [""; 0]
    );
}

#[test]
fn the_file_itself_comes_first() {
    assert_eq!(
        kinds(&[("app.pact", &format!("{TWO} {CALLER}")), ("l.pact", ONE)]),
        [""; 0]
    );
}

#[test]
fn namespaces_must_fit() {
    let caller = ("app.pact", "(free.lib.g 1 2)");
    assert_eq!(
        kinds(&[caller, ("l.pact", &format!("(namespace 'user) {ONE}"))]),
        [""; 0]
    );
    assert_eq!(
        kinds(&[caller, ("l.pact", &format!("(namespace 'free) {ONE}"))]),
        ["TOO_MANY_ARGS"]
    );
    let computed = format!("(namespace (read-msg 'ns)) {ONE}");
    assert_eq!(kinds(&[caller, ("l.pact", &computed)]), ["TOO_MANY_ARGS"]);
}

#[test]
fn files_that_use_each_other_are_scanned_without_each_other() {
    let other = "(module lib 'k (defun g (a) (app.f)))";
    assert_eq!(kinds(&[("app.pact", CALLER), ("l.pact", other)]), [""; 0]);
}

#[test]
fn another_file_may_create_the_table() {
    let module = (
        "m.pact",
        "(module m 'k (defschema s) (deftable a:{s}) (deftable b:{s})) (create-table a)",
    );
    assert_eq!(kinds(&[module]), ["TABLE_NOT_CREATED"]);
    assert_eq!(
        kinds(&[module, ("init.pact", "(create-table m.b)")]),
        [""; 0]
    );
}

#[test]
fn threads_share_a_project_and_paths_cross_files() {
    let storage = Storage::default();
    let store =
        "(module store 'k (defschema s) (deftable t:{s})\n(defcap ADMIN () (enforce-keyset 'k))
        (defun save () (with-capability (ADMIN)\n(write t 'a {}))))";
    let app = "(module app 'k (use store) (defun f () (try 0 (save))))";
    let sources = [
        Source::parse("app.pact", app, &storage),
        Source::parse("lib/store.pact", store, &storage),
    ];
    let project = Project::new(&sources);
    let scan = || project.scan(&sources[0], PactVersion::default());
    let (report, other) = std::thread::scope(|threads| {
        let other = threads.spawn(scan);
        (scan(), other.join().unwrap())
    });
    assert_eq!(report, other);
    let last = report.findings[0].call_path.last().unwrap();
    assert_eq!(
        (&*last.function, last.file.as_deref(), last.line),
        ("store.save", Some("lib/store.pact"), 4)
    );

    let f = &sources[0].syntax().modules().next().unwrap().1.defs[0];
    let reached = project.reach(&sources[0], f);
    let reached: Vec<_> = reached
        .iter()
        .map(|it| (it.effect, it.target.as_deref()))
        .collect();
    let expected = [
        (Effect::Write, Some("store.t")),
        (Effect::Acquire, Some("store.ADMIN")),
        (Effect::GuardCheck, None),
    ];
    assert_eq!(reached, expected);
}
