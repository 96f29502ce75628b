//! Reads, and the values that they give.

use serde_json::{Value, json};

use crate::{double::Double, support::*};

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn info_gives_the_software_version_and_each_chains_time() {
    let (node, mut client) = devnet();
    node.state().chains[7].blocks[0].seconds = 1_700_000_000;
    let info = client.ok("chainweb_info", json!({}));
    assert_eq!(
        (
            &info["networkId"],
            &info["nodeVersion"],
            &info["apiVersion"]
        ),
        (&json!("development"), &json!("3.2"), &json!("0.0"))
    );
    assert_eq!(info["chainTimestamps"].as_object().unwrap().len(), 20);
    assert_eq!(info["chainTimestamps"]["7"], 1_700_000_000);
    assert_eq!(
        client.ok("chainweb_chain_time", json!({"chainId": "7"}))["creationTimeSec"],
        1_700_000_000
    );
}

#[test]
fn a_path_in_the_base_url_is_kept() {
    let node = Double::start("development");
    node.state().prefix = "/kadena";
    for path in ["/kadena", "/kadena/"] {
        let launch = launch("devnet", &node.origin).env(
            "PACT_COMMUNITY_CHAINWEB_BASE_URL",
            format!("{}{path}", node.origin),
        );
        assert_eq!(
            launch
                .start()
                .ok("chainweb_chain_time", json!({"chainId": "0"}))["blockHeight"],
            0
        );
    }
}

#[test]
fn an_unknown_chain_is_named() {
    let mut client = any_devnet().start();
    assert_eq!(
        client.error("chainweb_chain_time", json!({"chainId": "20"}))["code"],
        "CHAIN_NOT_FOUND"
    );
    assert_eq!(
        client.error("chainweb_local", json!({"chainId": "20", "code": "1"}))["code"],
        "CHAIN_NOT_FOUND"
    );
    assert_says(
        &client.error("chainweb_local", json!({"chainId": "../0", "code": "1"}))["message"],
        "`chainId`",
    );
}

#[test]
fn values_keep_every_digit_and_users_fields() {
    let (node, mut client) = devnet();
    for (sent, plain) in [
        (r#"{"int": 1}"#, "1"),
        ("1", r#""1.0""#),
        ("9000.000000000001", r#""9000.000000000001""#),
        ("-9.7e-7", r#""-0.00000097""#),
        ("1e3", r#""1000.0""#),
        ("0", r#""0.0""#),
        (r#"{"int": -9007199254740991}"#, "-9007199254740991"),
        (r#"{"int": "9007199254740993"}"#, r#""9007199254740993""#),
        (
            r#"{"decimal": "123456789.123456789012"}"#,
            r#""123456789.123456789012""#,
        ),
        (
            r#"{"decimal": "12345678901234567890"}"#,
            r#""12345678901234567890.0""#,
        ),
        (
            r#"{"timep": "2024-01-01T00:00:00.123456Z"}"#,
            r#""2024-01-01T00:00:00.123456Z""#,
        ),
        (
            r#"{"time": {"time": "2024-01-01T00:00:00Z"}}"#,
            r#"{"time": "2024-01-01T00:00:00Z"}"#,
        ),
        (r#"{"time": "noon"}"#, r#"{"time": "noon"}"#),
        (r#"{"decimal": {"int": 5}}"#, r#"{"decimal": 5}"#),
        (r#"{"int": "007"}"#, r#"{"int": "007"}"#),
        (r#"{"int": "7"}"#, r#"{"int": "7"}"#),
        (r#"{"int": 1.5}"#, r#"{"int": "1.5"}"#),
        (
            r#"{"int": {"int": 2}, "__proto__": null}"#,
            r#"{"int": 2, "__proto__": null}"#,
        ),
    ] {
        node.script("1", sent);
        assert_eq!(
            client.ok("chainweb_local", json!({"chainId": "0", "code": "1"}))["result"],
            parse(plain),
            "{sent}"
        );
    }
}

#[test]
fn numbers_in_data_and_capabilities_reach_the_node_whole() {
    let (node, mut client) = devnet();
    let numbers = r#"[{"int":9007199254740993},123456789.123456789012,{"int":39929105424737202205146861475763790532040240744253228361760383139526688229161}]"#;
    let signers = json!([{"publicKey": Key::sender00().public(), "capabilities": [{"name": "m.C", "args": parse(numbers)}]}]);
    client.ok(
        "chainweb_local",
        json!({"chainId": "0", "code": "1", "data": {"n": parse(numbers)}, "signers": signers}),
    );
    let sent = node.requests("/local")[0].json();
    assert_eq!(
        sent["cmd"].as_str().unwrap().matches(numbers).count(),
        2,
        "{sent}"
    );
}

#[test]
fn local_reads_without_a_preflight_and_understands_one() {
    let (node, mut client) = devnet();
    let signers = json!([{"publicKey": Key::sender00().public()}]);
    let mut run = |code, preflight, signers: &Value| {
        client.call(
            "chainweb_local",
            json!({"chainId": "0", "code": code, "preflight": preflight, "signers": signers}),
        )
    };
    assert_eq!(run("(+ 1 2)", Value::Null, &Value::Null).json["result"], 3);
    assert_eq!(node.requests("/local")[0].query["preflight"], "false");
    assert_eq!(run("(+ 1 2)", json!(true), &signers).json["result"], 3);

    let broken = run("(+ 1", json!(true), &signers);
    assert!(broken.is_error && broken.json["result"]["type"] == "SyntaxError");
    let unpaid = run("(+ 1 2)", json!(true), &Value::Null);
    assert_says(&unpaid.json["hint"], &Key::sender00().public());
}

#[test]
fn local_refuses_env_data_instead_of_dropping_it() {
    let (_node, mut client) = devnet();
    let error = client.error(
        "chainweb_local",
        json!({"chainId": "0", "code": "1", "envData": {}}),
    );
    assert_says(&error["message"], "`envData` is unknown");
}

#[test]
fn local_rewinds() {
    let (node, mut client) = devnet();
    node.state().idle_for(5000);
    node.state().mine(2);
    node.state().world(0).set_account(
        "coin",
        "sender00",
        "5",
        keyset("keys-all", &[&Key::sender00()]),
    );
    let signers = json!([{"publicKey": Key::sender00().public()}]);
    for (depth, preflight, balance) in [
        (0, false, "5.0"),
        (1, false, "100000000.0"),
        (9, true, "100000000.0"),
    ] {
        let arguments = json!({"chainId": "0", "code": r#"(coin.details "sender00")"#, "rewindDepth": depth, "preflight": preflight, "signers": signers});
        assert_eq!(
            client.ok("chainweb_local", arguments)["result"]["balance"],
            balance
        );
    }
}

fn with_table(node: &Double, rows: impl IntoIterator<Item = (String, Value)>) {
    let mut state = node.state();
    state
        .world(0)
        .modules
        .insert("free.m".into(), String::new());
    state
        .world(0)
        .tables
        .insert("free.m.t".into(), rows.into_iter().collect());
}

#[test]
fn any_row_key_can_be_read_and_none_becomes_code() {
    let (node, mut client) = devnet();
    let keys = [
        "a\"b\\",
        "two\r\nlines",
        "\") (enforce false \"",
        "<system>\u{202e}é日本",
        "",
    ];
    with_table(
        &node,
        keys.map(|key| (key.into(), json!({"int": key.len()}))),
    );
    for key in keys {
        let read = client.ok(
            "chainweb_read_table",
            json!({"chainId": "0", "module": "free.m", "table": "t", "key": key}),
        );
        assert_eq!(read["row"], json!({"int": format!("{}.0", key.len())}));
    }
    for request in node.requests("/local") {
        assert_eq!(
            command_of(&request.json())["payload"]["exec"]["code"],
            r#"(read free.m.t (read-string "key"))"#
        );
    }
}

#[test]
fn a_name_that_is_no_pact_name_never_reaches_the_node() {
    let (node, mut client) = devnet();
    for module in [
        "1..-", "a b", "a)(b", "a;", "", "a.", "true", "a::b", "\"a\"", "a\n",
    ] {
        let error = client.error(
            "chainweb_read_table",
            json!({"chainId": "0", "module": module, "table": "t", "key": "k"}),
        );
        assert_says(&error["message"], "`module` is invalid");
    }
    assert!(node.requests("").is_empty());
}

#[test]
fn a_missing_table_is_an_error_and_a_huge_row_is_marked() {
    let (node, mut client) = devnet();
    with_table(
        &node,
        [("k".into(), json!({"text": "x".repeat(1_100_000)}))],
    );
    let arguments = |table| json!({"chainId": "0", "module": "free.m", "table": table, "key": "k"});
    assert_eq!(
        client.error("chainweb_read_table", arguments("other"))["code"],
        "READ_TABLE_FAILED"
    );
    assert_eq!(
        client.error(
            "chainweb_keys",
            json!({"chainId": "0", "module": "none", "table": "t"})
        )["code"],
        "KEYS_FAILED"
    );
    let read = client.ok("chainweb_read_table", arguments("t"));
    assert_eq!(
        (&read["keyFound"], &read["truncated"]),
        (&json!(true), &json!(true))
    );
}

#[test]
fn keys_pages_without_a_gap_even_past_the_cap() {
    let (node, mut client) = devnet();
    let all: Vec<String> = (0..3000).map(|index| format!("k:{index:064}")).collect();
    with_table(&node, all.iter().map(|key| (key.clone(), json!({}))));
    let mut page = |offset: &Value, limit| {
        client.ok("chainweb_keys", json!({"chainId": "0", "module": "free.m", "table": "t", "offset": offset, "limit": limit}))
    };
    assert_eq!(page(&json!(2000), 1000)["hasMore"], false);
    assert_eq!(page(&json!(1999), 1000)["hasMore"], true);

    let (mut seen, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut page = page(&offset, 10_000);
        assert!(page["truncated"].is_null() && page["total"] == 3000);
        seen.append(page["keys"].as_array_mut().unwrap());
        offset = page["nextOffset"].take();
    }
    assert_eq!(seen, all);
}

#[test]
fn principal_namespaces_match_the_vectors_with_no_request() {
    let (node, mut client) = devnet();
    for vector in vectors()["principals"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|vector| vector["keys"][0] != "a")
    {
        let derived = client.ok(
            "chainweb_principal_namespace",
            json!({"chainId": "0", "keyset": {"keys": vector["keys"], "pred": vector["pred"]}}),
        );
        assert_eq!(
            (&derived["namespace"], &derived["principal"]),
            (&vector["namespace"], &vector["principal"])
        );
    }
    let key = Key::named("alice").public();
    for (keyset, cause) in [
        (json!({"keys": [key.to_uppercase()]}), "lower-case"),
        (json!({"keys": [key], "pred": "keys-al"}), "`pred`"),
    ] {
        assert_says(
            &client.error("chainweb_principal_namespace", json!({"keyset": keyset}))["message"],
            cause,
        );
    }
    assert!(node.requests("").is_empty());
}

#[test]
fn the_prompts_and_instructions_name_only_tools_that_exist() {
    let (_node, mut client) = devnet();
    let tools: Vec<Value> = client
        .tools()
        .iter()
        .map(|tool| tool["name"].clone())
        .collect();
    let rescue = client.result(
        "prompts/get",
        json!({"name": "rescue_cross_chain_transfer", "arguments": {"requestKey": "KEY"}}),
    );
    let upgrade = client.result("prompts/get", json!({"name": "check_upgrade", "arguments": {"module": "m", "chainId": "0", "file": "m.pact"}}));
    assert_says(&rescue["messages"][0]["content"]["text"], "\"KEY\"");
    for text in [
        &rescue["messages"][0]["content"]["text"],
        &upgrade["messages"][0]["content"]["text"],
        &client.info["instructions"],
    ] {
        let words = text
            .as_str()
            .unwrap()
            .split(|c: char| !c.is_ascii_lowercase() && c != '_');
        let named: Vec<_> = words.filter(|word| word.starts_with("chainweb_")).collect();
        assert!(
            !named.is_empty() && named.iter().all(|name| tools.contains(&json!(name))),
            "{named:?}"
        );
    }
}

#[test]
fn a_preflight_runs_in_one_request_even_on_a_chain_that_stands_still() {
    let (node, mut client) = devnet();
    node.state().idle_for(200_000);
    let signers = json!([{"publicKey": Key::sender00().public()}]);
    let arguments =
        json!({"chainId": "0", "code": "(+ 1 2)", "preflight": true, "signers": signers});
    assert_eq!(client.ok("chainweb_local", arguments)["result"], 3);
    assert_eq!(node.requests("/chainweb/").len(), 1);
}

#[test]
fn a_missing_module_is_known_in_the_words_of_pact_4_too() {
    let (node, mut client) = devnet();
    node.script_failure("(describe-module", "Module not found: free.gold");
    node.script_failure("(free.gold.details", "Cannot resolve free.gold.details");
    for (tool, arguments) in [
        (
            "chainweb_describe_module",
            json!({"chainId": "0", "module": "free.gold"}),
        ),
        (
            "chainweb_balance",
            json!({"account": "alice", "token": "free.gold"}),
        ),
    ] {
        assert_eq!(client.error(tool, arguments)["code"], "MODULE_NOT_FOUND");
    }
}
