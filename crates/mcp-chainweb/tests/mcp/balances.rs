//! Balances over all chains.

use serde_json::json;

use crate::support::*;

#[test]
fn coins_on_another_chain_are_found_and_summed_exactly() {
    let ((node, mut client), alice) = (devnet(), Key::named("alice"));
    let guard = keyset("keys-all", &[&alice]);
    node.state()
        .world(1)
        .set_account("coin", "alice", "123456789.123456789012", guard.clone());
    node.state()
        .world(19)
        .set_account("coin", "alice", "0.1", guard.clone());
    let balance = client.ok("chainweb_balance", json!({"account": "alice"}));
    assert_eq!(balance["total"], "123456789.223456789012");
    assert_eq!(
        balance["balances"][1],
        json!({"chainId": "19", "balance": "0.1", "guard": guard})
    );
    assert!(balance["noAccount"].as_array().unwrap().len() == 18 && balance["warning"].is_null());
    assert_eq!(
        client.ok(
            "chainweb_balance",
            json!({"account": "alice", "chainIds": [19, "19", 0]})
        )["total"],
        "0.1"
    );

    node.state()
        .world(2)
        .set_account("coin", "alice", "1", keyset("keys-any", &[&alice]));
    assert_says(
        &client.ok("chainweb_balance", json!({"account": "alice"}))["warning"],
        "guards differ",
    );
}

#[test]
fn a_token_may_be_on_some_chains_only() {
    let (node, mut client) = devnet();
    node.state().world(8).set_account(
        "free.gold",
        "alice",
        "7",
        json!({"keysetref": {"ns": "free", "ksn": "alice"}}),
    );
    let balance = client.ok(
        "chainweb_balance",
        json!({"account": "alice", "token": "free.gold"}),
    );
    assert_eq!(
        (
            &balance["total"],
            balance["noToken"].as_array().unwrap().len()
        ),
        (&json!("7.0"), 19)
    );
    assert_eq!(
        client.error(
            "chainweb_balance",
            json!({"account": "alice", "token": "free.gald"})
        )["code"],
        "MODULE_NOT_FOUND"
    );
}

#[test]
fn a_missing_account_is_known_in_the_words_of_pact_4_too() {
    let (node, mut client) = devnet();
    let arguments = json!({"account": "nobody", "chainIds": ["0"]});
    assert_eq!(
        client.ok("chainweb_balance", arguments.clone())["noAccount"],
        json!(["0"])
    );
    node.script_failure("(coin.details", "with-read: row not found: nobody");
    assert_eq!(
        client.ok("chainweb_balance", arguments.clone())["noAccount"],
        json!(["0"])
    );
    node.script_failure("(coin.details", "Gas limit (150000) exceeded");
    assert_eq!(
        client.error("chainweb_balance", arguments)["code"],
        "ACCOUNT_READ_FAILED"
    );
}

#[test]
fn a_key_given_for_an_account_is_not_just_zero() {
    let arguments = json!({"account": Key::named("bob").public()});
    let balance = any_devnet().start().ok("chainweb_balance", arguments);
    assert_says(&balance["warning"], "`k:` and the key");
}
