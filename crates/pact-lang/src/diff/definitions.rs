//! How two versions of one definition differ.

use std::collections::HashMap;

use crate::syntax::{
    CapabilityMeta, Def, DefKind, Expr, ExprKind, Param, Primitive, Signature, Step, Type,
};

use super::{Effect, Party, names::Names, pairing::pair_by, schemas::SchemaUsers};
use crate::heading::brief;

const CALLERS: &[Party] = &[Party::Callers];

/// The differences that others can see. `what` is empty when there are none.
pub(super) fn interface_change<'s>(
    (before, after): (&Def<'s>, &Def<'s>),
    names: &Names<'s>,
    schema_users: &SchemaUsers,
) -> Effect {
    let mut comparison = Comparison {
        names,
        effect: Effect::default(),
    };
    if let (Some(old), Some(new)) = (before.signature(), after.signature()) {
        // A running defpact is resumed with the arguments that it began with.
        let holders = match before.kind {
            DefKind::Pact { .. } => &[Party::Callers, Party::RunningDefpacts],
            _ => CALLERS,
        };
        comparison.signature(old, new, holders);
    }
    match (&before.kind, &after.kind) {
        (DefKind::Capability { meta: old, .. }, DefKind::Capability { meta: new, .. }) => {
            if !comparison.same_meta((before, *old), (after, *new)) {
                comparison.meta(*old, *new);
            }
        }
        (DefKind::Pact { steps: old, .. }, DefKind::Pact { steps: new, .. }) => {
            comparison.steps(old, new);
        }
        (DefKind::Schema { fields: old }, DefKind::Schema { fields: new }) => {
            comparison.by_name("field", old, new, &schema_users.of(before));
        }
        (DefKind::Table { schema: old }, DefKind::Table { schema: new }) => {
            if !names.same_name(*old, *new) {
                let what = renamed("the schema of its rows", &old.to_string(), &new.to_string());
                comparison.effect.note(what, &[Party::StoredRows]);
            }
        }
        _ => {
            if let (Some(old), Some(new)) = (constant_type(before), constant_type(after)) {
                comparison.retyped(|| "its type".into(), Some(&old), Some(&new), CALLERS);
            }
        }
    }
    comparison.effect
}

/// The differences in the code of two versions with the same interface.
pub(super) fn body_change(before: &Def, after: &Def) -> Vec<String> {
    let printed =
        |def: &Def| -> Vec<String> { def.body().iter().map(|it| it.to_string()).collect() };
    match (&before.kind, &after.kind) {
        (DefKind::Pact { steps: old, .. }, DefKind::Pact { steps: new, .. }) => (0..)
            .zip(old.iter().zip(new))
            .filter(|(_, (old, new))| old.to_string() != new.to_string())
            .map(|(index, _)| format!("the code of step {index}, which running defpacts get too"))
            .collect(),
        _ if printed(before) == printed(after) => Vec::new(),
        (DefKind::Const { value: old, .. }, DefKind::Const { value: new, .. }) => {
            let [old, new] = [old, new].map(brief);
            vec![format!("its value: {old} → {new}")]
        }
        _ => vec!["its body".into()],
    }
}

struct Comparison<'n, 's> {
    names: &'n Names<'s>,
    effect: Effect,
}

impl<'s> Comparison<'_, 's> {
    fn signature(&mut self, old: &Signature<'s>, new: &Signature<'s>, holders: &[Party]) {
        if old.params.len() == new.params.len() {
            self.parameters(old.params, new.params, holders);
        } else {
            let (from, to) = (old.params.len(), new.params.len());
            let what = format!("the number of parameters: {from} → {to}");
            self.effect.note(what, holders);
            self.by_name("parameter", old.params, new.params, holders);
        }
        let (old, new) = (old.returns.as_ref(), new.returns.as_ref());
        self.retyped(|| "the result type".into(), old, new, CALLERS);
    }

    /// Arguments go by position, so a new name breaks nobody unless it came from another place.
    fn parameters(&mut self, old: &[Param<'s>], new: &[Param<'s>], holders: &[Party]) {
        let places: HashMap<_, _> = old.iter().map(|it| it.name.text).zip(1..).collect();
        for (place, (old, new)) in (1..).zip(old.iter().zip(new)) {
            let (was, name) = (old.name.text, new.name.text);
            match places.get(name) {
                _ if was == name => {}
                Some(from) => {
                    let what = format!("parameter `{name}` moved from place {from} to {place}");
                    self.effect.note(what, holders);
                    continue;
                }
                None => self
                    .effect
                    .note(format!("parameter `{was}` is now `{name}`"), &[]),
            }
            let subject = || format!("the type of parameter `{name}`");
            self.retyped(subject, old.ty.as_ref(), new.ty.as_ref(), holders);
        }
    }

    fn by_name(&mut self, noun: &str, old: &[Param<'s>], new: &[Param<'s>], holders: &[Party]) {
        let paired = pair_by(old.iter().collect(), new.iter().collect(), |it| {
            it.name.text
        });
        for gone in paired.only_before {
            self.effect
                .note(format!("{noun} `{gone}` removed"), holders);
        }
        for fresh in paired.only_after {
            self.effect.note(format!("{noun} `{fresh}` added"), holders);
        }
        for (old, new) in paired.both {
            let subject = || format!("the type of {noun} `{}`", new.name.text);
            self.retyped(subject, old.ty.as_ref(), new.ty.as_ref(), holders);
        }
    }

    fn retyped(
        &mut self,
        subject: impl Fn() -> String,
        old: Option<&Type<'s>>,
        new: Option<&Type<'s>>,
        holders: &[Party],
    ) {
        if self.names.same_type(old, new) {
            return;
        }
        let [from, to] = [old, new].map(|ty| ty.map_or("untyped".into(), Type::to_string));
        let what = renamed(&subject(), &from, &to);
        // Without a type, every value that passed before still passes.
        self.effect.note(what, new.map_or(&[], |_| holders));
    }

    fn same_meta(
        &self,
        (before, old): (&Def, Option<CapabilityMeta<'s>>),
        (after, new): (&Def, Option<CapabilityMeta<'s>>),
    ) -> bool {
        use CapabilityMeta::{Event, Managed, ManagedOnce};
        let place = |def: &Def, name: &str| {
            let params = &def.signature()?.params;
            params.iter().position(|it| it.name.text == name)
        };
        match (old, new) {
            (None, None) | (Some(Event), Some(Event)) => true,
            (Some(ManagedOnce), Some(ManagedOnce)) => true,
            (
                Some(Managed {
                    param: a,
                    manager: f,
                }),
                Some(Managed {
                    param: b,
                    manager: g,
                }),
            ) => {
                (a.text == b.text || place(before, a.text) == place(after, b.text))
                    && self.names.same_name(f, g)
            }
            _ => false,
        }
    }

    fn meta(&mut self, old: Option<CapabilityMeta>, new: Option<CapabilityMeta>) {
        let only_adds_an_event = matches!((old, new), (None, Some(CapabilityMeta::Event)));
        let what = match (old, new) {
            (Some(old), Some(new)) => format!("`{old}` → `{new}`"),
            (Some(old), None) => format!("`{old}` removed"),
            (None, Some(new)) => format!("`{new}` added"),
            (None, None) => return,
        };
        self.effect
            .note(what, if only_adds_an_event { &[] } else { CALLERS });
    }

    fn steps(&mut self, old: &[Step], new: &[Step]) {
        let running = &[Party::RunningDefpacts];
        if old.len() != new.len() {
            let what = format!("the number of steps: {} → {}", old.len(), new.len());
            return self.effect.note(what, running);
        }
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            match (&old.rollback, &new.rollback) {
                (Some(_), None) => self
                    .effect
                    .note(format!("step {index} lost its rollback"), running),
                (None, Some(_)) => self
                    .effect
                    .note(format!("step {index} gained a rollback"), running),
                _ => {}
            }
        }
    }
}

fn renamed(subject: &str, from: &str, to: &str) -> String {
    match from == to {
        true => format!("{subject}: {to} now names another definition"),
        false => format!("{subject}: {from} → {to}"),
    }
}

/// The type that a constant declares, or else that of its literal.
fn constant_type<'s>(def: &Def<'s>) -> Option<Type<'s>> {
    let DefKind::Const { ty, value } = &def.kind else {
        return None;
    };
    ty.or_else(|| literal_type(value).map(Type::Primitive))
}

fn literal_type(value: &Expr) -> Option<Primitive> {
    match value.kind {
        ExprKind::Bool(_) => Some(Primitive::Bool),
        ExprKind::Integer(_) => Some(Primitive::Integer),
        ExprKind::Decimal { .. } => Some(Primitive::Decimal),
        ExprKind::String(_) => Some(Primitive::String),
        _ => None,
    }
}
