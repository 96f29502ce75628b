//! Who depends on each schema of a file.

use std::collections::{HashMap, HashSet};

use crate::syntax::{Def, DefKind, ExprKind, Name, Param, Type};

use super::{Party, version::Unit};

/// A schema, by the place of its definition.
type Id = u32;

pub(super) struct SchemaUsers(HashSet<(Id, Party)>);

impl SchemaUsers {
    pub(super) fn new(units: &[Unit]) -> Self {
        let index = Index::new(units);
        let mut pending = Vec::new();
        for (place, unit) in units.iter().enumerate() {
            for def in &unit.module.defs {
                let (names, parties) = uses(def);
                let schemas = names.into_iter().filter_map(|name| index.find(place, name));
                pending
                    .extend(schemas.flat_map(|it| parties.iter().map(move |&party| (it, party))));
            }
        }
        // Whoever depends on a schema depends on those of its fields.
        let mut users = HashSet::new();
        while let Some((schema, party)) = pending.pop() {
            if users.insert((schema.id, party)) {
                let inner = schema.fields.iter().filter_map(|it| named(it.ty.as_ref()?));
                let inner = inner.filter_map(|name| index.find(schema.unit, name));
                pending.extend(inner.map(|inner| (inner, party)));
            }
        }
        Self(users)
    }

    /// Whom a change to `schema` breaks. One that the file does not use is there for others.
    pub(super) fn of(&self, schema: &Def) -> Vec<Party> {
        let mut parties = vec![Party::Callers, Party::StoredRows, Party::RunningDefpacts];
        parties.retain(|&party| self.0.contains(&(schema.span.start, party)));
        if parties.is_empty() {
            parties.push(Party::Callers);
        }
        parties
    }
}

/// The schemas that `def` names, and who holds their values because of it.
fn uses<'s>(def: &Def<'s>) -> (Vec<Name<'s>>, &'static [Party]) {
    let mut types = Vec::new();
    if let Some(signature) = def.signature() {
        types.extend(signature.params.iter().filter_map(|it| it.ty.as_ref()));
        types.extend(&signature.returns);
    }
    let parties: &[Party] = match &def.kind {
        DefKind::Table { schema } => return (vec![*schema], &[Party::StoredRows]),
        DefKind::Pact { .. } => {
            // What a step yields is usually given its type by a `let`.
            for expr in def.body().into_iter().flat_map(|it| it.expressions()) {
                if let ExprKind::Let { binders, .. } = &expr.kind {
                    types.extend(binders.iter().filter_map(|it| it.variable.ty.as_ref()));
                }
            }
            &[Party::RunningDefpacts, Party::Callers]
        }
        _ => &[Party::Callers],
    };
    (types.into_iter().filter_map(named).collect(), parties)
}

fn named<'s>(ty: &Type<'s>) -> Option<Name<'s>> {
    match ty {
        Type::List(item) => named(item),
        Type::Object(schema) | Type::Table(schema) => Some(**schema),
        Type::Primitive(_) | Type::Module(_) => None,
    }
}

#[derive(Clone, Copy)]
struct Schema<'t> {
    id: Id,
    unit: usize,
    fields: &'t [Param<'t>],
}

#[derive(Default)]
struct Index<'t> {
    units: HashMap<&'t str, usize>,
    /// By unit and name, and under `None` by name alone, for those that are imported.
    schemas: HashMap<(Option<usize>, &'t str), Schema<'t>>,
}

impl<'t> Index<'t> {
    fn new(units: &[Unit<'t>]) -> Self {
        let mut index = Self::default();
        for (unit, Unit { module, .. }) in units.iter().enumerate() {
            index.units.insert(module.name.text, unit);
            for def in &module.defs {
                if let DefKind::Schema { fields } = &def.kind {
                    let id = def.span.start;
                    for key in [(Some(unit), def.name.text), (None, def.name.text)] {
                        index.schemas.insert(key, Schema { id, unit, fields });
                    }
                }
            }
        }
        index
    }

    fn find(&self, from: usize, name: Name<'t>) -> Option<Schema<'t>> {
        let get = |unit| self.schemas.get(&(unit, name.member())).copied();
        match name {
            Name::Qualified { module, .. } => get(Some(*self.units.get(module.name)?)),
            _ => get(Some(from)).or_else(|| get(None)),
        }
    }
}
