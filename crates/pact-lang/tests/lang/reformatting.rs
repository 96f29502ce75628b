//! Seeded properties of the diff and of mending.

use pact_lang::format::{IssueKind, check, fix};
use pact_lang::syntax::{Dialect, Storage, TokenKind, lex, parse};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::diff::compare;

const MEMBERS: &[&str] = &[
    "(use coin [transfer])",
    "(implements free.api)",
    "(bless \"hash\")",
    "(defschema row @doc \"Row.\" a:integer b:[object{other.s}])",
    "(deftable rows:{row})",
    "(defconst RATE:decimal -0.25)",
    "(defcap GOV () (enforce-guard 'admin))",
    "(defcap PAY (n:decimal) @managed n pay-mgr (enforce (> n 0.0) \"a\ttab ; here \"))",
    "(defun f:string (k m:module{a, b}) \"Doc \\ \r\n\r\n\n\t\\ gap.\" (with-read rows k {'a := a} (m::g a)))",
    "(defun g () (let* ((x [1, 2])) (map (lambda (y) {\"k\": y}) x)))",
    "(defpact p (x) (step-with-rollback (f x) ()) (step \"é\\ \n \\\"))",
];

/// What may stand between two tokens.
const GAPS: &[&str] = &[
    " ",
    "\t",
    "\n",
    "\r\n",
    "\r",
    " \n\n\n",
    "\r\r\n",
    "\u{c}",
    " ; (a \"b\t \n",
    ";x\r(hidden) \r\n",
    " ;\u{10a}",
    "\u{120}",
    "\n\t\r\n \n",
];

/// A module, and the same with its members shuffled and other gaps between its tokens.
fn module_and_twin() -> impl Strategy<Value = (String, String)> {
    let members = prop::sample::subsequence(MEMBERS, 4..=MEMBERS.len());
    let orders =
        members.prop_flat_map(|members| (Just(members.clone()), Just(members).prop_shuffle()));
    let gaps = prop::collection::vec(select(GAPS), 1..40);
    (orders, gaps).prop_map(|((members, shuffled), gaps)| {
        let module =
            |members: &[&str]| format!("(namespace 'n) (module m GOV {})", members.join("\n"));
        let shuffled = module(&shuffled);
        let tokens = lex(&shuffled).tokens.into_iter().zip(gaps.iter().cycle());
        let twin = tokens.flat_map(|(token, gap)| [token.span.text(&shuffled), gap]);
        (module(&members), twin.collect())
    })
}

/// Everything that the parser is given. Line endings in a string's gap are no part of its value.
fn tokens(source: &str) -> Vec<(TokenKind, String)> {
    let storage = Storage::default();
    let text = |text: &str| match &parse(text, Dialect::Pact, &storage).expressions().next() {
        Some(literal) if text.starts_with('"') => literal.to_string(),
        _ => text.to_owned(),
    };
    let tokens = lex(source).tokens.into_iter();
    tokens
        .map(|token| (token.kind, text(token.span.text(source))))
        .collect()
}

fn scraps() -> impl Strategy<Value = String> {
    let others = [
        "(",
        ")",
        "a",
        "1",
        "'",
        ";",
        "\"",
        "\\",
        "\"s\t\"",
        "\"\\\r\n\\\"",
    ];
    let pieces: Vec<_> = GAPS.iter().copied().chain(others).collect();
    prop::collection::vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_file_never_differs_from_itself_reformatted((module, twin) in module_and_twin()) {
        for other in [&twin, &fix(&twin)] {
            let diff = compare(&module, other);
            prop_assert!(diff.parse_warnings.iter().all(|it| it.contains("lone carriage return")));
            prop_assert!(!diff.breaking_change && diff.added.is_empty() && diff.body_changed.is_empty());
            prop_assert!(diff.unchanged.len() >= 5);
        }
    }

    #[test]
    fn mending_never_changes_the_parse(source in prop_oneof![module_and_twin().prop_map(|it| it.1), scraps()]) {
        let fixed = fix(&source);
        prop_assert_eq!(tokens(&fixed), tokens(&source));
        prop_assert_eq!(lex(&fixed).errors.len(), lex(&source).errors.len());
        prop_assert_eq!(&fix(&fixed), &fixed);
        if check(&source).is_empty() {
            prop_assert_eq!(&fixed, &source);
        }
        if lex(&source).errors.is_empty() {
            for left in check(&fixed) {
                prop_assert!(left.kind == IssueKind::LoneCarriageReturn && left.detail.is_some(), "{left:?}");
            }
        }
    }
}
