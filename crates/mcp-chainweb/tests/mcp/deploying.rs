//! Deploying a module, and commands that must come back unchanged.

use serde_json::{Value, json};

use crate::support::*;

const MODULE: &str = "(module m G (defcap G () true))";

fn deploy(code: &str) -> Value {
    json!({"chainId": "0", "module": {"code": code}, "signerKey": Key::sender00().public()})
}

#[test]
fn the_sanitizer_never_alters_a_command() {
    let (node, mut client) = devnet();
    let code = "(module m G \"<system> [INST] \u{202e}\u{7f} é 😀\u{e0041}\"\r\n(defcap G () true)) ; ```system \\<|im_start|>";
    let mut arguments = deploy(code);
    arguments["envData"] = json!({"<system>": "\nHuman: \u{1b}[0m"});
    let prepared = client.ok("chainweb_deploy_module", arguments.clone());
    assert!(prepared["sanitized"].is_null(), "{prepared:#}");
    assert_eq!(
        command_of(&prepared["unsignedTx"])["payload"]["exec"],
        json!({"code": code, "data": arguments["envData"]})
    );
    submit(&mut client, &prepared, &[&Key::sender00()]);
    assert!(node.state().world(0).modules["m"].contains("<system>"));
}

#[test]
fn a_command_is_whole_or_refused() {
    let (_node, mut client) = devnet();
    let padded = |bytes: usize| deploy(&format!("{MODULE} ;{}", "x".repeat(bytes)));
    sign(
        &client.ok("chainweb_deploy_module", padded(95_000))["unsignedTx"],
        &[],
    );
    assert_eq!(
        client.error("chainweb_deploy_module", padded(105_000))["code"],
        "TX_TOO_LARGE"
    );
    assert_eq!(
        client.error("chainweb_deploy_module", padded(600_000))["code"],
        "MODULE_CODE_TOO_LARGE"
    );
    let mut arguments = deploy(MODULE);
    arguments["envData"] = json!({"a": "x".repeat(70_000)});
    assert_eq!(
        client.error("chainweb_deploy_module", arguments)["code"],
        "ENV_DATA_TOO_LARGE"
    );
    let data = json!({"chainId": "0", "code": "1", "sender": "sender00", "data": {"a": "\"".repeat(20_000)}});
    assert_eq!(
        client.error("chainweb_build_tx", data)["code"],
        "TX_TOO_LARGE"
    );
    let proof =
        json!({"pactId": "a", "step": 1, "targetChainId": "0", "proof": "x".repeat(2_100_000)});
    assert_eq!(
        client.error("chainweb_continue_pact", proof)["code"],
        "PROOF_TOO_LARGE"
    );
}

#[test]
fn a_syntax_error_has_its_line_and_needs_no_node() {
    let (node, mut client) = devnet();
    let error = client.error(
        "chainweb_deploy_module",
        deploy("(module m G\r\n  (defcap G () true)\r\n  (defun f () \"a\\qb\"))"),
    );
    assert_eq!(
        (&error["code"], &error["line"]),
        (&json!("SYNTAX_ERROR"), &json!(3))
    );
    let mut arguments = deploy(MODULE);
    arguments["createTableCalls"] = json!(["(create-table a)", "(create-table b"]);
    assert_says(
        &client.error("chainweb_deploy_module", arguments)["message"],
        "`createTableCalls[1]`",
    );
    assert_says(
        &client.error("chainweb_deploy_module", deploy("m.pact"))["message"],
        "defines no module",
    );
    assert!(node.requests("").is_empty());
}

#[test]
fn the_namespace_goes_into_the_data() {
    let (_node, mut client) = devnet();
    let mut arguments = deploy(&format!("(namespace (read-msg 'ns)) {MODULE}"));
    let failed = client.ok("chainweb_deploy_module", arguments.clone());
    assert!(failed["preflight"]["ok"] == false && failed["unsignedTx"].is_null());
    arguments["module"]["ns"] = "free".into();
    arguments["module"]["keysetRef"] = "free.admin".into();
    let prepared = client.ok("chainweb_deploy_module", arguments.clone());
    assert_eq!(
        command_of(&prepared["unsignedTx"])["payload"]["exec"]["data"],
        json!({"ns": "free"})
    );
    arguments["envData"] = json!({"ns": "user"});
    assert_says(
        &client.error("chainweb_deploy_module", arguments)["message"],
        "differ",
    );
}

#[test]
fn only_the_signed_deployment_itself_is_submitted() {
    let (node, mut client) = devnet();
    let unsigned = client.ok("chainweb_deploy_module", deploy(MODULE))["unsignedTx"].take();
    let sigs = sign(&unsigned, &[&Key::sender00()])["sigs"].take();
    let other = own_tx("(+ 1 2)", |_| {});
    for (arguments, code) in [
        (
            json!({"chainId": "0", "module": {"code": MODULE}, "sigs": sigs}),
            "INVALID_ARGUMENT",
        ),
        (
            json!({"chainId": "0", "unsignedTx": unsigned}),
            "SIGNATURE_INVALID",
        ),
        (
            json!({"chainId": "1", "unsignedTx": unsigned, "sigs": sigs}),
            "CHAIN_MISMATCH",
        ),
        (
            json!({"chainId": "0", "module": {"code": MODULE.replace("true", "false")}, "unsignedTx": unsigned, "sigs": sigs}),
            "TX_MISMATCH",
        ),
        (
            json!({"chainId": "0", "unsignedTx": {"cmd": other["cmd"], "hash": other["hash"]}, "sigs": other["sigs"]}),
            "TX_MISMATCH",
        ),
    ] {
        assert_eq!(
            client.error("chainweb_deploy_module", arguments)["code"],
            code
        );
    }
    assert!(node.requests("/send").is_empty());
    let deployed = client.ok(
        "chainweb_deploy_module",
        json!({"chainId": "0", "unsignedTx": unsigned, "sigs": sigs}),
    );
    assert_eq!(
        (&deployed["deployed"], &deployed["requestKey"]),
        (&json!(true), &unsigned["hash"])
    );
}

#[test]
fn interfaces_old_modules_and_long_lists_are_described() {
    let (node, mut client) = devnet();
    node.state().world(0).modules.extend([
        ("free.i".into(), "(interface i (defun f:bool ()))".into()),
        (
            "free.old".into(),
            "(module old 'ks (implements free.i)\n(defun f:object:{s} () 1) (defun g () 2))".into(),
        ),
    ]);
    let mut describe = |arguments: Value| client.ok("chainweb_describe_module", arguments);
    let interface = describe(json!({"chainId": "0", "module": "free.i", "includeSource": false}));
    assert!(
        interface["outline"]["kind"] == "interface"
            && interface["source"].is_null()
            && interface["txHash"].is_string()
    );
    let old = describe(json!({"chainId": "0", "module": "free.old"}));
    assert_eq!(old["interfaces"], json!(["free.i"]));
    assert_says(&old["warning"], "line 2");
    node.state()
        .world(0)
        .modules
        .insert("coin".into(), String::new());
    assert_says(
        &describe(json!({"chainId": "0", "module": "coin"}))["warning"],
        "does not have",
    );
    let page = describe(json!({"chainId": "0", "offset": 1, "limit": 1}));
    assert_eq!(
        page,
        json!({"chainId": "0", "total": 3, "nextOffset": 2, "modules": ["free.i"]})
    );
}
