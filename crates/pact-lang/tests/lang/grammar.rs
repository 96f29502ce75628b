//! What Pact's grammar accepts and refuses.

use pact_lang::syntax::{
    Dialect, ErrorKind, Item, LineIndex, MAX_NESTING, Position, Storage, TokenKind, lex, parse,
};

fn accepts(source: &str) -> bool {
    let storage = Storage::default();
    parse(source, Dialect::Pact, &storage).errors.is_empty()
}

fn reprinted(source: &str) -> String {
    let storage = Storage::default();
    let file = parse(source, Dialect::Pact, &storage);
    assert_eq!(file.errors, [], "{source}");
    let exprs = file.items.iter().map(|item| match item {
        Item::Expr(expr) => expr.to_string(),
        other => panic!("not an expression: {other:?}"),
    });
    exprs.collect::<Vec<_>>().join(" | ")
}

/// Each line is `accept` or `reject`, as Pact 5.4's parser answered, and then the source.
#[test]
fn agrees_with_pact() {
    for case in include_str!("../fixtures/grammar.txt").lines() {
        let (verdict, source) = case.split_once(' ').unwrap();
        assert_eq!(accepts(source), verdict == "accept", "{case}");
    }
}

#[test]
fn takes_the_longest_token() {
    assert_eq!(
        reprinted("-1 -1a 1-1 1 . 5 m . f 'a?"),
        r#"-1 | -1a | 1 | -1 | 1.5 | m.f | "a" | ?"#
    );
}

#[test]
fn sees_only_the_low_byte_outside_strings() {
    assert_eq!(reprinted("1 ; note \u{10a} 2"), "1 | 2");
    assert_eq!(reprinted("\u{128}f \"\u{122}\")"), "(f \"\u{122}\")");
    assert_eq!(lex("\u{16c}et").tokens[0].kind, TokenKind::Let);
}

#[test]
fn a_lone_carriage_return_does_not_end_a_comment() {
    assert_eq!(reprinted("1 ; note\r 2\r\n3"), "1 | 3");
}

#[test]
fn decodes_strings() {
    let storage = Storage::default();
    let file = parse("\"a\\n\\\"\\\r\n   \\b\"", Dialect::Pact, &storage);
    assert_eq!(
        file.expressions().next().unwrap().as_string().unwrap(),
        "a\n\"b"
    );
}

#[test]
fn prints_structure_and_not_layout() {
    let source =
        "(let* ((a:[object{m.s}] [1, 'b])) ; c\n (bind {,'k:a} {'k := v} (lambda (x) r::f)))";
    let expected =
        r#"(let* ((a:[object{m.s}] [1 "b"])) (bind {"k": a} {"k" := v} (lambda (x) r::f)))"#;
    assert_eq!(reprinted(source), expected);
}

#[test]
fn only_scripts_define_outside_a_module() {
    let storage = Storage::default();
    let source = "(defun f () 1) (defconst C 1)";
    assert_eq!(parse(source, Dialect::Repl, &storage).errors, []);
    assert!(!accepts(source));
    assert_eq!(
        parse("(defcap C () true)", Dialect::Repl, &storage)
            .errors
            .len(),
        1
    );
}

#[test]
fn walks_in_source_order() {
    let storage = Storage::default();
    let file = parse(
        "(module m G (defun f () (let ((a b)) [c {'k: d}]))) (e)",
        Dialect::Pact,
        &storage,
    );
    let names: Vec<_> = file
        .expressions()
        .filter_map(|expr| expr.as_bare_name())
        .collect();
    assert_eq!(names, ["b", "c", "d", "e"]);
}

#[test]
fn modules_know_their_namespace() {
    let storage = Storage::default();
    let source = "(interface a (defun f ())) (namespace 'free) (module b G (defun f () 1))";
    let file = parse(source, Dialect::Pact, &storage);
    let names: Vec<_> = file
        .modules()
        .map(|(ns, module)| (ns, module.name.text))
        .collect();
    assert_eq!(names, [(None, "a"), (Some("free"), "b")]);
}

#[test]
fn columns_count_characters() {
    let source = "é\r\n\"日本\" x";
    let offset = source.find('x').unwrap() as u32;
    assert_eq!(
        LineIndex::new(source).position(offset),
        Position { line: 2, column: 6 }
    );
}

#[test]
fn nesting_is_limited_and_fits_a_small_stack() {
    let storage = Storage::default();
    let shapes = [
        ("(f ", ")"),
        ("[", "]"),
        ("{'k:", "}"),
        ("(let ((a 1)) ", ")"),
        ("(lambda () ", ")"),
    ];
    let run = move || {
        for (open, close) in shapes {
            let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
            assert!(!reprinted(&nested(MAX_NESTING - 1)).is_empty());
            let errors = parse(&nested(50_000), Dialect::Pact, &storage).errors;
            assert_eq!(errors[0].kind, ErrorKind::Limit);
        }
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}
