//! Arguments that do not fit, and results. The guides' examples cover those that fit.

use serde_json::{Value, json};

use crate::support::{Bench, assert_error, id};

fn echo(ty: &str) -> String {
    format!("echo(x: {ty}) -> {ty}")
}

#[test]
fn a_misfit_names_the_argument_the_place_and_the_type() {
    let mut bench = Bench::undeployed(crate::support::launch());
    let above_2_53: Value = serde_json::from_str("9007199254740993").unwrap();
    for (ty, value, words) in [
        (
            "[u64; 10]",
            json!("[1,2]"),
            "`x`: expected [u64; 10], but got 2 items, not 10",
        ),
        ("(u64, bool)", json!("(1)"), "got 1 items, not 2"),
        ("(u64, bool)", json!([1, true, 3]), "got 3 items, not 2"),
        ("Vec<u64>", json!("[1,,2]"), "item 1 is empty"),
        ("Vec<u64>", json!("[1, (2]"), "`)` is missing"),
        ("Vec<str>", json!("[\"]"), "a quote is never closed"),
        (
            "Vec<(u8, u8)>",
            json!([[1, 2], [3, 256]]),
            "`x[1][1]`: expected u8, but it is above the largest, 255",
        ),
        ("u64", above_2_53, "send it as a string"),
        ("u64", json!(1e300), "send it as a string"),
        ("u64", json!("18446744073709551616"), "above the largest"),
        (
            "u256",
            json!(format!("0x1{}", "0".repeat(64))),
            "above the largest",
        ),
        ("u256", json!(""), "not a whole number"),
        ("u64", json!(-1), "not a whole number"),
        ("u64", json!(1.5), "not a whole number"),
        ("bool", json!(1), "got a number"),
        ("str[2]", json!("abc"), "got 3 bytes, not 2"),
        ("String", json!(5), "got a number"),
        ("b256", json!("0x1234"), "4 hex digits, not 64"),
        ("Bytes", json!("0x123"), "odd number"),
        ("Identity", json!(id(1)), "variants (Address, ContractId)"),
        ("Option<u8>", json!("Some(300)"), "`x.Some`: expected u8"),
        ("()", json!(5), "write null"),
    ] {
        assert_error(
            &bench.fail(&echo(ty), json!([value]), json!({})),
            "ARGUMENT_MISMATCH",
            words,
        );
    }
    let page = json!({"owner": {"Address": id(1)}, "items": [[{"name": "a", "age": "old"}, "Closed"]], "next": null});
    for (function, values, words) in [
        (
            "echo_user",
            json!(["{Ann}"]),
            "got 1 members, not 2 (its fields: name, age)",
        ),
        ("echo_user", json!(["{Ann, 7, 8}"]), "got 3 members"),
        ("echo_user", json!([{"name": "Ann"}]), "`age` is missing"),
        (
            "echo_user",
            json!([{"name": "Ann", "age": 7, "pet": 1}]),
            "no field `pet`",
        ),
        ("echo_user", json!(["{name: Ann, 7}"]), "name all or none"),
        (
            "echo_user",
            json!(["{name: Ann, age: 7, age: 8}"]),
            "given twice",
        ),
        ("echo_status", json!(["Pending"]), "Pending needs a value"),
        ("echo_status", json!(["(3:())"]), "Active, Pending, Closed"),
        (
            "echo_page",
            json!([page]),
            "`page.items[0][0].age`: expected u8",
        ),
        (
            "divide",
            json!([1]),
            "divide(a: u64, b: u64) -> u64 takes 2 argument(s), but function_args has 1",
        ),
    ] {
        assert_error(
            &bench.fail(function, values, json!({})),
            "ARGUMENT_MISMATCH",
            words,
        );
    }
}

#[test]
fn an_object_sent_as_text_goes_by_its_field_names() {
    let mut bench = Bench::new();
    for text in [
        r#"{"age":7,"name":"A, \"B\"\n"}"#,
        "{age: 7, name: \"A, \\\"B\\\"\n\"}",
    ] {
        assert_eq!(
            bench.read("echo_user", json!([text])),
            json!({"name": "A, \"B\"\n", "age": 7})
        );
    }
}

#[test]
fn text_arrives_as_it_was_written() {
    let mut bench = Bench::new();
    for text in ["\"", " a ", "", "né 😀", "\"a\" and \"b\"", "[1, 2]"] {
        assert_eq!(bench.read(&echo("String"), json!([text])), text);
    }
}

#[test]
fn a_vector_past_the_sdks_limit_of_tokens_works() {
    let mut bench = Bench::new();
    let long = json!(vec![7; 12_000]);
    let answer = bench.run("echo(x: Vec<u8>)", json!([long]), json!({"abi": null}));
    assert_eq!(
        answer["result"],
        format!("0x{:016x}{}", 12_000, "07".repeat(12_000))
    );
    let too_long = "ab".repeat(200_000);
    assert_error(
        &bench.fail(&echo("Bytes"), json!([too_long]), json!({})),
        "TRANSACTION_TOO_LARGE",
        "bytes",
    );
}

#[test]
fn a_result_that_is_not_of_the_declared_type_is_an_error_and_stops_a_live_call() {
    let mut bench = Bench::new();
    // As a length, this would ask for eight exabytes.
    let error = bench.fail(
        "echo(x: u64) -> Bytes",
        json!([i64::MAX.to_string()]),
        json!({}),
    );
    assert_error(&error, "RESULT_MISMATCH", "8 bytes that are not a Bytes");
    let error = bench.fail(
        "increment(by: u64) -> u32",
        json!([1]),
        json!({"abi": null, "mode": "live"}),
    );
    assert_error(&error, "RESULT_MISMATCH", "not a u32");
    assert_eq!(bench.read("count", json!([])), "0");
}

#[test]
fn amounts_keep_their_digits() {
    let mut bench = Bench::new();
    assert_eq!(
        bench.run("deposit", json!([]), json!({"amount": "9007199254740993"}))["result"],
        "9007199254740993"
    );
    for amount in [
        json!(9_007_199_254_740_993u64),
        json!("1.5"),
        json!(-1),
        json!("18446744073709551616"),
    ] {
        assert_error(
            &bench.fail("deposit", json!([]), json!({"amount": amount})),
            "INVALID_ARGUMENT",
            "`amount`",
        );
    }
}
