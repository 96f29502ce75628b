//! Whether two spellings, one in each version, mean the same type or definition.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::syntax::{Module, ModuleName, Name, Primitive, Type};

/// The names in scope in the two versions of one module.
pub(super) struct Names<'s> {
    before: Scope<'s>,
    after: Scope<'s>,
    /// Whether a name that both versions import wholesale can come from one module.
    imports_overlap: bool,
}

impl<'s> Names<'s> {
    pub(super) fn new(before: &Module<'s>, after: &Module<'s>, namespace: Option<&'s str>) -> Self {
        let (before, after) = (Scope::new(before, namespace), Scope::new(after, namespace));
        let imports_overlap = before.wholesale.is_empty()
            || after.wholesale.is_empty()
            || !before.wholesale.is_disjoint(&after.wholesale);
        Self {
            before,
            after,
            imports_overlap,
        }
    }

    /// The shortest spelling of a module's name.
    pub(super) fn module(&self, name: ModuleName<'s>) -> ModuleName<'s> {
        self.after.shorten(name)
    }

    pub(super) fn same_name(&self, before: Name<'s>, after: Name<'s>) -> bool {
        before.member() == after.member()
            && match (self.before.origin(before), self.after.origin(after)) {
                (Origin::Wholesale, Origin::Wholesale) => self.imports_overlap,
                (Origin::Wholesale, Origin::Module(module)) => self.before.may_import(module),
                (Origin::Module(module), Origin::Wholesale) => self.after.may_import(module),
                (before, after) => before == after,
            }
    }

    pub(super) fn same_type(&self, before: Option<&Type<'s>>, after: Option<&Type<'s>>) -> bool {
        use Primitive::{Guard, Keyset};
        let (Some(before), Some(after)) = (before, after) else {
            return before.is_none() && after.is_none();
        };
        match (before, after) {
            (Type::Primitive(Guard | Keyset), Type::Primitive(Guard | Keyset)) => true,
            (Type::List(before), Type::List(after)) => self.same_type(Some(before), Some(after)),
            (Type::Object(before), Type::Object(after))
            | (Type::Table(before), Type::Table(after)) => self.same_name(**before, **after),
            (Type::Module(before), Type::Module(after)) => {
                let set = |names: &[ModuleName<'s>]| -> BTreeSet<_> {
                    names.iter().map(|&name| self.module(name)).collect()
                };
                set(before) == set(after)
            }
            _ => before == after,
        }
    }
}

#[derive(PartialEq)]
enum Origin<'s> {
    Own,
    Module(ModuleName<'s>),
    /// One of the modules that are used without a list of names.
    Wholesale,
}

struct Scope<'s> {
    module: &'s str,
    namespace: Option<&'s str>,
    own: HashSet<&'s str>,
    listed: HashMap<&'s str, ModuleName<'s>>,
    wholesale: HashSet<ModuleName<'s>>,
}

impl<'s> Scope<'s> {
    fn new(module: &Module<'s>, namespace: Option<&'s str>) -> Self {
        let defined = module.defs.iter().map(|def| &def.name);
        let mut scope = Self {
            module: module.name.text,
            namespace,
            own: defined.chain(&module.broken).map(|it| it.text).collect(),
            listed: HashMap::new(),
            wholesale: HashSet::new(),
        };
        for import in &module.uses {
            let from = scope.shorten(import.module);
            match &import.names {
                Some(names) => scope.listed.extend(names.iter().map(|it| (it.text, from))),
                None => drop(scope.wholesale.insert(from)),
            }
        }
        scope
    }

    fn shorten(&self, name: ModuleName<'s>) -> ModuleName<'s> {
        ModuleName {
            namespace: name.namespace.filter(|&it| Some(it) != self.namespace),
            ..name
        }
    }

    fn origin(&self, name: Name<'s>) -> Origin<'s> {
        match name {
            Name::Qualified { module, member } => {
                let module = self.shorten(module);
                // Where the source does not state its namespace, any may be its own.
                let nearby = module.namespace.is_none() || self.namespace.is_none();
                match nearby && module.name == self.module && self.own.contains(member) {
                    true => Origin::Own,
                    false => Origin::Module(module),
                }
            }
            _ if self.own.contains(name.member()) => Origin::Own,
            _ => (self.listed.get(name.member()))
                .map_or(Origin::Wholesale, |&module| Origin::Module(module)),
        }
    }

    /// With no `use` of its own, the module got the name from one at the top level.
    fn may_import(&self, module: ModuleName<'s>) -> bool {
        self.wholesale.is_empty() || self.wholesale.contains(&module)
    }
}
