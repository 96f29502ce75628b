//! The resources and the prompt.

use mcp_shared::testing::Lifecycle;
use serde_json::{Value, json};

use super::rows;
use crate::support::Workspace;

#[test]
fn the_traps_keep_their_five_entries() {
    let workspace = Workspace::with(&[]);
    for lifecycle in Lifecycle::ALL {
        let mut server = workspace.launch().lifecycle(lifecycle).start();
        let catalogue: Value = serde_json::from_str(&server.read_resource("pact://traps")).unwrap();
        assert_eq!(catalogue["version"], "1.0.0");
        assert_eq!(
            rows(&catalogue["traps"], &["kind"]),
            [
                "NON_BINARY_PLUS",
                "TRY_DML",
                "ENFORCE_DB_READ",
                "BUILTIN_SHADOW",
                "BARE_PACT_ID"
            ]
        );
        for field in [
            "title",
            "severity",
            "description",
            "pattern",
            "fix",
            "reference",
        ] {
            let texts = rows(&catalogue["traps"], &[field]);
            assert!(
                texts.iter().all(|text| text.len() > 2 && text != "null"),
                "{field}"
            );
        }
    }
}

#[test]
fn each_listed_rule_has_a_page() {
    let workspace = Workspace::with(&[]);
    let mut server = workspace.launch().start();
    let catalogue: Value = serde_json::from_str(&server.read_resource("pact://rules")).unwrap();
    let ids = rows(&catalogue["rules"], &["id"]);
    assert_eq!(ids.len(), pact_lang::rules().count());
    for id in ids {
        assert!(
            server
                .read_resource(&format!("pact://rules/{id}"))
                .contains(&id)
        );
    }
    let missing = server.request("resources/read", json!({"uri": "pact://rules/NOPE"}));
    assert!(
        missing["error"]["message"]
            .as_str()
            .unwrap()
            .contains("NOPE")
    );
}

#[test]
fn the_audit_prompt_takes_its_file_as_data() {
    let workspace = Workspace::with(&[]);
    let request = json!({"name": "audit_module", "arguments": {"file": "a\nb.pact"}});
    let prompt = workspace.launch().start().result("prompts/get", request);
    let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(text.starts_with(r#"Audit the Pact code at "a\nb.pact"."#));
}
