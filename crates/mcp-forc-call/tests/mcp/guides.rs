//! Runs every example in the three resources, and reads the prompt.

use mcp_shared::testing::Client;
use serde_json::{Value, json};

use crate::support::{Bench, examples, launch, text};

/// Whether `actual` has all that `shown` has.
fn agrees(shown: &Value, actual: &Value) -> bool {
    match (shown, actual) {
        (Value::Object(shown), Value::Object(actual)) => shown
            .iter()
            .all(|(name, value)| actual.get(name).is_some_and(|it| agrees(value, it))),
        (Value::Array(shown), Value::Array(actual)) => {
            shown.len() == actual.len() && shown.iter().zip(actual).all(|(a, b)| agrees(a, b))
        }
        _ => shown == actual,
    }
}

/// Makes each call of a guide, and checks it against the answer shown after it. `"<name>"` is the
/// latest field of that name in an answer.
fn follow(uri: &str) -> Vec<String> {
    let mut client: Client = launch().env("FORC_CALL_WORKSPACE_ROOT", examples()).start();
    let guide = client.read_resource(uri);
    let (mut tools, mut latest) = (Vec::new(), serde_json::Map::new());
    for block in guide.split("```").skip(1).step_by(2) {
        let fill = |text: String, (name, value): (&String, &Value)| {
            text.replace(&format!("\"<{name}>\""), &value.to_string())
        };
        let filled = latest
            .iter()
            .fold(block.strip_prefix("json").unwrap().to_owned(), fill);
        let example: Value = serde_json::from_str(&filled).unwrap();
        let answer = client.call(&text(&example["tool"]), example["parameters"].clone());
        let shown = if answer.failed {
            &example["error"]
        } else {
            &example["answer"]
        };
        assert!(agrees(shown, &answer.json), "{block}\ngave {}", answer.json);
        latest.extend(answer.json.as_object().unwrap().clone());
        tools.push(text(&example["tool"]));
    }
    tools
}

#[test]
fn the_common_commands_work_and_use_every_tool() {
    let used = follow("forc-call://examples/common-commands");
    for tool in launch().start().tools() {
        assert!(used.contains(&text(&tool["name"])), "{}", tool["name"]);
    }
}

#[test]
fn the_contract_samples_work() {
    assert!(follow("forc-call://examples/contract-samples").len() >= 10);
}

#[test]
fn every_spelling_in_the_type_reference_gives_the_result_shown() {
    const URI: &str = "forc-call://type-encoding-reference";
    assert!(!follow(URI).is_empty());
    let mut bench = Bench::new();
    let guide = bench
        .read_resource(URI)
        .replace("0xID", &crate::support::id(0xab));
    let rows: Vec<_> = guide
        .lines()
        .filter(|line| line.starts_with("| `"))
        .collect();
    assert!(rows.len() >= 20);
    for row in rows {
        let cells: Vec<_> = row.split('`').skip(1).step_by(2).collect();
        let [ty, result, spellings @ ..] = cells.as_slice() else {
            panic!("{row}")
        };
        let function = match *ty {
            "User" | "Status" => format!("echo_{}", ty.to_lowercase()),
            ty => format!("echo(x: {ty}) -> {ty}"),
        };
        let parse =
            |json: &str| serde_json::from_str::<Value>(json).unwrap_or_else(|_| panic!("{json}"));
        for spelling in spellings.iter().chain([result]) {
            assert_eq!(
                bench.read(&function, json!([parse(spelling)])),
                parse(result),
                "{ty} as {spelling}"
            );
        }
    }
}

#[test]
fn the_prompt_takes_its_arguments_and_names_real_tools() {
    let mut client = launch().start();
    let arguments = json!({"failure": "check(101)", "abi": "app-abi.json"});
    let prompt = client.result(
        "prompts/get",
        json!({"name": "debug_revert", "arguments": arguments}),
    );
    let prompt = text(&prompt["messages"][0]["content"]["text"]);
    assert!(prompt.contains(r#""check(101)""#) && prompt.contains(r#""app-abi.json""#));
    let tools = client.tools();
    let named = tools
        .iter()
        .filter(|tool| prompt.contains(&text(&tool["name"])));
    assert_eq!(named.count(), 5);
}
