use crate::rules::prelude::*;
use crate::syntax::Governance;

pub const RULE: Rule = Rule {
    id: "INVALID_GOVERNANCE_REF",
    title: "Governance that is no capability",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "The name after a module's own must be one of its capabilities, without \
        parameters. Pact does not load it otherwise.",
    fix: "Define it with `defcap` and no parameters, or put the name of a keyset in \
        quotes.",
    bad: "(module shop OWNERS
  (defcap OWNERS (keyset) (enforce-keyset keyset)))",
    good: r#"(module shop OWNERS
  (defcap OWNERS () (enforce-keyset "owners")))"#,
    check,
};

fn check(scan: &mut Scan) {
    for module in scan.unit.modules() {
        let Some(Governance::Capability(name)) = module.syntax().governance else {
            continue;
        };
        let fault = match module.member(name.text) {
            Some(member) if !member.is_capability() => "is not a `defcap`",
            Some(member) if !member.params().is_empty() => "has parameters",
            None if !module.defines(name.text) => "is not defined in the module",
            _ => continue,
        };
        report!(scan, name.span, "the governance `{}` {fault}", name.text);
    }
}
