use crate::rules::prelude::*;
use crate::syntax::{CapabilityMeta, Param, Type};
use foldhash::HashSet;

pub const RULE: Rule = Rule {
    id: "INTERFACE_MISMATCH",
    title: "Module does not match its interface",
    category: Category::Load,
    severity: Severity::Critical,
    severity_note: None,
    description: "A module must define every function, capability and pact of an interface that it \
        implements, with the same types, the same parameter names and the same \
        `@managed` or `@event`. Pact does not load it otherwise.",
    fix: "Copy the signature from the interface.",
    bad: r#"(interface priced (defun price:decimal (item:string)))
(module shop "owners"
  (implements priced)
  (defun price:decimal (id:string) 1.0))"#,
    good: r#"(interface priced (defun price:decimal (item:string)))
(module shop "owners"
  (implements priced)
  (defun price:decimal (item:string) 1.0))"#,
    check,
};

/// How many missing members are named.
const MAX_MISSING: usize = 8;

fn check(scan: &mut Scan) {
    for module in scan.unit.modules() {
        let mut seen = HashSet::default();
        for (form, interface) in module
            .interfaces()
            .filter(|(form, _)| seen.insert(form.interface))
        {
            let mut missing = Vec::new();
            for wanted in interface.duties() {
                if !module.defines(wanted.name()) {
                    missing.push(wanted.name());
                    if missing.len() == MAX_MISSING {
                        break;
                    }
                } else if let Some(member) = module.member(wanted.name())
                    && let Some(what) = difference(member, wanted)
                {
                    report!(
                        scan,
                        member.span(),
                        "`{}` differs from `{}` in {what}",
                        member.name(),
                        form.interface
                    );
                }
            }
            if !missing.is_empty() {
                report!(
                    scan,
                    form.span,
                    "the module lacks {} of `{}`",
                    Names(missing.iter().copied()),
                    form.interface
                );
            }
        }
    }
}

fn difference(member: Member, wanted: Member) -> Option<&'static str> {
    let (ours, theirs) = (member.signature(), wanted.signature()?);
    let Some(ours) = ours.filter(|_| {
        member.syntax().map(|it| it.keyword()) == wanted.syntax().map(|it| it.keyword())
    }) else {
        return Some("its kind");
    };
    let all = |same: fn(&Param, &Param) -> bool| {
        ours.params
            .iter()
            .zip(theirs.params)
            .all(|(a, b)| same(a, b))
    };
    if ours.params.len() != theirs.params.len() {
        Some("the number of its parameters")
    } else if !all(|a, b| a.name.text == b.name.text) {
        Some("the names of its parameters")
    } else if !all(|a, b| same_type(a.ty.as_ref(), b.ty.as_ref())) {
        Some("the types of its parameters")
    } else if !same_type(ours.returns.as_ref(), theirs.returns.as_ref()) {
        Some("its return type")
    } else {
        (!same_meta(member.meta(), wanted.meta())).then_some("`@managed` or `@event`")
    }
}

/// Schemas and interfaces are compared by the last part of their names.
fn same_type(a: Option<&Type>, b: Option<&Type>) -> bool {
    match (a, b) {
        (None, None) => true,
        (Some(a @ Type::Primitive(_)), Some(b @ Type::Primitive(_))) => Ty::of(a) == Ty::of(b),
        (Some(Type::List(a)), Some(Type::List(b))) => same_type(Some(a), Some(b)),
        (Some(Type::Object(a)), Some(Type::Object(b)))
        | (Some(Type::Table(a)), Some(Type::Table(b))) => a.member() == b.member(),
        (Some(Type::Module(a)), Some(Type::Module(b))) => {
            a.iter().map(|it| it.name).collect::<HashSet<_>>()
                == b.iter().map(|it| it.name).collect()
        }
        _ => false,
    }
}

fn same_meta(ours: Option<CapabilityMeta>, wanted: Option<CapabilityMeta>) -> bool {
    use CapabilityMeta::{Event, Managed, ManagedOnce};
    match (ours, wanted) {
        (None, None)
        | (Some(Event), Some(Event))
        | (Some(Managed { .. } | ManagedOnce), Some(ManagedOnce)) => true,
        (
            Some(Managed {
                param: a,
                manager: f,
            }),
            Some(Managed {
                param: b,
                manager: g,
            }),
        ) => a.text == b.text && f.member() == g.member(),
        _ => false,
    }
}
