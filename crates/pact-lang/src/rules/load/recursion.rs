use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "RECURSION",
    title: "Definitions that refer to each other",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact has no recursion. It does not load a module whose definitions refer to each \
        other in a circle, even if the calls would never run.",
    fix: "Use `fold` or `map` over a list, or break the circle.",
    bad: "(defun power (n) (if (= n 0) 1 (* 2 (power (- n 1)))))",
    good: "(defun power (n) (fold (*) 1 (make-list n 2)))",
    check,
};

fn check(scan: &mut Scan) {
    for mut cycle in scan.unit.cycles() {
        cycle.sort_by_key(|member| member.id);
        let names = Names(cycle.iter().map(|member| member.name()));
        match *cycle {
            [only] => report!(scan, only.span(), "{names} refers to itself"),
            [first, ..] => report!(
                scan,
                first.span(),
                "{names} refer to each other in a circle"
            ),
            [] => continue,
        };
    }
}
