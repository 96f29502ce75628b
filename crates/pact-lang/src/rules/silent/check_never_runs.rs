use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "CHECK_NEVER_RUNS",
    title: "Function named but never run",
    category: Category::Silent,
    severity: Severity::Critical,
    severity_note: None,
    description: "A statement names a function, or calls it with none of the arguments that it \
        needs. That only makes a closure, which Pact drops without an error, so whatever \
        the function checks goes unchecked.",
    fix: "Call it, with its arguments.",
    bad: r#"(defun check-open () (enforce false "closed"))
(defun buy () check-open "bought")"#,
    good: r#"(defun check-open () (enforce false "closed"))
(defun buy () (check-open) "bought")"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let nodes = unit
        .native_calls()
        .chain(unit.group(Group::Members))
        .chain(unit.group(Group::Builtins));
    for node in nodes.filter(|it| it.is_skipped()) {
        let is_error = node.native().is_some_and(Native::is_checked_at_load)
            || (node.is_call() && node.member().is_some_and(Member::is_capability));
        if !is_error {
            let fault = if node.is_call() {
                "gets no arguments"
            } else {
                "is not called"
            };
            report!(
                scan,
                node.span(),
                "`{}` {fault}, so it never runs",
                node.label()
            );
        }
    }
}
