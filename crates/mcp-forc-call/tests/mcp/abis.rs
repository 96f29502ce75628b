//! Where ABIs come from, what is listed of them, and broken ones.

use serde_json::{Value, json};

use crate::support::tap::Tap;
use crate::support::{ABI, Bench, assert_error, examples, id, launch, playground, text, with};

fn abi_text() -> String {
    std::fs::read_to_string(examples().join(ABI)).unwrap()
}

fn abi_json() -> Value {
    serde_json::from_str(&abi_text()).unwrap()
}

fn list(abi: impl Into<Value>) -> Value {
    json!({"contract_id": id(1), "abi": abi.into()})
}

#[test]
fn the_example_contract_is_current() {
    let path = examples().join("playground.bin");
    if std::env::var_os("UPDATE_EXAMPLES").is_some() {
        std::fs::write(&path, playground::bytecode()).unwrap();
    }
    let is_current = std::fs::read(path).unwrap() == playground::bytecode();
    assert!(
        is_current,
        "run: UPDATE_EXAMPLES=1 cargo test -p mcp-forc-call the_example_contract"
    );
}

#[test]
fn the_listing_is_compact_and_complete() {
    let mut client = launch().start();
    let listing = client.ok("list_contract_functions", list(abi_text()));
    assert!(listing.to_string().len() < abi_text().len() / 2);
    assert_eq!(listing["total"], 20);
    let increment = json!({
        "signature": "increment(by: u64) -> u64",
        "mutability": "write",
        "payable": false,
        "doc": "Adds to the counter, and returns the new total.",
        "example": {"function": "increment", "function_args": ["1"]},
    });
    assert_eq!(listing["functions"][1], increment);
    assert_eq!(
        (
            &listing["functions"][4]["payable"],
            &listing["functions"][4]["mutability"]
        ),
        (&json!(true), &json!("pure"))
    );
    let types = json!([
        "enum Status { Active: bool, Pending: u64, Closed: () }",
        "struct Page<User> { owner: Identity, items: Vec<(User, Status)>, next: Option<u32> }",
        "struct User { name: String, age: u8 }",
    ]);
    assert_eq!(listing["types"], types);

    let page = client.ok(
        "list_contract_functions",
        with(list(abi_json()), json!({"offset": 1, "limit": 1})),
    );
    assert_eq!(page["functions"], json!([increment]));
    let one = client.ok(
        "list_contract_functions",
        with(list(abi_json()), json!({"function": "increment"})),
    );
    assert!(text(&one["functions"][0]["doc"]).ends_with("\n\nLogs `Incremented`."));
}

#[test]
fn every_listed_example_reaches_its_function() {
    let mut bench = Bench::new();
    let listing = bench.ok("list_contract_functions", list(ABI));
    let mut refused_by_the_contract = Vec::new();
    for example in listing["functions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|function| &function["example"])
    {
        let name = text(&example["function"]);
        let gas = if name == "spin" {
            json!(1000)
        } else {
            json!(null)
        };
        let arguments = with(
            json!({"contract_id": bench.contract, "abi": ABI, "gas_forwarded": gas}),
            example.clone(),
        );
        let answer = bench.call("call_contract", arguments);
        if answer.failed {
            assert!(
                text(&answer.json["code"]).starts_with("CALL_")
                    && !answer.json.to_string().contains("0x7b)"),
                "{}",
                answer.json
            );
            refused_by_the_contract.push(name);
        } else if name.starts_with("echo") {
            assert_eq!(answer.json["result"], example["function_args"][0]);
        }
    }
    assert_eq!(
        refused_by_the_contract,
        [
            "expect_count",
            "withdraw",
            "burn",
            "give_up",
            "relay",
            "spin"
        ]
    );
}

#[test]
fn the_short_form_and_a_bare_signature_need_no_abi_file() {
    let mut bench = Bench::new();
    let short = r#"{"functions":[{"name":"count","outputs":[{"type":"u64"}]}]}"#;
    assert_eq!(
        bench.run("count", json!([]), json!({"abi": short}))["result"],
        "0"
    );
    let payable =
        json!({"functions": [{"name": "deposit", "payable": true, "outputs": [{"type": "u64"}]}]});
    assert_eq!(
        bench.run("deposit", json!([]), json!({"abi": payable, "amount": 2}))["result"],
        "2"
    );
    for (signature, result) in [
        ("fn divide(a: u64, b: u64) -> u64;", "3"),
        ("divide(u64,u64)", "0x0000000000000003"),
    ] {
        assert_eq!(
            bench.run(signature, json!([7, 2]), json!({"abi": null}))["result"],
            result
        );
    }

    assert_error(
        &bench.fail("count", json!([]), json!({"abi": null})),
        "INVALID_ARGUMENT",
        "signature",
    );
    assert_error(
        &bench.fail("f(a: User)", json!([]), json!({})),
        "ABI_INVALID",
        "`User`",
    );
    assert_error(
        &bench.fail("f(a: u64", json!([]), json!({})),
        "ABI_INVALID",
        "expected `)`",
    );
    assert_error(
        &bench.fail(&format!("f{}", "(".repeat(100_000)), json!([]), json!({})),
        "ABI_INVALID",
        "nests",
    );
    assert_error(
        &bench.fail("Count", json!([]), json!({})),
        "FUNCTION_NOT_FOUND",
        "count, increment",
    );
}

#[test]
fn a_broken_abi_gets_an_answer_that_names_the_cause() {
    let changed = |pointer: &str, value: Value| {
        let mut abi = abi_json();
        *abi.pointer_mut(pointer).unwrap() = value;
        abi
    };
    // Each type holds the next one twice, so the first would expand to 2^40 members.
    let doubling = (0..40).map(|n| json!({"type": "(_, _)", "metadataTypeId": n, "components": vec![json!({"name": "", "typeId": n + 1}); 2]}));
    let bomb = with(
        abi_json(),
        json!({
            "metadataTypes": doubling.chain([json!({"type": "u8", "metadataTypeId": 40})]).collect::<Vec<_>>(),
            "concreteTypes": [{"type": "T", "concreteTypeId": "t", "metadataTypeId": 0}],
            "functions": [{"name": "f", "inputs": [], "output": "t"}],
        }),
    );
    let mut client = launch().start();
    for (abi, code, words) in [
        (
            changed("/functions/0/output", json!("nothing")),
            "ABI_INVALID",
            "type id nothing",
        ),
        (
            changed("/metadataTypes/6/components/0/typeId", json!(999)),
            "ABI_INVALID",
            "type id 999",
        ),
        (
            changed("/metadataTypes/16/components/0/typeId", json!(16)),
            "ABI_INVALID",
            "contains itself",
        ),
        (bomb, "ABI_INVALID", "expand"),
        (
            changed(
                "/metadataTypes/16/components/0/name",
                json!("n".repeat(300)),
            ),
            "ABI_INVALID",
            "256 bytes",
        ),
        (
            changed("/encodingVersion", json!("0")),
            "ABI_UNSUPPORTED",
            "encoding version 0",
        ),
        (
            changed("/programType", json!("script")),
            "ABI_UNSUPPORTED",
            "of a script",
        ),
        (
            json!({"types": [], "functions": []}),
            "ABI_UNSUPPORTED",
            "old layout",
        ),
        (
            json!({"functions": [{"name": "f", "input": []}]}),
            "ABI_INVALID",
            "unknown field `input`",
        ),
        (json!("{\"functions\": ["), "ABI_INVALID", "not valid JSON"),
        (json!(5), "INVALID_ARGUMENT", "an ABI must be"),
    ] {
        assert_error(
            &client.error("list_contract_functions", list(abi)),
            code,
            words,
        );
    }

    let listing = client.ok(
        "list_contract_functions",
        list(changed("/metadataTypes/2/type", json!("raw untyped ptr"))),
    );
    assert_eq!(listing["total"], 19);
    assert_eq!(
        listing["unusable"],
        json!(["echo_page: the type `raw untyped ptr` has no ABI encoding"])
    );
}

#[test]
fn a_type_alias_stands_for_its_type() {
    let mut abi = abi_json();
    let alias = json!({"type": "Amount", "concreteTypeId": "alias", "aliasOf": abi["functions"][0]["output"]});
    abi["concreteTypes"].as_array_mut().unwrap().push(alias);
    abi["functions"][0]["output"] = "alias".into();
    assert_eq!(
        launch().start().ok("list_contract_functions", list(abi))["functions"][0]["signature"],
        "count() -> u64"
    );
}

#[test]
fn files_are_read_only_in_the_workspace_and_never_echoed() {
    assert_error(
        &launch().start().error("list_contract_functions", list(ABI)),
        "WORKSPACE_NOT_SET",
        "FORC_CALL_WORKSPACE_ROOT",
    );

    let mut bench = Bench::undeployed(launch());
    bench.write(
        "mon ABI é.JSON",
        format!("\u{feff}{}", abi_text().replace('\n', "\r\n")),
    );
    assert_eq!(
        bench.ok("list_contract_functions", list("mon ABI é.JSON"))["total"],
        20
    );

    bench.write("token.json", "\"hunter2\"");
    bench.write("notes.txt", abi_text());
    let error = bench.error("list_contract_functions", list("token.json"));
    assert!(
        error["code"] == "ABI_INVALID" && !error.to_string().contains("hunter2"),
        "{error}"
    );
    assert_error(
        &bench.error("list_contract_functions", list("notes.txt")),
        "INVALID_FILE_TYPE",
        ".json",
    );

    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("a.json"), abi_text()).unwrap();
    let climbing = format!("../{}/a", outside.path().file_name().unwrap().display());
    for stem in [climbing, outside.path().join("a").display().to_string()] {
        let (json, bin) = (format!("{stem}.json"), format!("{stem}.bin"));
        for (tool, arguments) in [
            ("list_contract_functions", list(json.as_str())),
            (
                "call_contract",
                with(list(json.as_str()), json!({"function": "count"})),
            ),
            (
                "call_contract",
                with(
                    list(ABI),
                    json!({"function": "count", "abis": {id(2): json}}),
                ),
            ),
            (
                "get_execution_trace",
                json!({"trace_events": [], "total_gas": 0, "abis": {id(2): json}}),
            ),
            ("get_transaction", json!({"tx_hash": id(2), "abi": json})),
            ("deploy_contract", json!({"bytecode": bin})),
            (
                "deploy_contract",
                json!({"bytecode": "playground.bin", "storage_slots": json}),
            ),
        ] {
            assert_error(
                &bench.error(tool, arguments),
                "FILE_OUTSIDE_WORKSPACE",
                "outside",
            );
        }
    }
}

#[test]
fn an_abi_is_fetched_once_from_a_listed_origin_and_from_no_other() {
    let (listed, unlisted) = (
        Tap::answering("200 OK", &abi_text()),
        Tap::answering("200 OK", &abi_text()),
    );
    let redirecting = Tap::answering(
        &format!("307 Temporary Redirect\r\nlocation: {}", unlisted.url()),
        "",
    );
    let missing = Tap::answering("404 Not Found", "no");
    let origins = [&listed, &redirecting, &missing].map(Tap::url).join(", ");
    let mut client = launch().env("FORC_CALL_ALLOWED_ORIGINS", origins).start();
    for _ in 0..2 {
        assert_eq!(
            client.ok("list_contract_functions", list(listed.url() + "/abi.json"))["total"],
            20
        );
    }
    assert_eq!(listed.take().len(), 1);

    assert_error(
        &client.error("list_contract_functions", list(missing.url())),
        "ABI_FETCH_FAILED",
        "404",
    );
    for tap in [&unlisted, &redirecting] {
        assert_error(
            &client.error("list_contract_functions", list(tap.url())),
            "NETWORK_ALLOWLIST_VIOLATION",
            &tap.url(),
        );
    }
    assert!(unlisted.take().is_empty());
}

#[test]
fn an_empty_struct_has_no_metadata_and_takes_no_bytes() {
    let mut bench = Bench::new();
    let abi = json!({
        "programType": "contract", "specVersion": "1.2", "encodingVersion": "1",
        "concreteTypes": [{"type": "struct lib::Marker", "concreteTypeId": "a"}, {"type": "u64", "concreteTypeId": "b"}],
        "metadataTypes": [],
        "functions": [{"name": "increment", "output": "b", "inputs": [
            {"name": "marker", "concreteTypeId": "a"}, {"name": "by", "concreteTypeId": "b"},
        ]}],
    });
    for marker in [json!({}), json!("{}")] {
        assert_eq!(
            bench.run("increment", json!([marker, 3]), json!({"abi": abi}))["result"],
            "3"
        );
    }
}

#[test]
fn a_signature_may_be_pasted_with_its_attributes() {
    let mut bench = Bench::new();
    for (signature, abi) in [
        (
            "#[storage(read, write)]\n#[payable]\nfn deposit() -> u64;",
            None,
        ),
        ("#[storage(read), payable] fn deposit() -> u64", None),
        ("#[storage(read)] fn deposit() -> Unknown", Some(ABI)),
    ] {
        assert_eq!(
            bench.run(signature, json!([]), json!({"abi": abi, "amount": 2}))["result"],
            "2"
        );
    }
    let error = bench.fail(
        "#[storage(read)] fn deposit()",
        json!([]),
        json!({"abi": null, "amount": 2}),
    );
    assert_error(&error, "NOT_PAYABLE", "deposit");
}
