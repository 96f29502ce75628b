//! What a module offers, and what each of its functions can do, without its code.

use std::collections::BTreeSet;

use crate::{
    Effect, Project, Reached, Source,
    syntax::{Def, DefKind, ExprKind, Module, ModuleName, Name, Type},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::heading::{brief, governance, heading};

/// The most that [`Project::reach`] is sure to list.
const MOST_REACHED: usize = 64;

/// A module or an interface.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ModuleOutline {
    /// With its namespace, where the source states one.
    pub name: String,
    /// `module` or `interface`.
    pub kind: &'static str,
    /// Starts at 1.
    pub line: u32,
    /// The capability, or in quotes the keyset, that decides who may upgrade it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub governance: Option<String>,
    /// The interfaces that it implements.
    pub implements: Vec<String>,
    /// The other modules and interfaces that it names.
    pub dependencies: Vec<String>,
    /// Its definitions.
    #[serde(flatten)]
    pub members: Option<Members>,
}

/// The definitions of a module, each sort in source order.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Members {
    /// Each `deftable`.
    pub tables: Vec<Definition>,
    /// Each `defschema`.
    pub schemas: Vec<Definition>,
    /// Each `defconst`.
    pub constants: Vec<Definition>,
    /// Each `defcap`.
    pub capabilities: Vec<Callable>,
    /// Each `defun` and `defpact`. Anyone can call one that `requires` nothing.
    pub functions: Vec<Callable>,
}

/// A definition without its docs and body.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// Its form on one line.
    pub signature: String,
    /// Starts at 1.
    pub line: u32,
}

/// A definition with what it may do on some path, itself or through what it calls. A list that
/// is empty is left out.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Callable {
    /// The definition.
    #[serde(flatten)]
    pub definition: Definition,
    /// The tables that it writes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    /// The guard and keyset checks that it runs, those in its capabilities included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<String>,
    /// The capabilities that it acquires or composes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub acquires: Vec<String>,
    /// The capabilities that its caller must hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// It may do more than is listed: it calls a module reference or a module that is out of
    /// sight, or it reaches too much to list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_do_more: bool,
}

/// The modules and interfaces of `source`, with no other file in sight.
pub fn outline(source: &Source) -> Vec<ModuleOutline> {
    let project = Project::new([source]);
    let modules = source.syntax().modules();
    modules
        .map(|(namespace, module)| ModuleOutline {
            members: Some(Members::new(&project, source, module)),
            ..ModuleOutline::without_members(source, namespace, module)
        })
        .collect()
}

impl ModuleOutline {
    /// What needs no analysis. `module` is one of `source`, in `namespace`.
    pub fn without_members(source: &Source, namespace: Option<&str>, module: &Module) -> Self {
        let name = ModuleName {
            namespace,
            name: module.name.text,
        };
        let implements = module.implements.iter();
        Self {
            name: brief(name),
            kind: match module.is_interface() {
                true => "interface",
                false => "module",
            },
            line: source.lines().line(module.span.start),
            governance: governance(module),
            implements: implements.map(|it| it.interface.to_string()).collect(),
            dependencies: dependencies(name, module),
            members: None,
        }
    }
}

impl Members {
    /// The definitions of `module`, which is one of `source`, which is one of `project`.
    pub fn new(project: &Project, source: &Source, module: &Module) -> Self {
        let mut members = Self::default();
        for def in &module.defs {
            let definition = Definition {
                name: def.name.text.to_owned(),
                signature: heading(def),
                line: source.lines().line(def.span.start),
            };
            let callable = |definition| Callable::new(definition, &project.reach(source, def));
            match def.kind {
                DefKind::Table { .. } => members.tables.push(definition),
                DefKind::Schema { .. } => members.schemas.push(definition),
                DefKind::Const { .. } => members.constants.push(definition),
                DefKind::Capability { .. } => members.capabilities.push(callable(definition)),
                DefKind::Function { .. } | DefKind::Pact { .. } => {
                    members.functions.push(callable(definition));
                }
            }
        }
        members
    }
}

impl Callable {
    fn new(definition: Definition, reached: &[Reached]) -> Self {
        let list = |effects: &[Effect]| {
            let mut names = Vec::new();
            for it in reached.iter().filter(|it| effects.contains(&it.effect)) {
                let name = it.target.as_ref().map_or_else(|| brief(it.expr), brief);
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            names
        };
        let acquires = list(&[Effect::Acquire, Effect::Compose]);
        let mut requires = list(&[Effect::Require]);
        requires.retain(|capability| !acquires.contains(capability));
        Self {
            definition,
            writes: list(&[Effect::Write]),
            guards: list(&[Effect::GuardCheck]),
            acquires,
            requires,
            may_do_more: reached.len() >= MOST_REACHED
                || !list(&[Effect::ModuleReferenceCall, Effect::UnseenCall]).is_empty(),
        }
    }
}

fn dependencies<'s>(own: ModuleName, module: &Module<'s>) -> Vec<String> {
    let used = module.uses.iter().map(|it| it.module);
    let mut named: BTreeSet<_> = used
        .chain(module.implements.iter().map(|it| it.interface))
        .collect();
    let mut values = Vec::new();
    for def in &module.defs {
        if let DefKind::Table { schema } = def.kind {
            named.extend(owner(schema));
        }
        for ty in declared_types(def) {
            add_modules_of(ty, &mut named);
        }
        for expr in def.body().into_iter().flat_map(|it| it.expressions()) {
            match &expr.kind {
                ExprKind::Call { head, .. } => {
                    if let ExprKind::Name(name) = head.kind {
                        named.extend(owner(name));
                    }
                }
                ExprKind::Name(Name::Qualified { module, member }) => {
                    values.push((*module, *member))
                }
                _ => {}
            }
        }
    }
    // As a value `a.b` is a member of `a` or a module in the namespace `a`, so it is listed whole
    // unless `a` is known to be a module.
    for (module, member) in values {
        let is_module =
            module.namespace.is_some() || module.name == own.name || named.contains(&module);
        named.insert(match is_module {
            true => module,
            false => ModuleName {
                namespace: Some(module.name),
                name: member,
            },
        });
    }
    named.retain(|it| {
        it.name != own.name || it.namespace.is_some_and(|it| Some(it) != own.namespace)
    });
    named.iter().map(ModuleName::to_string).collect()
}

fn owner(name: Name<'_>) -> Option<ModuleName<'_>> {
    match name {
        Name::Qualified { module, .. } => Some(module),
        Name::Bare(_) | Name::Dynamic { .. } => None,
    }
}

fn declared_types<'d, 's>(def: &'d Def<'s>) -> Vec<&'d Type<'s>> {
    let (params, result) = match (&def.kind, def.signature()) {
        (_, Some(signature)) => (signature.params, signature.returns.as_ref()),
        (DefKind::Schema { fields }, _) => (*fields, None),
        (DefKind::Const { ty, .. }, _) => (&[][..], ty.as_ref()),
        _ => (&[][..], None),
    };
    let typed = params.iter().filter_map(|it| it.ty.as_ref());
    typed.chain(result).collect()
}

fn add_modules_of<'s>(ty: &Type<'s>, named: &mut BTreeSet<ModuleName<'s>>) {
    match ty {
        Type::Primitive(_) => {}
        Type::List(item) => add_modules_of(item, named),
        Type::Object(schema) | Type::Table(schema) => named.extend(owner(**schema)),
        Type::Module(interfaces) => named.extend(*interfaces),
    }
}
