//! Each issue at its true place, and what mending it gives.

use pact_lang::format::{
    self,
    IssueKind::{self, *},
};

#[track_caller]
fn check(source: &str, issues: &[(u32, u32, IssueKind)], fixed: &str) {
    let found = format::check(source);
    let found: Vec<_> = found
        .iter()
        .map(|it| (it.line, it.column, it.kind))
        .collect();
    assert_eq!(found, issues);
    assert_eq!(format::fix(source), fixed);
}

#[test]
fn clean_files_stay_as_they_are() {
    for source in ["", "\n", "(a)\n", "(a)\n\n", "\n(a)\n\n(é \"\t \")\n"] {
        check(source, &[], source);
    }
}

#[test]
fn each_kind() {
    check("\u{feff}a\n", &[(1, 1, ByteOrderMark)], "a\n");
    check("a\nb\r\nc\r\n", &[(2, 2, CrlfLineEnding)], "a\nb\nc\n");
    check("a\nb", &[(2, 2, NoTrailingNewline)], "a\nb\n");
    check("a\n\"é\"  \n", &[(2, 4, TrailingWhitespace)], "a\n\"é\"\n");
    check("\ta\t; b\tc\n", &[(1, 1, TabCharacter)], "  a  ; b  c\n");
    check(
        "a\rb\r\r\rc\n",
        &[(1, 2, LoneCarriageReturn)],
        "a\nb\n\nc\n",
    );
    check("a\n\n\n\nb\n", &[(3, 1, ExcessBlankLines)], "a\n\nb\n");
}

#[test]
fn a_crlf_file_has_the_issues_of_its_lf_twin() {
    check(
        "a \r\n\r\n\r\nb\r\n",
        &[
            (1, 3, CrlfLineEnding),
            (1, 2, TrailingWhitespace),
            (3, 1, ExcessBlankLines),
        ],
        "a\n\nb\n",
    );
}

#[test]
fn a_lone_carriage_return_in_a_comment_is_not_mended() {
    let source = "; note\r(steal)\n";
    check(source, &[(1, 7, LoneCarriageReturn)], source);
    assert!(
        format::check(source)[0]
            .detail
            .as_ref()
            .unwrap()
            .contains("does not end the comment")
    );
}

#[test]
fn strings_are_left_alone_but_for_the_line_endings_of_a_gap() {
    let gap = "\"a\t\\ \n\n\n\t\\b\"\n";
    check(gap, &[], gap);
    check(&gap.replace('\n', "\r\n"), &[(1, 6, CrlfLineEnding)], gap);
}

#[test]
fn a_file_whose_strings_cannot_be_told_is_not_mended() {
    let source = "(a \"open\n\t(b) \n";
    check(
        source,
        &[(2, 5, TrailingWhitespace), (2, 1, TabCharacter)],
        source,
    );
}
