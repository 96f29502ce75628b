//! What every client and model API asks of a tool list.

use serde_json::Value;

use super::{Launch, Lifecycle};

/// The most that a tool list may take without its output schemas, since a model pays for it in
/// every conversation.
const MOST_LIST_BYTES: usize = 28_000;
/// Claude Code cuts descriptions here.
const MOST_DESCRIPTION_CHARACTERS: usize = 2048;
const REFUSED_KEYWORDS: &[&str] = &[
    "$schema", "$ref", "$defs", "anyOf", "oneOf", "allOf", "format",
];

/// Asserts, under both lifecycles, that the server starts, which a stale lock prevents, and that
/// each tool is annotated, described, and has an output schema and a plain input schema.
#[track_caller]
pub fn assert_conventions(launch: &Launch) {
    for lifecycle in Lifecycle::ALL {
        let mut tools = launch.clone().lifecycle(lifecycle).start().tools();
        for tool in &mut tools {
            let name = tool["name"].to_string();
            let length = tool["description"]
                .as_str()
                .unwrap_or_default()
                .chars()
                .count();
            assert!(
                (1..=MOST_DESCRIPTION_CHARACTERS).contains(&length),
                "the description of {name} has {length} characters"
            );
            for hint in [
                "readOnlyHint",
                "destructiveHint",
                "idempotentHint",
                "openWorldHint",
            ] {
                assert!(
                    tool["annotations"][hint].is_boolean(),
                    "{name} lacks {hint}"
                );
            }
            assert_eq!(
                tool["outputSchema"].take()["type"],
                "object",
                "{name} lacks an output schema"
            );
            assert_plain(&tool["inputSchema"], &name);
        }
        let bytes = Value::from(tools).to_string().len();
        assert!(
            bytes <= MOST_LIST_BYTES,
            "the tool list takes {bytes} bytes without output schemas"
        );
    }
}

#[track_caller]
fn assert_plain(schema: &Value, place: &str) {
    assert!(schema.is_object(), "the schema of {place} is {schema}");
    assert!(!schema["type"].is_array(), "{place} has a list of types");
    for keyword in REFUSED_KEYWORDS {
        assert!(schema.get(keyword).is_none(), "{place} uses {keyword}");
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!(
            property["description"].is_string(),
            "{place}.{name} has no description"
        );
        assert_plain(property, &format!("{place}.{name}"));
    }
    for inner in ["items", "additionalProperties"] {
        if schema[inner].is_object() || schema["type"] == "array" && inner == "items" {
            assert_plain(&schema[inner], &format!("{place}.{inner}"));
        }
    }
}
