use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "EMIT_NON_EVENT",
    title: "Event from a plain capability",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "`emit-event` fails unless the capability is `@event` or `@managed`.",
    fix: "Add `@event` to the capability.",
    bad: "(defcap OPENED (id) true)
(defun announce (id) (emit-event (OPENED id)))",
    good: "(defcap OPENED (id) @event true)
(defun announce (id) (emit-event (OPENED id)))",
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::EmitEvent]) {
        if let Some(cap) = call.capability().filter(|cap| cap.meta().is_none()) {
            report!(
                scan,
                call.span(),
                "`{}` is neither `@event` nor `@managed`",
                cap.name()
            );
        }
    }
}
