use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "TRIVIAL_GOVERNANCE",
    title: "Governance that lets anyone in",
    category: Category::Security,
    severity: Severity::Critical,
    severity_note: None,
    description: "The governance capability cannot fail, so anyone can upgrade the module and \
        write to its tables. Its result is ignored: `false` grants it like `true`.",
    fix: "Enforce a keyset in it, or `(enforce false \"...\")` to freeze the module.",
    bad: "(module shop OWNERS
  (defcap OWNERS () true))",
    good: r#"(module shop OWNERS
  (defcap OWNERS () (enforce-keyset "owners")))"#,
    check,
};

fn check(scan: &mut Scan) {
    for cap in scan.unit.modules().filter_map(|module| module.governance()) {
        if !cap
            .effects()
            .has(Effects::REFUSALS | Effects::OPAQUE | Effect::Read)
        {
            report!(
                scan,
                cap.span(),
                "`{}` cannot fail, so anyone can upgrade the module",
                cap.name()
            );
        }
    }
}
