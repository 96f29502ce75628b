//! The scanner's rules, as resources.

use mcp_shared::Resource;
use pact_lang::{Category, Rule};
use serde_json::{Value, json};

pub(super) fn traps() -> Resource {
    let description = "Five well-known traps of Pact 5, each with an example and its fix.";
    Resource::new(
        "pact://traps",
        "traps-catalog",
        description,
        "application/json",
        || {
            let traps = pact_lang::rules().filter(|rule| rule.category == Category::Trap);
            json!({"version": "1.0.0", "traps": traps.map(trap).collect::<Value>()}).to_string()
        },
    )
}

fn trap(rule: &Rule) -> Value {
    json!({
        "kind": rule.id,
        "title": rule.title,
        "severity": rule.severity,
        "description": rule.description,
        "pattern": rule.bad,
        "fix": rule.fix,
        "reference": format!("pact://rules/{}", rule.id),
    })
}

pub(super) fn rules() -> Resource {
    let description = "Every rule of pact_module_scan: id, title, category and usual severity.";
    Resource::new(
        "pact://rules",
        "rules",
        description,
        "application/json",
        || {
            let rules = pact_lang::rules().map(|rule| {
            json!({"id": rule.id, "title": rule.title, "category": rule.category, "severity": rule.severity})
        });
            json!({"rules": rules.collect::<Value>()}).to_string()
        },
    )
}

pub(super) fn rule() -> Resource {
    let description = "One rule, by a finding's `kind`: why it matters, a bad example and its fix.";
    Resource::template(
        "pact://rules/{id}",
        "rule",
        description,
        "text/markdown",
        |id| pact_lang::rule(id).map(Rule::to_string),
    )
}
