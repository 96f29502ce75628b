use crate::rules::prelude::*;
use Native::{
    At, Divide, ParseTime, ReadDecimal, ReadInteger, ReadKeyset, ReadMsg, ReadString, StrToInt,
    Time,
};

pub const RULE: Rule = Rule {
    id: "TRY_UNCATCHABLE",
    title: "`try` around an error that it cannot catch",
    category: Category::Runtime,
    severity: Severity::Medium,
    severity_note: None,
    description: "`try` catches failed checks, missing rows and missing message data. It does not \
        catch a missing key or index in `at`, a division by zero, or text that \
        `str-to-int` or `time` cannot read, and the body here can fail in no other way.",
    fix: "Test for the case first, for example with `contains` or `length`.",
    bad: r#"(defun memo (payment) (try "" (at "memo" payment)))"#,
    good: r#"(defun memo (payment) (if (contains "memo" payment) (at "memo" payment) ""))"#,
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::Try]) {
        if let Some((_, body)) = call.operands()
            && body.effects() == Effects::NONE
            && !body
                .subtree()
                .rev()
                .any(|it| it.is(Native::Try) || may_be_caught(it))
            && let Some(risk) = body
                .subtree()
                .find(|it| it.is_any(&[At, Divide, StrToInt, Time, ParseTime]))
        {
            report!(
                scan,
                call.span(),
                "`try` does not catch a failure of `{}`",
                risk.label()
            );
        }
    }
}

fn may_be_caught(node: Node) -> bool {
    let is_other_call = node.native().is_none() && (node.is_call() || node.op() == Op::Apply);
    is_other_call || node.is_any(&[ReadMsg, ReadString, ReadInteger, ReadDecimal, ReadKeyset])
}
