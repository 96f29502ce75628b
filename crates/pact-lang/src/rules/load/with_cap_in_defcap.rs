use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "WITH_CAP_IN_DEFCAP",
    title: "Capability acquired inside a capability",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "Pact does not load a `defcap` that holds `with-capability`. If it reaches that \
        form through a function, or reaches `install-capability`, acquiring it fails.",
    fix: "Use `compose-capability` in the `defcap`, and install capabilities outside it.",
    bad: "(defcap PAUSE () (with-capability (ADMIN) true))",
    good: "(defcap PAUSE () (compose-capability (ADMIN)))",
    check,
};

fn check(scan: &mut Scan) {
    let forbidden = Effects::of(&[Effect::Acquire, Effect::Install]);
    for cap in scan
        .unit
        .members()
        .filter(|it| it.is_capability() && it.effects().has(forbidden))
    {
        // A composed capability has its own finding.
        let trails = cap
            .trails()
            .filter(|it| forbidden.has(it.effect()) && !it.start.is(Native::ComposeCapability));
        for trail in trails {
            report!(
                scan,
                trail.start.span(),
                "`{}` cannot run while `{}` is being acquired",
                trail.site.label(),
                cap.name()
            )
            .path(&trail.path());
        }
    }
}
