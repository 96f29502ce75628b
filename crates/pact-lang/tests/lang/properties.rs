//! Seeded random input.

use pact_lang::syntax::{Dialect, Item, Storage, lex, parse};
use pact_lang::{PactVersion, Source, rules, scan};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const PIECES: &[&str] = &[
    "(",
    "(",
    "(",
    ")",
    ")",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ".",
    ":",
    "::",
    ":=",
    "\"",
    "\\",
    "'",
    ";",
    "\n",
    "\r",
    " ",
    "a",
    "-1",
    "2",
    "'k",
    "\"s\"",
    "true",
    "let",
    "lambda",
    "module",
    "interface",
    "use",
    "defun",
    "defcap",
    "defpact",
    "step",
    "@doc",
    "@model",
    "@managed",
    "if",
    "try",
    "cond",
    "enforce",
    "write",
    "accounts",
    "ADMIN",
    "é",
    "\u{10a}",
    "\u{128}",
    "\u{122}",
    "\u{feff}",
];

fn soup() -> impl Strategy<Value = String> {
    (
        prop::collection::vec(select(PIECES), 0..40),
        select(&["", " "][..]),
    )
        .prop_map(|(pieces, gap)| pieces.join(gap))
}

fn example() -> impl Strategy<Value = String> {
    select(
        rules()
            .flat_map(|rule| rule.example_files())
            .collect::<Vec<_>>(),
    )
}

/// An example with some of its tokens replaced.
fn mutant() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), prop::option::of(select(PIECES))), 1..4);
    (example(), edits).prop_map(|(mut text, edits)| {
        for (place, piece) in edits {
            let span = place.get(&lex(&text).tokens).span;
            text.replace_range(span.range(), piece.unwrap_or_default());
        }
        text
    })
}

fn kinds(text: &str) -> Vec<&'static str> {
    let storage = Storage::default();
    let report = scan(
        &Source::parse("a.pact", text, &storage),
        PactVersion::default(),
    );
    report.findings.iter().map(|it| it.kind).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_scanned_and_fails_if_it_does_not_parse(text in prop_oneof![soup(), mutant(), any::<String>()]) {
let storage = Storage::default();
        let source = Source::parse("a.pact", &text, &storage);
        let report = scan(&source, PactVersion::default());
        prop_assert!(source.syntax().errors.is_empty() || !report.passed());
        for finding in &report.findings {
            prop_assert!(text.get(finding.span.range()).is_some(), "{finding:?}");
        }
    }

    #[test]
    fn layout_and_comments_change_no_finding(text in example(), gap in select(&[" ", "\n", "\t\r\n", " ; (+ 1 2 3)\n"][..])) {
        prop_assume!(text.is_ascii());
        let tokens: Vec<_> = lex(&text).tokens.iter().map(|it| it.span.text(&text)).collect();
        prop_assert_eq!(kinds(&tokens.join(gap)), kinds(&text));
    }

    #[test]
    fn a_printed_expression_parses_to_itself(text in mutant()) {
let storage = Storage::default();
        for item in &parse(&text, Dialect::Pact, &storage).items {
            let Item::Module(module) = item else { continue };
            for expr in module.defs.iter().flat_map(|def| def.body()) {
                let printed = expr.to_string();
                let again = parse(&printed, Dialect::Pact, &storage);
                prop_assert_eq!(again.expressions().next().map(ToString::to_string), Some(printed.clone()));
            }
        }
    }
}
