//! Handles on definitions and modules.

use super::{
    Action, Caps, Checks, Effects, MemberData, MemberId, ModuleData, ModuleId, Node, Target, Unit,
};
use crate::syntax::{self, CapabilityMeta, Def, DefKind, Governance, Implements, Param, Signature};

/// A definition, or a top-level expression.
#[derive(Clone, Copy)]
pub struct Member<'m> {
    pub unit: &'m Unit<'m>,
    pub id: MemberId,
}

impl Unit<'_> {
    pub fn member(&self, id: MemberId) -> Member<'_> {
        Member { unit: self, id }
    }

    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        self.members.ids().map(|id| self.member(id))
    }

    /// The `defun`s and `defpact`s of modules: what anyone can call.
    pub fn public_functions(&self) -> impl Iterator<Item = Member<'_>> {
        self.members()
            .filter(|it| it.module().is_some() && (it.is_function() || it.is_pact()))
    }

    /// The member that was made from `def`.
    pub fn member_for(&self, def: &Def) -> Option<Member<'_>> {
        let start = |id: MemberId| match self.members[id].syntax {
            Some(def) => Some(def.span.start),
            None => self.member(id).result().map(|root| root.span().start),
        };
        let (mut low, mut high) = (0, self.members.len());
        while low < high {
            let middle = low.midpoint(high);
            match start(middle.into())?.cmp(&def.span.start) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(self.member(middle.into())),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    pub fn modules(&self) -> impl Iterator<Item = Module<'_>> {
        self.modules.ids().map(|id| Module { unit: self, id })
    }

    pub(super) fn follow(&self, target: Target) -> Option<Member<'_>> {
        match target {
            Target::Member(link) => Some(self.unit_of(link.import).member(link.id)),
            _ => None,
        }
    }
}

impl PartialEq for Member<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<'m> Member<'m> {
    pub(super) fn data(self) -> &'m MemberData<'m> {
        &self.unit.members[self.id]
    }

    /// Tells it from every other member of the project.
    pub fn key(self) -> (u32, u32) {
        (self.unit.file.0, self.id.0)
    }

    /// `None` for a top-level expression.
    pub fn syntax(self) -> Option<&'m Def<'m>> {
        self.data().syntax
    }

    pub fn kind(self) -> Option<&'m DefKind<'m>> {
        self.syntax().map(|def| &def.kind)
    }

    pub fn name(self) -> &'m str {
        self.syntax().map_or("the top level", |def| def.name.text)
    }

    /// Where its name is written.
    pub fn span(self) -> syntax::Span {
        self.syntax().map(|def| def.name.span).unwrap_or_default()
    }

    pub fn module(self) -> Option<Module<'m>> {
        self.data().module.map(|id| Module {
            unit: self.unit,
            id,
        })
    }

    /// Whether both are in the same module.
    pub fn is_beside(self, other: Self) -> bool {
        self.unit.file == other.unit.file && self.data().module == other.data().module
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Some(DefKind::Function { .. }))
    }

    pub fn is_capability(self) -> bool {
        matches!(self.kind(), Some(DefKind::Capability { .. }))
    }

    pub fn is_pact(self) -> bool {
        matches!(self.kind(), Some(DefKind::Pact { .. }))
    }

    pub fn is_constant(self) -> bool {
        matches!(self.kind(), Some(DefKind::Const { .. }))
    }

    pub fn is_schema(self) -> bool {
        matches!(self.kind(), Some(DefKind::Schema { .. }))
    }

    pub fn is_table(self) -> bool {
        matches!(self.kind(), Some(DefKind::Table { .. }))
    }

    pub fn signature(self) -> Option<&'m Signature<'m>> {
        self.syntax()?.signature()
    }

    /// Its parameters, or the fields of a schema.
    pub fn params(self) -> &'m [Param<'m>] {
        match self.kind() {
            Some(DefKind::Schema { fields }) => fields,
            _ => self.signature().map_or(&[], |signature| signature.params),
        }
    }

    pub fn steps(self) -> &'m [syntax::Step<'m>] {
        match self.kind() {
            Some(DefKind::Pact { steps, .. }) => steps,
            _ => &[],
        }
    }

    pub fn meta(self) -> Option<CapabilityMeta<'m>> {
        match self.kind()? {
            DefKind::Capability { meta, .. } => *meta,
            _ => None,
        }
    }

    pub fn is_managed(self) -> bool {
        matches!(
            self.meta(),
            Some(CapabilityMeta::Managed { .. } | CapabilityMeta::ManagedOnce)
        )
    }

    /// What the name of a table's schema, or of a capability's manager, stands for.
    pub fn partner(self) -> Option<Target> {
        self.data().partner
    }

    /// What a capability names as its manager.
    pub fn manager(self) -> Option<Self> {
        self.unit
            .follow(self.partner()?)
            .filter(|_| self.is_capability())
    }

    /// The schema of a table.
    pub fn schema(self) -> Option<Self> {
        self.unit
            .follow(self.partner()?)
            .filter(|schema| schema.is_schema())
    }

    /// A field of a schema.
    pub fn field(self, name: &'m str) -> Option<&'m Param<'m>> {
        self.unit.fields.get(&(self.id, name)).copied()
    }

    /// Its outermost expressions.
    pub fn roots(self) -> impl DoubleEndedIterator<Item = Node<'m>> + Clone {
        self.unit.list(self.data().roots.clone())
    }

    /// Its last expression.
    pub fn result(self) -> Option<Node<'m>> {
        self.roots().next_back()
    }

    /// All of its expressions, in the order of evaluation.
    pub fn nodes(self) -> impl Iterator<Item = Node<'m>> {
        self.data()
            .nodes
            .clone()
            .map(move |id| self.unit.node(id.into()))
    }

    /// What running it may do, in callees too.
    pub fn effects(self) -> Effects {
        self.data().summary.effects
    }

    /// Whether running it always ends in an error.
    pub fn always_fails(self) -> bool {
        self.data().summary.fails
    }

    /// What it checks on some path, in callees too.
    pub fn checks(self) -> &'m Checks {
        &self.data().summary.checks
    }

    /// What it does that needs authority, in callees of its module too.
    pub fn actions(self) -> &'m [Action] {
        &self.data().summary.actions
    }

    /// For a capability, the set of it alone.
    pub fn cap(self) -> Caps {
        self.data().cap
    }

    /// For a capability, itself and those of its module that it composes.
    pub fn grants(self) -> Caps {
        self.data().summary.grants
    }
}

/// A module or an interface.
#[derive(Clone, Copy)]
pub struct Module<'m> {
    unit: &'m Unit<'m>,
    pub id: ModuleId,
}

impl<'m> Module<'m> {
    fn data(self) -> &'m ModuleData<'m> {
        &self.unit.modules[self.id]
    }

    pub fn syntax(self) -> &'m syntax::Module<'m> {
        self.data().syntax
    }

    pub fn name(self) -> &'m str {
        self.syntax().name.text
    }

    pub fn members(self) -> impl Iterator<Item = Member<'m>> + Clone {
        self.data()
            .members
            .clone()
            .map(move |id| self.unit.member(id.into()))
    }

    /// For an interface, the definitions that a module must match.
    pub fn duties(self) -> impl Iterator<Item = Member<'m>> {
        self.data()
            .duties
            .iter()
            .map(move |&id| self.unit.member(id))
    }

    /// Whether it defines `name`, even if that definition does not parse.
    pub fn defines(self, name: &str) -> bool {
        self.data().names.contains_key(name)
    }

    /// Its first definition of `name`.
    pub fn member(self, name: &str) -> Option<Member<'m>> {
        self.unit.follow(*self.data().names.get(name)?)
    }

    /// The capability that governs it.
    pub fn governance(self) -> Option<Member<'m>> {
        match self.syntax().governance? {
            Governance::Capability(name) => self.member(name.text).filter(|it| it.is_capability()),
            Governance::Keyset(_) => None,
        }
    }

    /// The interfaces that it implements and that are in sight.
    pub fn interfaces(self) -> impl Iterator<Item = (&'m Implements<'m>, Self)> {
        let links = self.syntax().implements.iter().zip(&self.data().interfaces);
        links.filter_map(move |(form, link)| {
            link.map(|link| {
                (
                    form,
                    Self {
                        unit: self.unit.unit_of(link.import),
                        id: link.id,
                    },
                )
            })
        })
    }

    /// Its capabilities that one of its definitions requires.
    pub fn required(self) -> Caps {
        self.data().required.own()
    }

    /// Its capabilities that one of its definitions makes a guard of.
    pub fn guarding(self) -> Caps {
        self.data().guarding.own()
    }
}
