use crate::rules::prelude::*;
use Native::{EmitEvent, FoldDb, Keys, Select, WithCapability};
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "FOREIGN_MODULE_ADMIN",
    title: "Another module's table or capability used directly",
    category: Category::Migration,
    severity: Severity::High,
    severity_note: Some("Medium for a read, which a node may allow in a `/local` call."),
    description: "Touching another module's table, or acquiring or emitting its capability, takes \
        that module's admin. Pact 4 tried to obtain it by itself; Pact 5 fails unless \
        `acquire-module-admin` came first. A module that calls `acquire-module-admin` \
        anywhere is not reported.",
    fix: "Call a function of that module, or `(acquire-module-admin the-module)` first.",
    bad: r#"(defun funds (id) (at "balance" (read coin.coin-table id)))"#,
    good: "(defun funds (id) (coin.get-balance id))",
    check,
};

fn check(scan: &mut Scan) {
    let unit = scan.unit;
    let module_of = |node: Node| node.owner().module().map(|module| module.id);
    let admins: HashSet<_> = unit
        .calls(&[Native::AcquireModuleAdmin])
        .map(module_of)
        .collect();
    for call in unit.calls(Native::KEYED).chain(unit.calls(&[
        Keys,
        Select,
        FoldDb,
        WithCapability,
        EmitEvent,
    ])) {
        if let Some(subject) = call.child(0)
            && is_foreign(subject, call)
            && !admins.contains(&module_of(call))
        {
            let only_reads = matches!(call.own_effect(), Some(Effect::Read | Effect::Scan));
            report!(
                scan,
                call.span(),
                "`{}` of `{}` needs the admin of that module",
                call.label(),
                subject.label()
            )
            .severity_if(only_reads, Severity::Medium);
        }
    }
}

fn is_foreign(subject: Node, call: Node) -> bool {
    let Some(module) = call.owner().module() else {
        return false;
    };
    match (subject.member(), subject.name()) {
        (Some(member), _) => {
            (member.is_table() || member.is_capability()) && !member.is_beside(call.owner())
        }
        (None, Some(Name::Qualified { module: named, .. })) => {
            let wants_call = call.is_any(&[WithCapability, EmitEvent]);
            named.name != module.name() && subject.is_call() == wants_call
        }
        _ => false,
    }
}
