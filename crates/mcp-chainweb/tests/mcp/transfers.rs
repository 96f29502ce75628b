//! Building commands: signers, capabilities, gas, time, and receivers that are safe.

use serde_json::{Value, json};

use crate::{
    double::{Double, hash},
    support::*,
};

fn from_sender00(to: &str, more: Value) -> Value {
    let mut transfer = json!({"from": "sender00", "to": to, "amount": "1.5"});
    transfer
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    json!({"chainId": "0", "transfer": transfer})
}

fn fund(node: &Double, chain: usize, account: &str, balance: &str, guard: Value) {
    node.state()
        .world(chain)
        .set_account("coin", account, balance, guard);
}

#[test]
fn a_transfer_is_scoped_and_its_gas_comes_from_a_preflight() {
    let (mut client, bob) = (any_devnet().start(), Key::named("bob"));
    let built = client.ok(
        "chainweb_build_tx",
        from_sender00(&bob.account(), json!({})),
    );
    let clist = json!([
        {"name": "coin.TRANSFER", "args": ["sender00", bob.account(), {"decimal": "1.5"}]},
        {"name": "coin.GAS", "args": []},
    ]);
    let command = command_of(&built["unsignedTx"]);
    assert_eq!(
        command["signers"],
        json!([{"pubKey": Key::sender00().public(), "scheme": "ED25519", "clist": clist}])
    );
    assert_eq!(
        built["receiver"],
        json!({"chainId": "0", "isNew": true, "guard": keyset("keys-all", &[&bob])})
    );
    let (used, limit) = (
        built["preflight"]["gasUsed"].as_i64().unwrap(),
        command["meta"]["gasLimit"].as_i64().unwrap(),
    );
    assert!(used < limit && limit < used * 3 / 2, "{used} of {limit}");
    assert_eq!(
        built["maxFee"].as_str().unwrap(),
        format!("0.{limit:08}").trim_end_matches('0')
    );
}

#[test]
fn a_small_balance_can_pay_and_costly_code_gets_its_gas() {
    let ((node, mut client), alice) = (devnet(), Key::named("alice"));
    fund(&node, 0, "alice", "0.0001", keyset("keys-all", &[&alice]));
    let built = client.ok("chainweb_build_tx", json!({"chainId": "0", "transfer": {"from": "alice", "to": "sender00", "amount": "0.00005"}}));
    submit(&mut client, &built, &[&alice]);
    let costly = client.ok(
        "chainweb_build_tx",
        json!({"chainId": "0", "code": "(interface i (defun f ()))", "sender": "sender00"}),
    );
    assert!(costly["gasLimit"].as_i64() > Some(5000));
}

#[test]
fn another_account_can_pay_for_gas_and_another_token_can_move() {
    let ((node, mut client), alice) = (devnet(), Key::named("alice"));
    let name = "al\"ice\\ (é)";
    node.state()
        .world(0)
        .set_account("free.gold", name, "5", keyset("keys-all", &[&alice]));
    let transfer = json!({"from": name, "to": alice.account(), "amount": 2, "token": "free.gold"});
    let built = client.ok(
        "chainweb_build_tx",
        json!({"chainId": "0", "transfer": transfer, "sender": "sender00"}),
    );
    assert_eq!(
        built["signers"][0]["capabilities"],
        json!([{"name": "free.gold.TRANSFER", "args": [name, alice.account(), "2.0"]}])
    );
    assert_eq!(
        built["signers"][1]["capabilities"],
        json!([{"name": "coin.GAS", "args": []}])
    );
    let key = submit(&mut client, &built, &[&alice, &Key::sender00()]);
    assert_eq!(
        mined(&mut client, "0", &key)["events"][0]["module"],
        "free.gold"
    );
}

#[test]
fn the_caller_chooses_among_the_keys_of_a_shared_account() {
    let ((node, mut client), [alice, bob, carol]) =
        (devnet(), ["alice", "bob", "carol"].map(Key::named));
    fund(
        &node,
        0,
        "shared",
        "5",
        keyset("keys-2", &[&alice, &bob, &carol]),
    );
    let with = |keys: &[&Key]| {
        let signers: Value = keys
            .iter()
            .map(|key| json!({"publicKey": key.public()}))
            .collect();
        json!({"chainId": "0", "transfer": {"from": "shared", "to": "sender00", "amount": "1"}, "signers": signers})
    };
    assert_eq!(
        client.error("chainweb_build_tx", with(&[]))["code"],
        "SIGNERS_REQUIRED"
    );
    assert_says(
        &client.error("chainweb_build_tx", with(&[&alice]))["hint"],
        &bob.public(),
    );
    assert_says(
        &client.error("chainweb_build_tx", with(&[&alice, &bob, &Key::sender00()]))["message"],
        "`signers[2]`",
    );
    let built = client.ok("chainweb_build_tx", with(&[&carol, &alice]));
    submit(&mut client, &built, &[&carol, &alice]);
}

#[test]
fn a_guard_that_would_strand_the_coins_is_refused() {
    let ((node, mut client), [bob, carol]) = (devnet(), ["bob", "carol"].map(Key::named));
    fund(&node, 1, "taken", "1", keyset("keys-all", &[&carol]));
    for (to, guard, cause) in [
        (
            &*bob.account(),
            keyset("keys-any", &[&bob]),
            "does not fit the guard",
        ),
        (
            &bob.account(),
            keyset("keys-all", &[&carol]),
            "does not fit the guard",
        ),
        (
            "r:free.bob",
            keyset("keys-all", &[&bob]),
            "does not fit the guard",
        ),
        (
            "taken",
            keyset("keys-all", &[&bob]),
            "exists there with another guard",
        ),
        (
            "new",
            keyset("keys-2", &[&bob]),
            "more signatures than it has keys",
        ),
        ("new", keyset("free.m.pred", &[&bob]), "predicate"),
        ("new", Value::Null, "does not exist there"),
        (&bob.account()[..65], Value::Null, "does not exist there"),
    ] {
        let error = client.error(
            "chainweb_build_tx",
            from_sender00(to, json!({"targetChainId": "1", "receiverGuard": guard})),
        );
        assert_eq!(error["code"], "RECEIVER_GUARD_UNSAFE");
        assert_says(&error["message"], cause);
    }
}

#[test]
fn the_receiver_is_checked_on_the_target_chain() {
    let ((node, mut client), bob) = (devnet(), Key::named("bob"));
    let reference = json!({"keysetref": {"ns": "free", "ksn": "bob"}});
    fund(&node, 1, "r:free.bob", "1", reference.clone());
    let across =
        |to, guard| from_sender00(to, json!({"targetChainId": "1", "receiverGuard": guard}));
    let built = client.ok("chainweb_build_tx", across("r:free.bob", Value::Null));
    assert_eq!(
        command_of(&built["unsignedTx"])["payload"]["exec"]["data"]["guard"],
        reference
    );
    assert_says(
        &client.ok(
            "chainweb_build_tx",
            across("vanity", keyset("keys-all", &[&bob])),
        )["receiver"]["notes"][0],
        "Whoever takes this name",
    );

    fund(&node, 0, &bob.account(), "1", reference);
    let rotated = client.ok(
        "chainweb_build_tx",
        from_sender00(&bob.account(), json!({})),
    );
    assert_says(
        &rotated["receiver"]["notes"][0],
        "not guarded by the key in its name",
    );

    node.state().world(0).set_account(
        "free.gold",
        "sender00",
        "5",
        keyset("keys-all", &[&Key::sender00()]),
    );
    let no_token = client.error(
        "chainweb_build_tx",
        from_sender00(
            &bob.account(),
            json!({"targetChainId": "1", "token": "free.gold"}),
        ),
    );
    assert_says(&no_token["message"], "chain 1 has no token free.gold");
    node.fail("/chain/1/", 1, crate::double::Reply::text(404, ""));
    assert_eq!(
        client.error("chainweb_build_tx", across(&bob.account(), Value::Null))["code"],
        "CHAINWEB_HTTP_ERROR"
    );
}

#[test]
fn the_creation_time_comes_from_the_node() {
    for (clock_offset, idle) in [(-60, 0), (0, 7200), (3000, 20)] {
        let (node, mut client) = devnet();
        node.state().clock_offset = clock_offset;
        node.state().idle_for(idle);
        let built = client.ok(
            "chainweb_build_tx",
            json!({"chainId": "0", "code": "1", "sender": "sender00"}),
        );
        assert!((built["clockDriftSec"].as_i64().unwrap() + clock_offset).abs() < 30);
        submit(&mut client, &built, &[&Key::sender00()]);
    }
    let (node, mut client) = devnet();
    node.state().idle_for(200_000);
    assert_eq!(
        client.error(
            "chainweb_build_tx",
            json!({"chainId": "0", "code": "1", "sender": "sender00"})
        )["code"],
        "CHAIN_STALLED"
    );
}

#[test]
fn bad_arguments_are_named() {
    let mut client = any_devnet().start();
    let amount =
        |amount: Value| from_sender00(&Key::named("bob").account(), json!({"amount": amount}));
    let code = |field: &str, value: Value| json!({"chainId": "0", "code": "1", "sender": "sender00", field: value});
    for (arguments, cause) in [
        (json!({"chainId": "0"}), "exactly one of"),
        (json!({"chainId": "0", "code": "1"}), "needs `sender`"),
        (code("code", json!("1\n(+ 1")), "line 2"),
        (
            code("sender", json!("nobody")),
            "\"nobody\", which must sign for coin.GAS on chain 0",
        ),
        (
            code("gasPrice", json!("0.0000000100001")),
            "12 decimal places",
        ),
        (amount(json!(0.1)), "in quotes"),
        (amount(json!("-1")), "above 0"),
        (amount(json!("1,5")), "`transfer.amount`"),
        (amount(json!("1e999999999")), "`transfer.amount`"),
    ] {
        assert_says(
            &client.error("chainweb_build_tx", arguments)["message"],
            cause,
        );
    }
}

#[test]
fn a_guard_that_json_would_change_does_not_cross() {
    let (node, mut client) = devnet();
    let guard = json!({"fun": "free.vault.after", "args": [{"time": "2030-01-01T00:00:00Z"}]});
    fund(&node, 1, "vault", "1", guard);
    let across = from_sender00("vault", json!({"targetChainId": "1"}));
    client.ok("chainweb_build_tx", across.clone());
    // As Pact answers when the stored time has milliseconds.
    node.script("(= (at", "false");
    let error = client.error("chainweb_build_tx", across);
    assert_eq!(error["code"], "RECEIVER_GUARD_UNSAFE");
    assert_says(&error["message"], "would not be the same");
}

#[test]
fn a_token_crosses_only_to_a_version_that_will_resume_it() {
    let ((node, mut client), payer) = (devnet(), Key::sender00());
    let version = |body: &str| format!("(module gold G {body} (defcap G () true))");
    let deploy = |chain, source: String| {
        let mut state = node.state();
        let world = state.world(chain);
        world.set_account("free.gold", "sender00", "5", keyset("keys-all", &[&payer]));
        world.modules.insert("free.gold".into(), source);
    };
    let across = from_sender00(
        "sender00",
        json!({"targetChainId": "1", "token": "free.gold"}),
    );
    let bless = format!("(bless {:?})", hash(&version("")));
    deploy(0, version(""));
    for unblessed in [
        version("\"newer\""),
        version(&format!("; {bless}\n")),
        String::new(),
    ] {
        deploy(1, unblessed);
        let error = client.error("chainweb_build_tx", across.clone());
        assert_eq!(error["code"], "TOKEN_VERSION_MISMATCH");
    }
    deploy(1, version(&bless));
    let built = client.ok("chainweb_build_tx", across);
    let status = json!({"requestKey": submit(&mut client, &built, &[&payer])});
    let mut crossing = || client.ok("chainweb_tx_status", status.clone())["crossChain"].take();
    assert_eq!(crossing()["state"], "readyToFinish");
    deploy(1, version("\"upgraded meanwhile\""));
    assert_says(&crossing()["reason"], "once its owner blesses that hash");
}

#[test]
fn too_large_an_amount_names_the_chain_and_the_fee() {
    let arguments = from_sender00(&Key::named("bob").account(), json!({"amount": "200000000"}));
    let error = any_devnet().start().error("chainweb_build_tx", arguments);
    assert_says(&error["message"], "Insufficient funds");
    assert_says(&error["hint"], "chain 0 counts, and 0.000025 KDA");
}

#[test]
fn a_gas_price_that_only_a_preflight_takes_is_pointed_out() {
    let arguments = json!({"chainId": "0", "code": "1", "sender": "sender00", "gasPrice": "1e-9"});
    let built = any_devnet().start().ok("chainweb_build_tx", arguments);
    assert_says(&built["preflight"]["hint"], "none under 0.00000001");
}
