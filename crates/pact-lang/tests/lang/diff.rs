//! What counts as a change, and whom it breaks.

use pact_lang::diff::{Diff, Effect, diff};
use pact_lang::syntax::{Dialect, Storage, parse};

pub fn compare(before: &str, after: &str) -> Diff {
    let storage = Storage::default();
    diff(
        &parse(before, Dialect::Pact, &storage),
        &parse(after, Dialect::Pact, &storage),
    )
}

/// One line for each symbol that is not unchanged.
fn account(diff: &Diff) -> Vec<String> {
    let effect = |effect: &Effect| {
        let parties: Vec<_> = effect.breaks.iter().map(ToString::to_string).collect();
        format!("{} [{}]", effect.what.join("; "), parties.join(", "))
    };
    let (removed, changed) = (diff.removed.iter(), diff.changed.iter());
    let bodies = diff.body_changed.iter();
    (removed.map(|it| format!("- {}: {}", it.symbol.name, effect(&it.effect))))
        .chain(changed.map(|it| format!("! {}: {}", it.name, effect(&it.effect))))
        .chain(bodies.map(|it| format!("~ {}: {}", it.symbol.name, it.what.join("; "))))
        .chain(diff.added.iter().map(|it| format!("+ {}", it.name)))
        .collect()
}

#[track_caller]
fn check_files(before: &str, after: &str, expected: &[&str]) {
    let diff = compare(before, after);
    assert_eq!(diff.parse_warnings, [""; 0]);
    assert_eq!(account(&diff), expected);
    let breaking = expected.iter().any(|line| line.starts_with(['-', '!']));
    assert_eq!(diff.breaking_change, breaking);
}

#[track_caller]
fn check(before: &str, after: &str, expected: &[&str]) {
    let module =
        |members| format!("(namespace 'free) (module m GOV (defcap GOV () true) {members})");
    check_files(&module(before), &module(after), expected);
}

#[test]
fn layout_comments_docs_and_order_mean_nothing() {
    check(
        r#"(defschema s a:integer b:string) (defun f (x:integer) "Old." ['a, 'b]) (defun g () 1)"#,
        "(defun g () ; one\r\n 1) (defschema s @doc \"New.\" b : string a:integer)
         (defun f ( x:integer ) @doc \"New.\" @model [(property true)] [\"a\" \"b\"])",
        &[],
    );
}

#[test]
fn other_spellings_of_a_type_mean_nothing() {
    check(
        "(use v1) (implements i) (defschema s a) (deftable t:{s})
         (defun f:keyset (a:object{s} b:module{i, j} c:[object{row}]) 1)",
        "(use v1) (implements free.i) (defschema s a) (deftable t:{free.m.s})
         (defun f:guard (a:object{m.s} b:module{free.j, i} c:[object{v1.row}]) 1)",
        &[],
    );
}

#[test]
fn one_spelling_can_come_to_mean_another_type() {
    check(
        "(use v1) (defun f (a:object{row}) 1)",
        "(use v2) (defun f (a:object{row}) 1)",
        &[
            "! f: the type of parameter `a`: object{row} now names another definition [callers]",
            "~ m: its imports",
        ],
    );
}

#[test]
fn a_body_alone_is_not_breaking() {
    check("(defun f () 1)", "(defun f () 2)", &["~ f: its body"]);
    check(
        r#"(defun f () (g "a b"))"#,
        r#"(defun f () (g "a  b"))"#,
        &["~ f: its body"],
    );
    check(
        "(defconst FEE 1)",
        "(defconst FEE:integer 2)",
        &["~ FEE: its value: 1 → 2"],
    );
    check(
        "(defpact p () (step 1) (step 2))",
        "(defpact p () (step 1) (step 3))",
        &["~ p: the code of step 1, which running defpacts get too"],
    );
    check_files(
        "(module m G (defcap G () false))",
        "(module m G (defcap G () true))",
        &["~ G: its body, which decides who may upgrade the module"],
    );
}

#[test]
fn signatures() {
    let old = "(defun f:bool (a:string b:string) 1)";
    for (new, expected) in [
        (
            "(defun f:bool (a:string b:string c) 1)",
            "! f: the number of parameters: 2 → 3; parameter `c` added [callers]",
        ),
        (
            "(defun f:bool (b:string a:string) 1)",
            "! f: parameter `b` moved from place 2 to 1; parameter `a` moved from place 1 to 2 [callers]",
        ),
        (
            "(defun f:bool (a:string z:string) 1)",
            "! f: parameter `b` is now `z` []",
        ),
        (
            "(defun f:bool (a:string b) 1)",
            "! f: the type of parameter `b`: string → untyped []",
        ),
        (
            "(defun f:string (a:string b:string) 1)",
            "! f: the result type: bool → string [callers]",
        ),
    ] {
        check(old, new, &[expected]);
    }
    check(
        old,
        "(defcap f:bool (a:string b:string) 1)",
        &["- f: removed [callers]", "+ f"],
    );
    check(
        "(defconst FEE 1)",
        "(defconst FEE 1.0)",
        &["! FEE: its type: integer → decimal [callers]"],
    );
}

#[test]
fn managed_and_event() {
    for (old, new, expected) in [
        ("", "@event", "! C: `@event` added []"),
        ("@event", "", "! C: `@event` removed [callers]"),
        ("", "@managed", "! C: `@managed` added [callers]"),
        (
            "@managed a f",
            "@managed b f",
            "! C: `@managed a f` → `@managed b f` [callers]",
        ),
        (
            "@managed a f",
            "@managed a g",
            "! C: `@managed a f` → `@managed a g` [callers]",
        ),
    ] {
        let capability = |meta| format!("(defcap C (a b) {meta} true)");
        check(&capability(old), &capability(new), &[expected]);
    }
}

#[test]
fn defpacts() {
    let old = "(defpact p (a) (step-with-rollback 1 2) (step 3))";
    for (new, expected) in [
        (
            "(defpact p (a) (step 1))",
            "! p: the number of steps: 2 → 1 [running defpacts]",
        ),
        (
            "(defpact p (a) (step 1) (step 3))",
            "! p: step 0 lost its rollback [running defpacts]",
        ),
        (
            "(defpact p () (step-with-rollback 1 2) (step 3))",
            "! p: the number of parameters: 1 → 0; parameter `a` removed [callers, running defpacts]",
        ),
        ("", "- p: removed [callers, running defpacts]"),
    ] {
        check(old, new, &[expected]);
    }
}

#[test]
fn a_schema_breaks_those_who_hold_its_values() {
    for (user, parties) in [
        ("", "callers"),
        ("(deftable t:{s})", "stored rows"),
        (
            "(defschema o all:[object{s}]) (deftable t:{o})",
            "stored rows",
        ),
        (
            "(deftable t:{s}) (defun f:object{s} () 1)",
            "callers, stored rows",
        ),
        (
            "(defpact p () (step (let ((y:object{s} 1)) y)))",
            "callers, running defpacts",
        ),
    ] {
        let what = "field `a:bool` removed; field `c:time` added; the type of field `b`: integer → decimal";
        check(
            &format!("(defschema s a:bool b:integer) {user}"),
            &format!("(defschema s b:decimal c:time) {user}"),
            &[&format!("! s: {what} [{parties}]")],
        );
    }
    check(
        "(deftable t:{a}) (deftable u:{a})",
        "(deftable t:{b})",
        &[
            "- u: removed [stored rows]",
            "! t: the schema of its rows: a → b [stored rows]",
        ],
    );
}

#[test]
fn bless_implements_and_governance() {
    check(
        r#"(bless "old") (bless "kept") (bless "kept") (implements i)"#,
        r#"(bless "kept") (bless "new")"#,
        &[
            "- old: removed [callers, running defpacts]",
            "- i: removed [callers]",
            "+ new",
        ],
    );
    check_files(
        "(module m 'ks (defcap G () true))",
        "(module m G (defcap G () true))",
        &["! m: its governance: \"ks\" → G [admins]"],
    );
}

#[test]
fn interfaces() {
    check_files(
        "(interface i (defun f (a)))",
        "(interface i (defun f (b)) (defun g ()) (defconst C 1))",
        &[
            "! f: parameter `a` is now `b` [implementers]",
            "! i: implementers now need `g` [implementers]",
            "+ C",
            "+ g",
        ],
    );
}

#[test]
fn several_modules_keep_their_members_apart() {
    let (a, b) = (
        "(module a 'k (defun f () 1))",
        "(module b 'k (defun f (x) 1))",
    );
    check_files(&format!("{a}{b}"), &format!("{b}{a}"), &[]);
    let diff = compare(&format!("{a}\n{b}"), a);
    let removed: Vec<_> = (diff.removed.iter().map(|it| &it.symbol))
        .map(|it| (it.kind, &*it.module, it.line))
        .collect();
    assert_eq!(removed, [("defun", "b", 2), ("module", "b", 2)]);
    check_files(
        a,
        "(module z 'k (defun f () 1))",
        &[
            "- a: replaced by `z`, which is a new deployment [callers]",
            "+ z",
        ],
    );
}

#[test]
fn namespaces() {
    let module = "(module m 'k (defun f () 1))";
    let within = |namespace| format!("(namespace {namespace}) {module}");
    let everyone = "which is a new deployment [callers, stored rows, running defpacts]";
    check_files(
        &within("'a"),
        &within("'b"),
        &[&format!("! b: its namespace: a → b, {everyone}")],
    );
    check_files(
        &within("'a"),
        module,
        &[&format!("- a: its namespace: a → the root, {everyone}")],
    );
    check_files(
        &format!("{module} (m.f)"),
        &within("'b"),
        &[&format!("! b: its namespace: the root → b, {everyone}")],
    );
    // The first is what a chain returns.
    for unstated in [module, &within("(read-msg 'ns)")] {
        let diff = compare(unstated, &within("'b"));
        assert!(!diff.breaking_change);
        let warning = "[before] line 1: the namespace of `m` is not stated, so it was not compared";
        assert_eq!(diff.parse_warnings, [warning]);
    }
}

#[test]
fn a_syntax_error_never_reads_as_a_safe_upgrade() {
    let good = "(module m 'k\n (defun f () 1)\n (defun g () 2))";
    let bad = "(module m 'k\n (defun f () (let))\n (defun g () 2))";
    let diff = compare(good, bad);
    assert_eq!(
        account(&diff),
        ["- f: the new version has a syntax error in it [callers]"]
    );
    assert!(!diff.complete && diff.parse_warnings[0].starts_with("[after] line 2: "));

    let diff = compare(bad, good);
    assert!(account(&diff).is_empty() && !diff.complete);
    assert!(diff.parse_warnings[1].ends_with("`f` cannot be read, so it was not compared"));
}

#[test]
fn deployed_pact_4_code_compares_with_its_migration() {
    let diff = compare(
        "(module m 'k (defun f (a:object:{s}) 1))",
        "(module m 'k (defun f (a:object{s}) 1))",
    );
    assert!(diff.complete && account(&diff).is_empty());
    assert_eq!(diff.parse_warnings.len(), 1);
}
