//! Random types and values survive the trip from bytes to JSON and back, and from forc's spelling.

use fuels::core::codec::ABIEncoder;
use fuels::core::traits::Parameterize;
use fuels::types::param_types::{EnumVariants, ParamType};
use fuels::types::{Address, Identity, StaticStringToken, Token, U256};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{decode, encode_arguments, example};
use crate::abi::{Function, Mutability, option_payload};

/// Names that an `Option` or a string could mistake for its own.
const NAMES: [&str; 4] = ["Some", "None", "text", "owner"];

fn enumeration(name: &str, variants: Vec<(String, ParamType)>) -> ParamType {
    let enum_variants = EnumVariants::new(variants).unwrap();
    ParamType::Enum {
        name: name.into(),
        enum_variants,
        generics: vec![],
    }
}

fn any_type() -> impl Strategy<Value = ParamType> {
    use ParamType::*;
    let leaves = vec![
        Unit,
        Bool,
        U8,
        U16,
        U32,
        U64,
        U128,
        U256,
        B256,
        Bytes,
        RawSlice,
        String,
        StringSlice,
        StringArray(0),
        StringArray(4),
        Address::param_type(),
        Identity::param_type(),
    ];
    select(leaves).prop_recursive(4, 24, 4, |inner| {
        let members = (vec(inner.clone(), 1..4), 0..NAMES.len()).prop_map(|(types, first)| {
            let names = NAMES
                .iter()
                .cycle()
                .skip(first)
                .map(|name| name.to_string());
            names.zip(types).collect::<Vec<_>>()
        });
        prop_oneof![
            vec(inner.clone(), 1..4).prop_map(Tuple),
            (inner.clone(), 0..3usize).prop_map(|(element, length)| Array(element.into(), length)),
            inner.clone().prop_map(|element| Vector(element.into())),
            inner.prop_map(|some| enumeration(
                "Option",
                vec![("None".into(), Unit), ("Some".into(), some)]
            )),
            members.clone().prop_map(|fields| Struct {
                name: "S".into(),
                fields,
                generics: vec![]
            }),
            members.prop_map(|variants| enumeration("E", variants)),
        ]
    })
}

fn any_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "a",
        " ",
        "\"",
        ",",
        ":",
        "(",
        ")",
        "{",
        "}",
        "[",
        "\\n",
        "\n",
        "None",
        "Some(1)",
        "null",
        "(0:())",
        "{\"Some\":1}",
    ];
    vec(select(pieces), 0..4).prop_map(|pieces| pieces.concat())
}

fn any_token(ty: &ParamType) -> BoxedStrategy<Token> {
    let all = |types: Vec<&ParamType>| types.into_iter().map(any_token).collect::<Vec<_>>();
    match ty.clone() {
        ParamType::Unit => Just(Token::Unit).boxed(),
        ParamType::Bool => any::<bool>().prop_map(Token::Bool).boxed(),
        ParamType::U8 => any::<u8>().prop_map(Token::U8).boxed(),
        ParamType::U16 => any::<u16>().prop_map(Token::U16).boxed(),
        ParamType::U32 => any::<u32>().prop_map(Token::U32).boxed(),
        ParamType::U64 => prop_oneof![0..2u64, any::<u64>()]
            .prop_map(Token::U64)
            .boxed(),
        ParamType::U128 => any::<u128>().prop_map(Token::U128).boxed(),
        ParamType::U256 => any::<[u8; 32]>()
            .prop_map(|bytes| Token::U256(U256::from(bytes)))
            .boxed(),
        ParamType::B256 => any::<[u8; 32]>().prop_map(Token::B256).boxed(),
        ParamType::Bytes => vec(any::<u8>(), 0..5).prop_map(Token::Bytes).boxed(),
        ParamType::RawSlice => vec(any::<u8>(), 0..5).prop_map(Token::RawSlice).boxed(),
        ParamType::String => prop_oneof![any_text(), Just("é\u{1f600}".to_owned())]
            .prop_map(Token::String)
            .boxed(),
        ParamType::StringSlice => any_text()
            .prop_map(|text| Token::StringSlice(StaticStringToken::new(text, None)))
            .boxed(),
        ParamType::StringArray(length) => any_text()
            .prop_map(move |text| format!("{:length$.length$}", text.replace('\\', "/")))
            .prop_map(move |text| Token::StringArray(StaticStringToken::new(text, Some(length))))
            .boxed(),
        ParamType::Tuple(items) => all(items.iter().collect()).prop_map(Token::Tuple).boxed(),
        ParamType::Array(element, length) => vec(any_token(&element), length)
            .prop_map(Token::Array)
            .boxed(),
        ParamType::Vector(element) => vec(any_token(&element), 0..3)
            .prop_map(Token::Vector)
            .boxed(),
        ParamType::Struct { fields, .. } => all(fields.iter().map(|(_, ty)| ty).collect())
            .prop_map(Token::Struct)
            .boxed(),
        ParamType::Enum { enum_variants, .. } => (0..enum_variants.variants().len())
            .prop_flat_map(move |index| {
                let variants = enum_variants.clone();
                any_token(&variants.variants()[index].1).prop_map(move |payload| {
                    Token::Enum(Box::new((index as u64, payload, variants.clone())))
                })
            })
            .boxed(),
    }
}

/// `token` as forc spells it.
fn spell(token: &Token) -> String {
    let list = |items: &[Token]| items.iter().map(spell).collect::<Vec<_>>().join(", ");
    let quote = |text: &str| format!("\"{}\"", text.replace('"', "\\\""));
    match token {
        Token::Unit => "()".into(),
        Token::Bool(value) => value.to_string(),
        Token::U8(value) => value.to_string(),
        Token::U16(value) => value.to_string(),
        Token::U32(value) => value.to_string(),
        Token::U64(value) => value.to_string(),
        Token::U128(value) => value.to_string(),
        Token::U256(value) => format!("{value:#x}"),
        Token::B256(bytes) => hex::encode(bytes),
        Token::Bytes(bytes) | Token::RawSlice(bytes) => crate::ids::to_hex(bytes),
        Token::String(text) => quote(text),
        Token::StringArray(text) | Token::StringSlice(text) => {
            quote(text.get_encodable_str().unwrap())
        }
        Token::Tuple(items) => format!("({})", list(items)),
        Token::Array(items) | Token::Vector(items) => format!("[{}]", list(items)),
        Token::Struct(members) => format!("{{{}}}", list(members)),
        Token::Enum(chosen) => format!(
            "({}:{})",
            chosen.2.variants()[chosen.0 as usize].0,
            spell(&chosen.1)
        ),
    }
}

fn encode(ty: &ParamType, value: Value) -> Result<Vec<u8>, String> {
    let function = Function {
        name: "f".into(),
        inputs: vec![("x".into(), ty.clone())],
        output: None,
        payable: false,
        mutability: Mutability::Pure,
        doc: String::new(),
    };
    encode_arguments(&function, &[value]).map_err(|error| error.to_string())
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn values_round_trip((ty, token) in any_type().prop_flat_map(|ty| (Just(ty.clone()), any_token(&ty)))) {
        let bytes = ABIEncoder::default().encode(std::slice::from_ref(&token)).unwrap();
        let json = decode(&ty, &bytes).unwrap();
        prop_assert_eq!(encode(&ty, json.clone()), Ok(bytes.clone()), "as {}", json);
        prop_assert_eq!(encode(&ty, spell(&token).into()), Ok(bytes), "as {}", spell(&token));
    }

    #[test]
    fn examples_fit_their_type(ty in any_type()) {
        let value = example(&ty).unwrap();
        prop_assert_eq!(decode(&ty, &encode(&ty, value.clone()).unwrap()), Some(value));
    }

    #[test]
    fn any_bytes_that_decode_encode_back(ty in any_type(), bytes in vec(select(vec![0, 0, 0, 0, 1, 255]), 0..18)) {
        if let Some(json) = decode(&ty, &bytes) {
            prop_assert_eq!(encode(&ty, json), Ok(bytes));
        }
    }

    #[test]
    fn any_text_that_encodes_has_the_type(ty in any_type(), text in any_text()) {
        if let Ok(bytes) = encode(&ty, text.into()) {
            prop_assert!(decode(&ty, &bytes).is_some());
        }
    }
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let huge = (u64::MAX / 4).to_be_bytes();
    for ty in [
        ParamType::Bytes,
        ParamType::String,
        ParamType::Vector(ParamType::Unit.into()),
    ] {
        assert_eq!(decode(&ty, &huge), None);
    }
    assert_eq!(decode(&ParamType::StringArray(usize::MAX), &huge), None);
}

#[test]
fn some_is_named_only_where_it_must_be() {
    let ty = Option::<Option<u8>>::param_type();
    let (none, some) = (0u64.to_be_bytes(), 1u64.to_be_bytes());
    assert_eq!(
        decode(&ty, &[some, none].concat()),
        Some(json!({ "Some": null }))
    );
    let inner = option_payload(&ty).unwrap();
    assert_eq!(decode(inner, &[&some[..], &[7]].concat()), Some(json!(7)));
}
