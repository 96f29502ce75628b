//! Each rule reports its bad examples and not its good ones.

use std::path::Path;

use pact_lang::syntax::Storage;
use pact_lang::{Category, PactVersion, Rule, Severity, Source, rules, scan};

fn severities(rule: &Rule, text: &str) -> Vec<Severity> {
    let storage = Storage::default();
    let report = scan(
        &Source::parse("example.pact", text, &storage),
        PactVersion::default(),
    );
    report
        .findings
        .iter()
        .filter(|it| it.kind == rule.id)
        .map(|it| it.severity)
        .collect()
}

#[test]
fn the_catalogue_is_complete() {
    assert_eq!(rules().count(), 73);
    assert_eq!(
        rules()
            .filter(|rule| rule.category == Category::Trap)
            .count(),
        5
    );
}

#[test]
fn each_rule_tells_its_fixtures_apart() {
    let mut wrong = Vec::new();
    for rule in rules() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/rules")
            .join(rule.id);
        let [bad, good] = ["bad.pact", "good.pact"]
            .map(|name| severities(rule, &std::fs::read_to_string(folder.join(name)).unwrap()));
        let expected = match rule.id {
            "CALLER_SUPPLIED_GUARD" | "DISCARDED_BOOL" => Severity::Critical,
            "DEPRECATED_GUARD" => Severity::High,
            "FOREIGN_MODULE_ADMIN" => Severity::Medium,
            _ => rule.severity,
        };
        if bad != [expected] || !good.is_empty() {
            wrong.push((rule.id, bad, good));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn each_rule_tells_its_documented_examples_apart() {
    let storage = Storage::default();
    let mut wrong = Vec::new();
    for rule in rules() {
        let [bad, good] = rule.example_files();
        let parses = Source::parse("good.pact", &good, &storage)
            .syntax()
            .errors
            .is_empty();
        if severities(rule, &bad).len() != 1 || !severities(rule, &good).is_empty() || !parses {
            wrong.push(rule.id);
        }
    }
    assert_eq!(wrong, [""; 0]);
}
