//! What a name stands for, in the order in which Pact looks.

use foldhash::HashMap;

use super::{Link, ModuleId, Native, Target, Unit, VariableId, is_repl_native};
use crate::project::{Fit, fit};
use crate::syntax::{DefKind, ModuleName, Name, Use};

/// How many modules are searched for an unqualified name. Past that the name counts as unseen.
const MAX_OPEN_MODULES: usize = 64;

pub struct Scope<'a, 'l> {
    links: &'l HashMap<ModuleName<'a>, Link<ModuleId>>,
    pub namespace: Option<&'a str>,
    pub module: Option<ModuleId>,
    /// The latest module of each name that the file has defined so far.
    defined: HashMap<&'a str, ModuleId>,
    /// Modules whose every member is in scope, the latest last. Those that a module uses stay in
    /// scope after it, as in Pact.
    open: Vec<Link<ModuleId>>,
    /// Names that were imported one by one, and definitions outside a module.
    named: HashMap<&'a str, Target>,
    /// Any name might come from something that is out of sight.
    pub open_to_unseen: bool,
    variables: HashMap<&'a str, VariableId>,
    hidden: Vec<(&'a str, Option<VariableId>)>,
}

impl<'a, 'l> Scope<'a, 'l> {
    pub fn new(links: &'l HashMap<ModuleName<'a>, Link<ModuleId>>) -> Self {
        Self {
            links,
            namespace: None,
            module: None,
            defined: HashMap::default(),
            open: Vec::new(),
            named: HashMap::default(),
            open_to_unseen: false,
            variables: HashMap::default(),
            hidden: Vec::new(),
        }
    }

    pub fn enter_module(&mut self, name: &'a str, id: ModuleId) {
        self.defined.insert(name, id);
        self.module = Some(id);
    }

    pub fn leave_module(&mut self) {
        if let Some(id) = self.module.take() {
            self.open_module(Link { import: None, id });
        }
    }

    fn open_module(&mut self, module: Link<ModuleId>) {
        self.open.retain(|open| *open != module);
        if self.open.len() == MAX_OPEN_MODULES {
            self.open.remove(0);
            self.open_to_unseen = true;
        }
        self.open.push(module);
    }

    pub fn import(&mut self, unit: &Unit<'a>, import: &Use<'a>) {
        match (self.find_module(unit, import.module), &import.names) {
            (module, Some(names)) => {
                for name in names {
                    let target = module.and_then(|module| member_of(unit, module, name.text));
                    self.define(name.text, target.unwrap_or(Target::Unseen));
                }
            }
            (Some(module), None) => self.open_module(module),
            (None, None) => self.open_to_unseen = true,
        }
    }

    pub fn define(&mut self, name: &'a str, target: Target) {
        self.named.insert(name, target);
    }

    /// Brings a variable into scope, and tells whether it hides another.
    pub fn bind(&mut self, name: &'a str, id: VariableId) -> bool {
        let hidden = self.variables.insert(name, id);
        self.hidden.push((name, hidden));
        hidden.is_some()
    }

    /// A mark to give to `unbind`.
    pub fn depth(&self) -> usize {
        self.hidden.len()
    }

    pub fn unbind(&mut self, depth: usize) {
        for (name, hidden) in self.hidden.drain(depth..).rev() {
            match hidden {
                Some(id) => self.variables.insert(name, id),
                None => self.variables.remove(name),
            };
        }
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variables.get(name).copied()
    }

    pub fn find_module(&self, unit: &Unit<'a>, name: ModuleName<'a>) -> Option<Link<ModuleId>> {
        let local = self.defined.get(name.name).copied().filter(|&id| {
            match fit(name, self.namespace, unit.modules[id].namespace) {
                // Inside `m`, `other.m` is more likely another module than `m` itself.
                Some(Fit::Possible) => self.module != Some(id),
                fit => fit.is_some(),
            }
        });
        local
            .map(|id| Link { import: None, id })
            .or_else(|| self.links.get(&name).copied())
    }

    pub fn resolve(&self, unit: &Unit<'a>, name: Name<'a>, is_head: bool) -> Target {
        match name {
            Name::Bare(name) => match Native::named(name) {
                Some(native) if is_head || !native.is_special_form() => Target::Native(native),
                _ => self.resolve_bare(unit, name),
            },
            Name::Qualified { module, member } => match self.find_module(unit, module) {
                Some(link) => member_of(unit, link, member).unwrap_or(match module.namespace {
                    // It may be `namespace.module`, in a namespace that is named like a module.
                    None if !is_head => Target::Unseen,
                    _ => Target::Unbound,
                }),
                None => Target::Unseen,
            },
            Name::Dynamic { reference, .. } => self
                .variable(reference)
                .map_or(Target::Unbound, Target::Dynamic),
        }
    }

    fn resolve_bare(&self, unit: &Unit<'a>, name: &'a str) -> Target {
        if matches!(name, "constantly" | "CHARSET_ASCII" | "CHARSET_LATIN1") {
            return Target::Builtin;
        }
        let in_module = |module| member_of(unit, module, name);
        self.variable(name)
            .map(Target::Variable)
            .or_else(|| {
                in_module(Link {
                    import: None,
                    id: self.module?,
                })
            })
            .or_else(|| self.named.get(name).copied())
            .or_else(|| self.open.iter().rev().copied().find_map(in_module))
            .unwrap_or_else(|| match name {
                _ if is_repl_native(name) => Target::Builtin,
                _ if self.defined.contains_key(name) => Target::Module,
                _ if self.open_to_unseen => Target::Unseen,
                _ => Target::Unbound,
            })
    }
}

fn member_of(unit: &Unit, module: Link<ModuleId>, name: &str) -> Option<Target> {
    let unit = unit.unit_of(module.import);
    let data = &unit.modules[module.id];
    let target = *data.names.get(name)?;
    let Target::Member(Link { id, .. }) = target else {
        return Some(target);
    };
    // Of an interface, only the constants and schemas can be used.
    let is_usable = !data.syntax.is_interface()
        || matches!(
            unit.members[id].syntax?.kind,
            DefKind::Const { .. } | DefKind::Schema { .. }
        );
    is_usable.then_some(Target::Member(Link {
        import: module.import,
        id,
    }))
}
