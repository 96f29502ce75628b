use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "TABLE_SCAN_IN_WRITE_PATH",
    title: "Table scan in a function that writes",
    category: Category::Security,
    severity: Severity::Low,
    severity_note: None,
    description: "`keys`, `select` and `fold-db` cost a large fixed amount of gas, and more with \
        each row. A function that writes must run in a transaction, so it stops working \
        once the table is large.",
    fix: "Keep a counter or an index row, and leave scans to `/local` queries.",
    bad: r#"(defun open (guard)
  (insert accounts (int-to-str 10 (length (keys accounts))) {"balance": 0.0, "guard": guard}))"#,
    good: r#"(defun open (guard)
  (insert accounts (create-principal guard) {"balance": 0.0, "guard": guard}))"#,
    check,
};

fn check(scan: &mut Scan) {
    let does_both = |it: Member| it.effects().has(Effect::Write) && it.effects().has(Effect::Scan);
    for function in scan
        .unit
        .public_functions()
        .filter(|&it| does_both(it) && !it.always_fails())
    {
        if let Some(trail) = function.trail(Effect::Scan)
            && !trail.start.callee().is_some_and(does_both)
        {
            report!(
                scan,
                trail.start.span(),
                "`{}` writes, and its `{}` costs more gas with each row",
                function.name(),
                trail.site.label()
            )
            .path(&trail.path());
        }
    }
}
