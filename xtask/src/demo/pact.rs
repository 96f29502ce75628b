//! Reads the Pact project in `examples/pact`.

use anyhow::{Result, ensure};
use mcp_shared::testing::{Client, Launch};
use serde_json::{Value, json};

use super::step;
use crate::workspace::root;

const CURRENT: &str = "modules/points.pact";
const NEXT: &str = "modules/points.next.pact";

pub fn show(launch: Launch) -> Result<()> {
    let project = root().join("examples/pact");
    let mut server = launch.env("PACT_COMMUNITY_WORKSPACE_ROOT", project).start();
    outline(&mut server);
    ensure!(scan(&mut server, CURRENT) == 0, "{CURRENT} should be clean");
    ensure!(scan(&mut server, NEXT) > 0, "{NEXT} has a fault to find");
    diff(&mut server)
}

fn outline(server: &mut Client) {
    let outline = server.ok("pact_outline", json!({"file": CURRENT}));
    let module = &outline["modules"][0];
    let writers = items(&module["functions"]).filter(|it| items(&it["writes"]).next().is_some());
    let writers: Value = writers.map(|it| it["name"].clone()).collect();
    let (name, writers) = (words(&module["name"]), words(&writers));
    step(
        "pact_outline",
        format!("{name} writes its table in {writers}"),
    );
}

/// Returns the number of findings.
fn scan(server: &mut Client, file: &str) -> usize {
    let scan = server.ok("pact_module_scan", json!({"file": file}));
    step(
        "pact_module_scan",
        format!("{file}: {} finding(s)", scan["trapCount"]),
    );
    for trap in items(&scan["traps"]) {
        let [line, severity, kind, message] =
            ["line", "severity", "kind", "message"].map(|it| words(&trap[it]));
        step("", format!("line {line}, {severity} {kind}: {message}"));
    }
    items(&scan["traps"]).count()
}

fn diff(server: &mut Client) -> Result<()> {
    let diff = server.ok(
        "pact_interface_diff",
        json!({"before": CURRENT, "after": NEXT}),
    );
    ensure!(
        diff["breakingChange"] == true,
        "{NEXT} has a breaking change to find"
    );
    let [changed, added] = ["changed", "added"].map(|list| &diff["summary"][list]);
    step(
        "pact_interface_diff",
        format!("the upgrade is breaking: {changed} changed, {added} added"),
    );
    for change in items(&diff["changed"]) {
        let [kind, name, what, breaks] =
            ["kind", "name", "what", "breaks"].map(|it| words(&change[it]));
        step("", format!("{kind} {name}: {what}, which breaks {breaks}"));
    }
    Ok(())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
