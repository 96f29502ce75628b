use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "DEFCONST_DB_ACCESS",
    title: "Constant that uses a table",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "A constant is computed while the module loads, when no table can be used. The \
        deployment fails.",
    fix: "Make it a function.",
    bad: r#"(defconst RESERVE (at "balance" (read accounts "reserve")))"#,
    good: r#"(defun reserve () (at "balance" (read accounts "reserve")))"#,
    check,
};

fn check(scan: &mut Scan) {
    let table_access = Effects::of(&[Effect::Read, Effect::Write, Effect::Scan]);
    for constant in scan
        .unit
        .members()
        .filter(|it| it.is_constant() && it.module().is_some())
    {
        if let Some(trail) = constant.trail(table_access) {
            report!(
                scan,
                trail.start.span(),
                "the constant `{}` runs `{}` while the module loads",
                constant.name(),
                trail.site.label()
            )
            .path(&trail.path());
        }
    }
}
