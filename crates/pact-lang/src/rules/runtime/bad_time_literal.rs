use foldhash::HashSet;

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "BAD_TIME_LITERAL",
    title: "Time that `time` cannot read",
    category: Category::Runtime,
    severity: Severity::High,
    severity_note: None,
    description: "`time` reads only `YYYY-MM-DDTHH:MM:SSZ`, with no fraction and no other zone, \
        and fails on anything else.",
    fix: "Write the full form, such as `2030-01-31T00:00:00Z`, or use `parse-time`.",
    bad: r#"(defun deadline () (time "2031-06-30 12:00"))"#,
    good: r#"(defun deadline () (time "2031-06-30T12:00:00Z"))"#,
    check,
};

fn check(scan: &mut Scan) {
    // A constant may be long and used often.
    let mut seen = HashSet::default();
    for text in scan
        .unit
        .calls(&[Native::Time])
        .filter_map(|call| call.child(0))
    {
        if let ExprKind::String(literal) = text.constant().expr().kind
            && seen.insert(literal.raw.as_ptr())
            && !is_time(literal.raw)
        {
            report!(scan, text.span(), "`time` cannot read \"{}\"", literal.raw);
        }
    }
}

fn is_time(text: &str) -> bool {
    const SHAPE: &str = "-00-00T00:00:00Z";
    let year = text.trim().trim_start_matches(['-', '+']);
    let text = year.trim_start_matches(|c: char| c.is_ascii_digit());
    text.len() < year.len()
        && text.len() == SHAPE.len()
        && text.bytes().zip(SHAPE.bytes()).all(|(byte, shape)| {
            if shape == b'0' {
                byte.is_ascii_digit()
            } else {
                byte == shape
            }
        })
}
