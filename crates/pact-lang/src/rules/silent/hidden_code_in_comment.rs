use crate::format::comment_overruns;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "HIDDEN_CODE_IN_COMMENT",
    title: "Character that Pact reads as another",
    category: Category::Silent,
    severity: Severity::Critical,
    severity_note: Some("Low when it ends a comment and nothing follows on the line."),
    description: "Outside strings, Pact sees only the low byte of each character. One such as \
        U+010A or U+4E0A ends a comment, so the rest of the line runs as code that no \
        editor shows as code, and U+0128 opens a parenthesis. A lone carriage return does \
        the reverse: an editor ends the comment there, and Pact does not. No comment can \
        silence this rule.",
    fix: "Remove the character.",
    bad: "(defun fee ()
  1 ; one coin Ċ 100
)",
    good: "(defun fee ()
  1 ; one coin
)",
    check,
};

fn check(scan: &mut Scan) {
    let file = scan.unit.source.syntax();
    for overrun in comment_overruns(file) {
        report!(scan, overrun.span, "{overrun}")
            .fix("Replace the carriage return with a line feed.");
    }
    if file.source.is_ascii() {
        return;
    }
    // From each comment and string, all but its first character is only text.
    let is_text = |spans: &[Span], at: Span| {
        let before = spans.partition_point(|span| span.start < at.start);
        before
            .checked_sub(1)
            .and_then(|index| spans.get(index))
            .is_some_and(|it| it.contains(at))
    };
    let mut reported_line = 0;
    for (offset, c) in file.source.char_indices().filter(|(_, c)| !c.is_ascii()) {
        let span = Span::new(offset, offset + c.len_utf8());
        let read_as = char::from(c as u8);
        // The lexer refuses the others, which makes them syntax errors.
        let is_accepted =
            matches!(read_as, '\t'..='\r' | ' '..='~') && !matches!(read_as, '\\' | '`');
        if !is_accepted || is_text(&file.comments, span) || is_text(&file.strings, span) {
            continue;
        }
        let (code, line) = (u32::from(c), scan.unit.source.lines().line(span.start));
        if std::mem::replace(&mut reported_line, line) == line {
            continue;
        }
        if read_as == '\n' {
            let rest = Span {
                start: span.end,
                ..scan.unit.source.lines().line_span(line)
            }
            .text(file.source);
            report!(
                scan,
                span,
                "Pact reads U+{code:04X} as a line break, so the rest of the line is code"
            )
            .severity_if(rest.trim().is_empty(), Severity::Low);
        } else {
            report!(scan, span, "Pact reads U+{code:04X} as {read_as:?}");
        }
    }
}
