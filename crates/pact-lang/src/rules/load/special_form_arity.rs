use crate::rules::prelude::*;
use Native::{
    Cond, CreateUserGuard, Do, EnforceOne, Error, If, Pure, Suspend, Try, WithCapability,
};

pub const RULE: Rule = Rule {
    id: "SPECIAL_FORM_ARITY",
    title: "Special form with the wrong arguments",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "`if` takes three arguments, `try` and `enforce-one` two, and `create-user-guard` \
        one call. `do`, `with-capability` and a binding need a body, and each case of \
        `cond` a test and one result. Pact does not load the module otherwise.",
    fix: "Add what is missing, or group several expressions with `(do ...)`.",
    bad: r#"(defun sign (n) (if (< n 0) "minus"))"#,
    good: r#"(defun sign (n) (if (< n 0) "minus" "plus"))"#,
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    for call in unit.calls(&[
        If,
        Try,
        EnforceOne,
        WithCapability,
        Do,
        Cond,
        CreateUserGuard,
        Suspend,
        Error,
        Pure,
    ]) {
        let (count, form) = (call.argument_count(), call.label());
        let Some(arity) = call.arity() else { continue };
        // `error` and `pure` are ordinary names before 5.3.
        if call.is_any(&[Error, Pure]) && scan.version < PactVersion::V5_3 {
            continue;
        }
        if count < *arity.start() && call.is_any(&[WithCapability, Do, Cond]) {
            report!(scan, call.span(), "`{form}` has no body");
        } else if !arity.contains(&count) {
            report!(
                scan,
                call.span(),
                "`{form}` takes {}, and has {count}",
                Arguments(arity)
            );
        } else if call.is(CreateUserGuard)
            && call
                .child(0)
                .is_some_and(|it| !it.is_call() && it.op() != Op::Apply)
        {
            report!(
                scan,
                call.span(),
                "`{form}` takes a call of a function, such as `(check id)`"
            );
        } else if call.is(Cond)
            && let Some(case) = call
                .children()
                .rev()
                .skip(1)
                .find(|it| it.op() != Op::Clause || it.operands().is_none())
        {
            report!(
                scan,
                case.span(),
                "each case of `cond` but the last is `(test result)`"
            );
        }
    }
    for binding in unit
        .group(Group::Bindings)
        .filter(|it| it.children().len() == 0)
    {
        if binding.parent().and_then(Node::last_child) == Some(binding) {
            report!(scan, binding.span(), "this binding has no body after it");
        }
    }
}
