use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "TOO_FEW_ARGS",
    title: "Call with too few arguments",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "A call that lacks arguments gives a function, which fails where a value is \
        needed. An `enforce` without its message is the usual case. Partial calls that \
        are bound by `let`, or handed to `map`, `filter`, `fold` and their like, are \
        fine.",
    fix: "Pass the missing arguments.",
    bad: "(defun check-amount (amount) (enforce (> amount 0.0)))",
    good: r#"(defun check-amount (amount) (enforce (> amount 0.0) "not positive"))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan
        .unit
        .native_calls()
        .chain(scan.unit.group(Group::Members))
    {
        let count = call.children().len();
        if let Some(arity) = call.arity().filter(|arity| count < *arity.start())
            && call.is_call()
            && needs_value(call)
            && !call.native().is_some_and(Native::is_checked_at_load)
        {
            report!(
                scan,
                call.span(),
                "`{}` takes {}, and gets {count}",
                call.label(),
                Arguments(arity)
            );
        }
    }
}

fn needs_value(call: Node) -> bool {
    match call.usage() {
        Usage::Function | Usage::Any => false,
        Usage::Result => call.owner().syntax().is_some(),
        // With no arguments at all, it fails silently: CHECK_NEVER_RUNS.
        Usage::Statement => !call.is_skipped() || call.member().is_some_and(Member::is_capability),
        Usage::Value | Usage::Deferred => true,
    }
}
