use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "DUPLICATE_DEFINITION",
    title: "Two definitions with one name",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "All members of a module or interface share one set of names, whatever their \
        kinds. Pact does not load it.",
    fix: "Rename or remove one of them.",
    bad: "(defun accounts () (keys accounts))",
    good: "(defun account-ids () (keys accounts))",
    check,
};

fn check(scan: &mut Scan) {
    for member in scan.unit.members() {
        let first = member
            .module()
            .and_then(|module| module.member(member.name()));
        if let Some(first) = first.filter(|&first| first != member) {
            let line = scan.unit.source.lines().line(first.span().start);
            report!(
                scan,
                member.span(),
                "`{}` is already defined on line {line}",
                member.name()
            );
        }
    }
}
