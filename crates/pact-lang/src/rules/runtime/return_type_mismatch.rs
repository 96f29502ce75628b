use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "RETURN_TYPE_MISMATCH",
    title: "Result of another type than declared",
    category: Category::Runtime,
    severity: Severity::High,
    severity_note: None,
    description: "Pact checks the declared type each time a function returns, and fails the call \
        if it differs. A table write gives a string, and `enforce` a bool.",
    fix: "Change the declared type, or end the function with a value of that type.",
    bad: r#"(defun reset:bool (id) (update accounts id {"balance": 0.0}))"#,
    good: r#"(defun reset:string (id) (update accounts id {"balance": 0.0}))"#,
    check,
};

fn check(scan: &mut Scan) {
    for function in scan
        .unit
        .members()
        .filter(|it| it.is_function() && !it.always_fails())
    {
        let declared = function.signature().and_then(|it| it.returns.as_ref());
        if let Some((declared, result)) = declared.zip(function.result())
            && let Some((result, found)) = mismatch(result, Ty::of(declared))
        {
            report!(
                scan,
                result.span(),
                "`{}` is declared to return `{declared}`, and this is {found}",
                function.name()
            );
        }
    }
}

/// The first branch of `result` that returns something other than `wanted`.
fn mismatch(result: Node<'_>, wanted: Ty) -> Option<(Node<'_>, Ty)> {
    if result.always_fails() {
        return None;
    }
    let result = result.outcome();
    match result.native() {
        Some(native @ (Native::If | Native::Cond)) => result
            .children()
            .skip(usize::from(native == Native::If))
            .find_map(|it| mismatch(it, wanted)),
        _ => result
            .ty()
            .filter(|&found| found != wanted)
            .map(|found| (result, found)),
    }
}
