//! Errors point at the real place, and the other definitions are still read.

use pact_lang::syntax::{Dialect, ErrorKind, Storage, parse};

/// `source` has a `§` before each place where an error is expected.
#[track_caller]
fn check(marked: &str, kinds: &[ErrorKind], definitions: &[&str]) {
    let storage = Storage::default();
    let source = marked.replace('§', "");
    let file = parse(&source, Dialect::Pact, &storage);
    let mut remarked = source.clone();
    for error in file.errors.iter().rev() {
        remarked.insert(error.span.start as usize, '§');
    }
    assert_eq!(remarked, marked, "{:?}", file.errors);
    assert_eq!(
        file.errors
            .iter()
            .map(|error| error.kind)
            .collect::<Vec<_>>(),
        kinds
    );
    let defs = file.modules().flat_map(|(_, module)| &module.defs);
    assert_eq!(
        defs.map(|def| def.name.text).collect::<Vec<_>>(),
        definitions
    );
}

#[test]
fn blames_the_inner_parenthesis_that_was_left_open() {
    let source =
        "(module m G\n  (defun a (x)\n    §(enforce (> x 0) \"no\"\n    x)\n  (defun b () 1))";
    check(source, &[ErrorKind::Unclosed], &["b"]);
}

#[test]
fn blames_the_definition_when_its_own_parenthesis_is_missing() {
    let source = "(module m G\n  §(defun a (x)\n    (+ x 1)\n  (defun b () 1))";
    check(source, &[ErrorKind::Unclosed], &["b"]);
}

#[test]
fn blames_the_last_definition_when_it_takes_the_parenthesis_of_the_module() {
    let source = "(module m G\n  (defun a ()\n    §(f 1\n    (g))\n)\n(create-table t)";
    check(source, &[ErrorKind::Unclosed], &["a"]);
}

#[test]
fn blames_an_unclosed_module() {
    check(
        "§(module m G\n  (defun a () 1)\n(create-table t)",
        &[ErrorKind::Unclosed],
        &["a"],
    );
}

#[test]
fn a_missing_parenthesis_is_not_taken_for_pact_4_syntax() {
    let source =
        "(module m G\n  (defun a ()\n    (let (§(x (f 1)\n    (y 2)) x))\n  (defun b () 1))";
    check(source, &[ErrorKind::Unclosed], &["b"]);
}

#[test]
fn blames_the_list_of_binders() {
    let source =
        "(module m G\n  (defun a ()\n    (let §((x (f 1))\n      (g x 2)))\n  (defun b () 1))";
    check(source, &[ErrorKind::Unclosed], &["b"]);
}

#[test]
fn follows_closers_that_stand_below_their_openers() {
    let source =
        "(module m G\n  (defun a ()\n    (f\n      §(g\n        1\n    )\n  )\n  (defun b () 1)\n)";
    check(source, &[ErrorKind::Unclosed], &["b"]);
}

#[test]
fn refuses_the_number_that_crashes_pact() {
    check("(f §1.-5)", &[ErrorKind::Unexpected], &[]);
}

#[test]
fn blames_an_unclosed_list() {
    check(
        "(module m G (defun a () (f §[1 2)) (defun b () 1))",
        &[ErrorKind::Unclosed],
        &["b"],
    );
}

#[test]
fn a_surplus_parenthesis_is_one_error() {
    let source = "(module m G\n  (defun a () (f))§)\n  (defun b () 1)\n)";
    check(source, &[ErrorKind::Unexpected], &["a", "b"]);
    let source = "(module m G\n  (defun a ()\n    (f))\n    (§g))\n  (defun b () 1)\n)";
    check(source, &[ErrorKind::Unexpected], &["a", "b"]);
}

#[test]
fn each_unclosed_top_level_form_is_blamed() {
    check(
        "(a)\n§(b (c)\n(d)\n§(e\n(f)",
        &[ErrorKind::Unclosed; 2],
        &[],
    );
}

#[test]
fn a_forgotten_quote_spoils_one_definition() {
    let source = "(module m G\n  (defun a () (f §\"no))\n  (defun b () (f \"yes\")))";
    check(source, &[ErrorKind::Lexical], &["b"]);
}

#[test]
fn a_string_over_two_lines_spoils_nothing() {
    check(
        "(module m G (defun a () §\"one\n two\" 1))",
        &[ErrorKind::Lexical],
        &["a"],
    );
}

#[test]
fn reads_on_after_a_byte_order_mark() {
    check(
        "§\u{feff}(module m G (defun a () 1))",
        &[ErrorKind::ByteOrderMark],
        &["a"],
    );
}

#[test]
fn keeps_definitions_with_pact_4_syntax() {
    let source =
        "(module m G (defun a (p:§object:{s}) (bind p {'a := a §'b := b} (let ((x 1 §2)) x))))";
    let kinds = [
        ErrorKind::LegacyObjectType,
        ErrorKind::LegacyBindingComma,
        ErrorKind::LegacyLetExtraExpr,
    ];
    check(source, &kinds, &["a"]);
}

#[test]
fn remembers_the_names_of_broken_definitions() {
    let storage = Storage::default();
    let file = parse(
        "(module m G (defun a () \"1.0\") (defun b () 1))",
        Dialect::Pact,
        &storage,
    );
    assert_eq!(file.modules().next().unwrap().1.broken[0].text, "a");
}
