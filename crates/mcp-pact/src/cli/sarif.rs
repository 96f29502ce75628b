//! A scan as a SARIF 2.1.0 log, which code hosts show beside the source.

use pact_lang::{CallStep, Category, Rule, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::analysis::{
    files::Unreadable,
    scan::{ScanReport, Trap},
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub(super) fn log(report: &ScanReport) -> Value {
    let mut log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": pact_lang::rules().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.unreadable.is_empty(),
                "toolExecutionNotifications": report.unreadable.iter().map(notification).collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": [],
        }],
    });
    // `json!` would copy them all.
    if let Some(results) = log.pointer_mut("/runs/0/results") {
        *results = report.traps.iter().map(result).collect();
    }
    log
}

fn rule(rule: &Rule) -> Value {
    let tags: &[&str] = match rule.category {
        Category::Security => &["security"],
        _ => &["correctness"],
    };
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.fix, "markdown": rule.to_string()},
        "defaultConfiguration": {"level": level(rule.severity)},
        "properties": {"tags": tags},
    })
}

fn result(Trap { file, finding }: &Trap) -> Value {
    let region = json!({"startLine": finding.line, "startColumn": finding.column});
    let mut result = json!({
        "ruleId": finding.kind,
        "level": level(finding.severity),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact(file), "region": region}}],
        "properties": {"severity": finding.severity, "snippet": finding.snippet, "fix": finding.fix},
    });
    if let (Value::Object(fields), [_, ..]) = (&mut result, &finding.call_path[..]) {
        let steps: Value = finding.call_path.iter().map(|it| step(it, file)).collect();
        fields.insert(
            "codeFlows".into(),
            json!([{"threadFlows": [{"locations": steps}]}]),
        );
    }
    result
}

fn step(step: &CallStep, scanned: &str) -> Value {
    json!({"location": {
        "message": {"text": step.function},
        "physicalLocation": {
            "artifactLocation": artifact(step.file.as_deref().unwrap_or(scanned)),
            "region": {"startLine": step.line},
        },
    }})
}

fn notification(unreadable: &Unreadable) -> Value {
    json!({
        "level": "error",
        "message": message(&unreadable.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&unreadable.file)}}],
    })
}

/// In a message, single braces mark a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn artifact(file: &str) -> Value {
    json!({"uri": utf8_percent_encode(file, ESCAPED_IN_A_PATH).to_string()})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}
