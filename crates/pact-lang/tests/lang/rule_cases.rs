//! The edges of the rules: what looks like a fault and is none, and faults that are easy to miss.

use pact_lang::syntax::Storage;
use pact_lang::{PactVersion, Source, scan};

const MODULE: &str = r#"(module m "admin"
  (defschema account balance:decimal guard:guard)
  (deftable accounts:{account})
  (defcap ADMIN () (enforce-keyset "admin"))
  (defcap OWNER (id) (enforce-guard (at "guard" (read accounts id))))
  (defcap PRIVATE () true)"#;

/// In the fixture, `RULE severity...` or `RULE none` heads the definitions that it is about.
#[test]
fn each_case_gives_its_findings() {
    let storage = Storage::default();
    let mut wrong = Vec::new();
    for case in include_str!("../fixtures/rule-cases.txt").split("\n\n") {
        let (heading, code) = case.split_once('\n').unwrap();
        let (rule, expected) = heading
            .split(" ; ")
            .next()
            .unwrap()
            .split_once(' ')
            .unwrap();
        assert!(pact_lang::rule(rule).is_some(), "{heading}");
        let is_file = code.contains("(module ");
        let text = if is_file {
            code.to_owned()
        } else {
            format!("{MODULE}\n{code}\n)")
        };
        let source = Source::parse("m.pact", &text, &storage);
        assert_eq!(source.syntax().errors, [], "{heading}");
        let report = scan(&source, PactVersion::default());
        let found: Vec<_> = report
            .findings
            .iter()
            .filter(|it| it.kind == rule)
            .map(|it| it.severity.name())
            .collect();
        if found.join(" ") != expected.replace("none", "") {
            wrong.push(format!("{heading}: found {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
