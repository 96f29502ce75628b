//! Sorts the symbols of each module into the lists of a [`Diff`].

use std::collections::{BTreeSet, HashSet};

use crate::syntax::{Def, DefKind, ErrorKind, Governance, Module};

use super::{
    BodyChange, Change, Diff, Effect,
    Party::{Admins, Callers, Implementers, RunningDefpacts, StoredRows},
    Removal,
    definitions::{body_change, interface_change},
    names::Names,
    pairing::pair_by,
    schemas::SchemaUsers,
    version::{Namespace, Part, Unit, Version},
};
use crate::{
    format::comment_overruns,
    heading::{brief, governance},
};

pub(super) struct Differ<'v, 't> {
    before: &'v Version<'t>,
    after: &'v Version<'t>,
    schema_users: SchemaUsers,
    pub(super) diff: Diff,
}

/// A part of a unit.
type Located<'t> = (Unit<'t>, Part<'t>);

impl<'v, 't> Differ<'v, 't> {
    pub(super) fn new(before: &'v Version<'t>, after: &'v Version<'t>) -> Self {
        let mut diff = Diff {
            complete: true,
            ..Diff::default()
        };
        for version in [before, after] {
            for error in &version.file.errors {
                diff.parse_warnings.push(version.warning(error.span, error));
                diff.complete &= is_read_past(error.kind);
            }
            let overrun = comment_overruns(version.file).next();
            diff.parse_warnings
                .extend(overrun.map(|it| version.warning(it.span, &it)));
        }
        Self {
            before,
            after,
            schema_users: SchemaUsers::new(&before.units),
            diff,
        }
    }

    pub(super) fn remove_unit(&mut self, unit: Unit<'t>) {
        for part in [Part::Module].into_iter().chain(unit.members()) {
            self.remove((unit, part), "removed");
        }
    }

    pub(super) fn add_unit(&mut self, unit: Unit<'t>) {
        for part in [Part::Module].into_iter().chain(unit.members()) {
            self.add((unit, part));
        }
    }

    pub(super) fn compare_units(&mut self, old: Unit<'t>, new: Unit<'t>) {
        let namespace = new.namespace.name().or(old.namespace.name());
        let names = Names::new(old.module, new.module, namespace);
        self.compare_namespaces(old, new);
        let members = pair_by(old.members(), new.members(), |part| match *part {
            Part::Def(def) => (def.keyword(), None, def.name.text),
            Part::Bless(hash) => ("bless", None, hash.raw),
            Part::Implements(it) => {
                let interface = names.module(it.interface);
                ("implements", interface.namespace, interface.name)
            }
            Part::Module | Part::Namespace(..) => ("", None, ""),
        });

        let [unread_before, unread_after] = [old, new]
            .map(|unit| -> HashSet<_> { unit.module.broken.iter().map(|it| it.text).collect() });
        for part in members.only_before {
            match part {
                Part::Def(def) if unread_after.contains(def.name.text) => {
                    self.remove((old, part), "the new version has a syntax error in it");
                }
                _ => self.remove((old, part), "removed"),
            }
        }
        let mut demands = Effect::default();
        for part in members.only_after {
            match part {
                Part::Def(def) if unread_before.contains(def.name.text) => continue,
                Part::Def(def) if new.module.is_interface() && def.signature().is_some() => {
                    let what = format!("implementers now need `{}`", def.name.text);
                    demands.note(what, &[Implementers]);
                }
                _ => {}
            }
            self.add((new, part));
        }
        for name in &old.module.broken {
            let message = format_args!("`{}` cannot be read, so it was not compared", name.text);
            let warning = self.before.warning(name.span, message);
            self.diff.parse_warnings.push(warning);
        }
        for (old_part, new_part) in members.both {
            let (effect, body) = match (old_part, new_part) {
                (Part::Def(was), Part::Def(is)) => self.compare_defs((was, is), new.module, &names),
                _ => Default::default(),
            };
            self.keep((old, old_part), (new, new_part), effect, body);
        }
        self.compare_headers(old, new, demands, &names);
    }

    fn compare_defs(
        &self,
        (old, new): (&Def<'t>, &Def<'t>),
        module: &Module,
        names: &Names<'t>,
    ) -> (Effect, Vec<String>) {
        let mut effect = interface_change((old, new), names, &self.schema_users);
        if !effect.what.is_empty() {
            // Pact holds an implementation to the very names of the parameters.
            if module.is_interface() {
                effect.also_breaks(&[Implementers]);
            }
            return (effect, Vec::new());
        }
        if old.span.text(self.before.file.source) == new.span.text(self.after.file.source) {
            return Default::default();
        }
        let mut body = body_change(old, new);
        if let Some(Governance::Capability(governs)) = module.governance
            && governs.text == new.name.text
            && !body.is_empty()
        {
            body = vec!["its body, which decides who may upgrade the module".into()];
        }
        (effect, body)
    }

    fn compare_headers(
        &mut self,
        old: Unit<'t>,
        new: Unit<'t>,
        mut effect: Effect,
        names: &Names<'t>,
    ) {
        let (was, is) = (old.module, new.module);
        if was.name.text != is.name.text || was.is_interface() != is.is_interface() {
            let what = format!("replaced by `{}`, which is a new deployment", is.name.text);
            self.remove((old, Part::Module), &what);
            return self.add((new, Part::Module));
        }
        if let (Some(was), Some(is)) = (governance(was), governance(is))
            && was != is
        {
            effect.note(format!("its governance: {was} → {is}"), &[Admins]);
        }
        let imports = |module: &Module<'t>| -> BTreeSet<_> {
            let each = module.uses.iter().map(|import| {
                let listed = import.names.iter().flatten().map(|name| name.text);
                let (from, hash) = (names.module(import.module), import.hash.map(|it| it.raw));
                (from, hash, listed.collect::<BTreeSet<_>>())
            });
            each.collect()
        };
        let body = (imports(was) != imports(is)).then(|| "its imports".to_owned());
        self.keep(
            (old, Part::Module),
            (new, Part::Module),
            effect,
            Vec::from_iter(body),
        );
    }

    fn compare_namespaces(&mut self, old: Unit<'t>, new: Unit<'t>) {
        let everyone = &[Callers, StoredRows, RunningDefpacts];
        let moved = |from: Option<&str>, to: Option<&str>| {
            let [from, to] = [from, to].map(|it| it.map_or("the root".into(), brief));
            let what = format!("its namespace: {from} → {to}, which is a new deployment");
            Effect::of(what, everyone)
        };
        // A chain stores a module's own form, without the `namespace` call before it.
        let as_stored = self.before.file.items.len() == 1 || !self.before.file.errors.is_empty();
        match (old.namespace, new.namespace) {
            (Namespace::Named(from, a), Namespace::Named(to, b)) => {
                let effect = (from != to).then(|| moved(Some(from), Some(to)));
                let (old, new) = (
                    (old, Part::Namespace(from, a)),
                    (new, Part::Namespace(to, b)),
                );
                self.keep(old, new, effect.unwrap_or_default(), Vec::new());
            }
            (Namespace::Named(from, span), Namespace::Root) => self.diff.removed.push(Removal {
                symbol: self.before.symbol(old, Part::Namespace(from, span)),
                effect: moved(Some(from), None),
            }),
            (Namespace::Root, Namespace::Named(to, span)) if !as_stored => {
                let (old, new) = ((old, Part::Module), (new, Part::Namespace(to, span)));
                self.keep(old, new, moved(None, Some(to)), Vec::new());
            }
            (Namespace::Root | Namespace::Computed, Namespace::Named(..)) => {
                self.note_unstated(self.before, old);
            }
            (Namespace::Named(..), Namespace::Computed) => self.note_unstated(self.after, new),
            _ => {}
        }
    }

    fn note_unstated(&mut self, version: &Version, unit: Unit) {
        let name = unit.module.name.text;
        let message =
            format_args!("the namespace of `{name}` is not stated, so it was not compared");
        let warning = version.warning(unit.module.span, message);
        self.diff.parse_warnings.push(warning);
    }

    fn add(&mut self, (unit, part): Located) {
        self.diff.added.push(self.after.symbol(unit, part));
    }

    fn remove(&mut self, (unit, part): Located, what: &str) {
        let defines = |wanted: &str| unit.module.defs.iter().any(|it| it.keyword() == wanted);
        let mut effect = Effect::of(what, &[]);
        match part {
            Part::Def(def) => effect.also_breaks(&match def.kind {
                DefKind::Table { .. } => vec![StoredRows],
                DefKind::Schema { .. } => self.schema_users.of(def),
                DefKind::Pact { .. } => vec![Callers, RunningDefpacts],
                _ => vec![Callers],
            }),
            // Code linked to that hash loses the tables, and a cross-chain yield its provenance.
            Part::Bless(_) => effect.also_breaks(&[Callers, RunningDefpacts]),
            Part::Module if unit.module.is_interface() => {
                effect.also_breaks(&[Callers, Implementers])
            }
            Part::Module => {
                let held = [("deftable", StoredRows), ("defpact", RunningDefpacts)];
                effect.breaks.push(Callers);
                effect
                    .breaks
                    .extend(held.iter().filter(|it| defines(it.0)).map(|it| it.1));
            }
            Part::Implements(_) | Part::Namespace(..) => effect.also_breaks(&[Callers]),
        }
        let symbol = self.before.symbol(unit, part);
        self.diff.removed.push(Removal { symbol, effect });
    }

    /// Lists a symbol that both versions have.
    fn keep(&mut self, old: Located, new: Located, effect: Effect, body: Vec<String>) {
        let symbol = self.after.symbol(new.0, new.1);
        if !effect.what.is_empty() {
            self.diff.changed.push(Change {
                kind: symbol.kind,
                name: symbol.name.clone(),
                effect,
                before: self.before.symbol(old.0, old.1),
                after: symbol,
            });
        } else if body.is_empty() {
            self.diff.unchanged.push(symbol);
        } else {
            let what = body;
            self.diff.body_changed.push(BodyChange { symbol, what });
        }
    }
}

/// Whether the parser reads the code around such an error as its author meant it.
fn is_read_past(kind: ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::ByteOrderMark
            | ErrorKind::LegacyObjectType
            | ErrorKind::LegacyBindingComma
            | ErrorKind::LegacyLetExtraExpr
    )
}
