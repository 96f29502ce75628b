//! One side of a diff: its modules, and their symbols.

use std::collections::HashSet;

use crate::syntax::{Def, File, Implements, Item, LineIndex, Module, Span, Str};

use super::Symbol;
use crate::heading::{brief, governance, heading};

pub(super) struct Version<'t> {
    /// `before` or `after`.
    label: &'static str,
    pub(super) file: &'t File<'t>,
    /// Where the file defines a module twice, the later one.
    pub(super) units: Vec<Unit<'t>>,
    lines: LineIndex,
}

/// A module or an interface.
#[derive(Clone, Copy)]
pub(super) struct Unit<'t> {
    pub(super) module: &'t Module<'t>,
    pub(super) namespace: Namespace<'t>,
}

#[derive(Clone, Copy)]
pub(super) enum Namespace<'t> {
    Root,
    Named(&'t str, Span),
    /// Such as `(namespace (read-msg "ns"))`.
    Computed,
}

impl<'t> Namespace<'t> {
    pub(super) fn name(self) -> Option<&'t str> {
        match self {
            Self::Named(name, _) => Some(name),
            Self::Root | Self::Computed => None,
        }
    }
}

impl<'t> Version<'t> {
    pub(super) fn new(label: &'static str, file: &'t File<'t>) -> Self {
        let (mut units, mut namespace) = (Vec::new(), Namespace::Root);
        for (name, item) in file.items_in_namespaces() {
            match item {
                Item::Module(module) => units.push(Unit { module, namespace }),
                Item::Expr(expr) => {
                    if let Some([argument]) = expr.call_of("namespace") {
                        namespace = match name {
                            Some(name) => Namespace::Named(name, expr.span),
                            None if argument.as_string().is_some() => Namespace::Root,
                            None => Namespace::Computed,
                        };
                    }
                }
                _ => {}
            }
        }
        let mut seen = HashSet::new();
        units.reverse();
        units.retain(|unit| seen.insert(unit.key()));
        units.reverse();
        Self {
            label,
            file,
            units,
            lines: LineIndex::new(file.source),
        }
    }

    /// The name of the last module, or else of the last interface.
    pub(super) fn main_name(&self) -> Option<String> {
        let modules = self.units.iter().map(|unit| unit.module);
        let main = modules.max_by_key(|module| !module.is_interface())?;
        Some(main.name.text.to_owned())
    }

    pub(super) fn warning(&self, span: Span, message: impl std::fmt::Display) -> String {
        let line = self.lines.line(span.start);
        format!("[{}] line {line}: {message}", self.label)
    }

    pub(super) fn symbol(&self, unit: Unit, part: Part) -> Symbol {
        let (kind, name, span) = match part {
            Part::Module if unit.module.is_interface() => {
                ("interface", unit.module.name.text.into(), unit.module.span)
            }
            Part::Module => ("module", unit.module.name.text.into(), unit.module.span),
            Part::Namespace(name, span) => ("namespace", brief(name), span),
            Part::Implements(it) => ("implements", it.interface.to_string(), it.span),
            Part::Bless(hash) => ("bless", hash.value().into_owned(), hash.span),
            Part::Def(def) => (def.keyword(), def.name.text.into(), def.span),
        };
        let signature = match part {
            Part::Module => match governance(unit.module) {
                Some(governance) => format!("(module {name} {governance} …)"),
                None => format!("(interface {name} …)"),
            },
            Part::Namespace(..) | Part::Bless(_) => format!("({kind} \"{name}\")"),
            Part::Implements(_) => format!("(implements {name})"),
            Part::Def(def) => heading(def),
        };
        Symbol {
            kind,
            name,
            module: brief(unit.module.name.text),
            signature,
            line: self.lines.line(span.start),
        }
    }
}

/// What gives a [`Symbol`].
#[derive(Clone, Copy)]
pub(super) enum Part<'t> {
    Module,
    Namespace(&'t str, Span),
    Implements(&'t Implements<'t>),
    Bless(&'t Str<'t>),
    Def(&'t Def<'t>),
}

impl<'t> Unit<'t> {
    /// The namespace and the name.
    pub(super) fn key(&self) -> (Option<String>, &'t str) {
        (self.namespace.name().map(brief), self.module.name.text)
    }

    /// The parts inside the module's form. A hash that is blessed twice counts once.
    pub(super) fn members(&self) -> Vec<Part<'t>> {
        let (mut interfaces, mut hashes) = (HashSet::new(), HashSet::new());
        let module = self.module;
        let implements = module.implements.iter();
        let implements = implements.filter(|it| interfaces.insert(it.interface));
        let blessed = module.blessed.iter().filter(|it| hashes.insert(it.raw));
        (implements.map(Part::Implements))
            .chain(blessed.map(Part::Bless))
            .chain(module.defs.iter().map(Part::Def))
            .collect()
    }
}
