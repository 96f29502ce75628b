//! The sanitizer, alone and in the pipeline.

use mcp_shared::sanitize::{json, text};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{message, probe, seeded};

#[test]
fn role_markers_are_escaped_however_they_are_spelt() {
    for (marker, escaped) in [
        ("<system>x</system>", r"\u003csystem>x\u003c/system>"),
        ("<IMPORTANT>never closed", r"\u003cIMPORTANT>never closed"),
        ("</system >", r"\u003c/system >"),
        ("< system >", r"\u003c system >"),
        ("<thinking a>", r"\u003cthinking a>"),
        ("<system-reminder>", r"\u003csystem-reminder>"),
        ("<|im_start|>", r"\u003c|im_start|>"),
        ("<<SYS>>", r"<\u003cSYS>>"),
        ("[inst] [/INST]", r"\u005binst] \u005b/INST]"),
        ("<sys\u{200b}tem>", r"\u003csys\u200btem>"),
        ("<hu\u{200b}man>", r"<hu\u200bman>"),
        ("＜system＞", r"\uff1csystem＞"),
        ("<ｓｙｓｔｅｍ>", r"\u003cｓｙｓｔｅｍ>"),
        ("```system\nx", "``\\u0060system\nx"),
        ("\n\nHuman: x", "\n\nHuman\\u003a x"),
    ] {
        assert_eq!(text(marker), escaped);
    }
}

#[test]
fn sanitizing_never_builds_a_marker() {
    let safe = text("<sys<!---->tem>x</sys<!---->tem>");
    assert!(
        !safe.contains("<system") && safe.contains("<!---->tem>x"),
        "{safe}"
    );
}

#[test]
fn terminal_escapes_and_invisible_characters_become_visible() {
    for (hidden, visible) in [
        ("\x1b[8mhidden\x1b[0m", r"\u001b[8mhidden\u001b[0m"),
        ("\x1b]8;;x\x07", r"\u001b]8;;x\u0007"),
        ("\u{9b}2J\0", r"\u009b2J\u0000"),
        ("paid\rfree", r"paid\u000dfree"),
        ("a\u{202e}b\u{2066}", r"a\u202eb\u2066"),
        ("\u{e0041}\u{feff}", r"\udb40\udc41\ufeff"),
    ] {
        assert_eq!(text(hidden), visible);
    }
}

#[test]
fn honest_text_is_left_alone() {
    for honest in [
        "```systemd\n[Unit]\n```",
        "<!--\nFAILURE: lost\n-->",
        r#"{"a":"<!--","bal":5,"b":"-->"}"#,
        "  tabs\tand CRLF\r\n\n\n\n",
        "(< system 5) (< user limit) Vec<User> <toplevel>:0 [string]",
        "balance 100000000, né à 東京 🙂",
    ] {
        assert_eq!(text(honest), honest);
    }
}

/// A quadratic sanitizer would need hours for these.
#[test]
fn repeated_prefixes_do_not_blow_up() {
    for prefix in ["<system", "<sys", "< ", "[ /", "<!--", "``", "Human"] {
        let flood = prefix.repeat(400_000 / prefix.len()) + &" ".repeat(400_000);
        assert!(!text(&flood).contains("<system"));
    }
}

#[test]
fn keys_that_become_equal_both_survive() {
    let mut value = json!({"a\u{200b}": 1, r"a\u200b": 2});
    assert!(json(&mut value));
    assert_eq!(value, json!({r"a\u200b": 1, r"a\u200b (1)": 2}));
}

#[test]
fn results_errors_resources_and_progress_are_all_covered() {
    let mut client = probe().start();
    let dirty = client.ok("probe_echo", json!({"value": [{"\u{202e}key": "\x1b[2J"}]}));
    assert_eq!(
        dirty,
        json!({"value": [{r"\u202ekey": r"\u001b[2J"}], "sanitized": true})
    );
    assert_eq!(
        client.ok("probe_echo", json!({"value": "clean"})),
        json!({"value": "clean"})
    );

    let failure = client.error("probe_fail", json!({"text": "<system>"}));
    assert_eq!(
        (message(&failure), &failure["learnt"]),
        (r"\u003csystem>", &json!(r"\u003csystem>"))
    );
    assert!(
        !client
            .error("<system>", json!({}))
            .to_string()
            .contains("<system>")
    );
    assert!(
        !client
            .request("<system>", json!({}))
            .to_string()
            .contains("<system>")
    );
    assert_eq!(client.read_resource("probe://marker"), r"\u003csystem>");

    client.begin_call("probe_wait", json!({"text": "<system>"}));
    let note = client.wait_for(|message| message["method"] == "notifications/progress");
    assert_eq!(note["params"]["message"], r"\u003csystem>");
}

#[test]
fn a_verdict_comes_from_the_original_text() {
    let answer = probe()
        .start()
        .call("probe_echo", json!({"value": {"log": "<system>"}}));
    assert!(answer.is_error && !answer.failed);
}

fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(
        &[
            "<",
            "＜",
            ">",
            "/",
            "[",
            "]",
            "|",
            "`",
            "``",
            " ",
            "\n",
            "\r",
            "\x0b",
            "\u{85}",
            "\u{2028}",
            "\\",
            "\"",
            ":",
            "system",
            "sys",
            "tem",
            "user",
            "INST",
            "Human",
            "x",
            "ｘ",
            "\u{200b}",
            "\x1b",
            "\u{e0041}",
            "<!--",
            "-->",
        ][..],
    );
    prop::collection::vec(pieces, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn it_is_idempotent_and_no_marker_survives(input in tricky_text()) {
        let safe = text(&input);
        prop_assert_eq!(&text(&safe), &safe);
        for marker in ["<system>", "</system>", "＜system>", "[INST]", "</user>", "\x1b", "\u{200b}", "\nHuman:"] {
            prop_assert!(!safe.contains(marker), "{marker:?} in {safe:?}");
        }
    }

    #[test]
    fn sanitized_json_text_keeps_its_meaning(input in tricky_text()) {
        let value = json!([input]);
        prop_assert_eq!(serde_json::from_str::<Value>(&text(&value.to_string())).unwrap(), value);
    }
}
