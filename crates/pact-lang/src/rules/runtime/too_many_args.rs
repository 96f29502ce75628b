use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "TOO_MANY_ARGS",
    title: "Call with too many arguments",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "A native, function or capability gets more arguments than it takes. The module \
        loads, and the call fails each time it runs. `*`, `=`, `and` and `or` take two.",
    fix: "Drop the extra arguments, or nest the calls.",
    bad: "(defun volume (w h d) (* w h d))",
    good: "(defun volume (w h d) (* w (* h d)))",
    check,
};

fn check(scan: &mut Scan) {
    for call in scan
        .unit
        .native_calls()
        .chain(scan.unit.group(Group::Members))
    {
        let count = call.argument_count();
        if let Some(arity) = call.arity().filter(|arity| count > *arity.end())
            && call.is_call()
            && call
                .native()
                .is_none_or(|it| it != Native::Add && !it.is_checked_at_load())
        {
            let note = if count > call.children().len() {
                ", counting the one from `map`"
            } else {
                ""
            };
            report!(
                scan,
                call.span(),
                "`{}` takes {}, and gets {count}{note}",
                call.label(),
                Arguments(arity)
            );
        }
    }
}
