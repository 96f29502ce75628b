use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "DUPLICATE_KEY",
    title: "Repeated key or parameter",
    category: Category::Silent,
    severity: Severity::Medium,
    severity_note: None,
    description: "An object, a schema or a list of parameters has the same name twice. The last \
        one wins without a word.",
    fix: "Rename or remove one of them.",
    bad: r#"(defun limits () {"low": 1, "low": 10})"#,
    good: r#"(defun limits () {"low": 1, "high": 10})"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let mut names = Vec::new();
    for object in unit.group(Group::Objects) {
        names.extend(object.fields().map(|(key, _)| (key.raw, key.span)));
        report_repeats(scan, &mut names);
    }
    for member in unit.members() {
        names.extend(
            member
                .params()
                .iter()
                .map(|it| (it.name.text, it.name.span)),
        );
        report_repeats(scan, &mut names);
    }
}

/// Leaves `names` empty.
fn report_repeats(scan: &mut Scan, names: &mut Vec<(&str, Span)>) {
    names.sort_unstable_by_key(|&(name, span)| (name.len(), name, span));
    for [(first, _), (name, span)] in names.array_windows() {
        if first == name && *name != "_" {
            report!(
                scan,
                *span,
                "`{name}` is repeated, and hides the earlier one"
            );
        }
    }
    names.clear();
}
