use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "INSTALL_UNMANAGED_CAP",
    title: "Unmanaged capability installed",
    category: Category::Migration,
    severity: Severity::High,
    severity_note: None,
    description: "Only a `@managed` capability can be installed. In Pact 5 the call fails for any \
        other.",
    fix: "Drop the `install-capability`, or make the capability `@managed`.",
    bad: "(defun prepare () (install-capability (ADMIN)))",
    good: "(defcap ONCE () @managed (compose-capability (ADMIN)))
(defun prepare () (install-capability (ONCE)))",
    check,
};

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(&[Native::InstallCapability]) {
        if let Some(cap) = call.capability().filter(|cap| !cap.is_managed()) {
            report!(
                scan,
                call.span(),
                "`{}` is not `@managed`, so it cannot be installed",
                cap.name()
            );
        }
    }
}
