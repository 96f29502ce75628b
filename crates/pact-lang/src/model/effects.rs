//! What running an expression may do, and through which calls.
//!
//! A function that is merely named counts as called there. That is also where Pact fixes whether
//! it runs read-only, since a closure keeps the mode in which it was made.

use std::ops::BitOr;

use super::{Member, Native, Node, NodeId, Op, Target, Usage};

/// How many different things are listed as reached by one definition. The first of each
/// [`Effect`] is listed beyond that too.
const MAX_REACHED: usize = 64;

/// How many calls of a path are listed.
const MAX_PATH: usize = 16;

/// How many branches of an `enforce-one` are searched for a `true`.
const MAX_BRANCHES: usize = 16;

/// Something that code does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// `insert`, `update` or `write`
    Write,
    /// `read`, `with-read` or `with-default-read`
    Read,
    /// `keys`, `select` or `fold-db`
    Scan,
    /// `enforce-guard`, `enforce-keyset`, `enforce-verifier` or `acquire-module-admin`
    GuardCheck,
    /// `with-capability`
    Acquire,
    /// `compose-capability`
    Compose,
    /// `require-capability`
    Require,
    /// `install-capability`
    Install,
    /// `emit-event`
    Emit,
    /// `enforce`, `enforce-one` or `error`, unless it can never fail
    Enforce,
    /// `reference::function`
    ModuleReferenceCall,
    /// A call into a module that is out of sight, which may do any of the others
    UnseenCall,
}

/// A set of [`Effect`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    pub const NONE: Self = Self(0);
    /// Those by which code turns a caller away.
    pub const REFUSALS: Self = Self::of(&[Effect::GuardCheck, Effect::Require, Effect::Enforce]);
    /// Those behind which anything may happen.
    pub const OPAQUE: Self = Self::of(&[Effect::ModuleReferenceCall, Effect::UnseenCall]);

    pub const fn of(mut effects: &[Effect]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = effects {
            bits |= 1 << *first as u16;
            effects = rest;
        }
        Self(bits)
    }

    /// Whether the two have an effect in common.
    pub fn has(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }
}

impl From<Effect> for Effects {
    fn from(effect: Effect) -> Self {
        Self(1 << effect as u16)
    }
}

impl<T: Into<Self>> BitOr<T> for Effects {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

/// An effect, and what it is on: a table or capability, or else the place where it happens.
type Key = (Effect, u32, u32, bool);

/// One thing that a definition reaches.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    key: Key,
    /// The node of the definition that does it, or calls towards it.
    via: NodeId,
    /// The last node on the way that is in this file.
    exit: NodeId,
}

/// The way from a node to an effect.
#[derive(Clone, Copy)]
pub struct Trail<'m> {
    /// The node that has the effect, or calls towards it.
    pub start: Node<'m>,
    /// The node that has the effect.
    pub site: Node<'m>,
    key: Key,
}

impl<'m> Node<'m> {
    /// The effect of this very node, leaving out its children and callees.
    pub fn own_effect(self) -> Option<Effect> {
        let native = match self.op() {
            _ if self.usage() == Usage::Deferred => return None,
            Op::Call(Target::Native(native)) => native,
            Op::Call(Target::Dynamic(_)) | Op::Name(Target::Dynamic(_)) => {
                return Some(Effect::ModuleReferenceCall);
            }
            Op::Call(Target::Unseen | Target::Unbound) if !self.is_token() => {
                return Some(Effect::UnseenCall);
            }
            Op::Name(Target::Unseen) if self.usage() == Usage::Function => {
                return Some(Effect::UnseenCall);
            }
            _ => return None,
        };
        Some(match native {
            Native::Insert | Native::Update | Native::Write => Effect::Write,
            Native::Read | Native::WithRead | Native::WithDefaultRead => Effect::Read,
            Native::Keys | Native::Select | Native::FoldDb => Effect::Scan,
            Native::EnforceGuard | Native::EnforceKeyset => Effect::GuardCheck,
            Native::EnforceVerifier | Native::AcquireModuleAdmin => Effect::GuardCheck,
            Native::WithCapability => Effect::Acquire,
            Native::ComposeCapability => Effect::Compose,
            Native::RequireCapability => Effect::Require,
            Native::InstallCapability => Effect::Install,
            Native::EmitEvent => Effect::Emit,
            Native::Enforce | Native::EnforceOne if self.always_passes() => return None,
            Native::Enforce | Native::EnforceOne | Native::Error => Effect::Enforce,
            _ => return None,
        })
    }

    /// Whether it only names a capability, for a native that does not run its body.
    fn is_token(self) -> bool {
        use Native::*;
        let natives = [
            RequireCapability,
            InstallCapability,
            EmitEvent,
            CreateCapabilityGuard,
            CreateCapabilityPactGuard,
        ];
        self.parent().is_some_and(|parent| parent.is_any(&natives))
    }

    /// Whether it is `(enforce true ...)`, or an `enforce-one` with a `true` branch.
    pub fn always_passes(self) -> bool {
        let is_true = |node: Self| node.as_bool() == Some(true);
        match self.native() {
            Some(Native::Enforce) => self.child(0).is_some_and(is_true),
            Some(Native::EnforceOne) => self
                .child(1)
                .is_some_and(|list| list.children().take(MAX_BRANCHES).any(is_true)),
            _ => false,
        }
    }

    /// The definition whose body runs when this node does.
    pub fn callee(self) -> Option<Member<'m>> {
        match self.op() {
            Op::Call(Target::Native(Native::WithCapability | Native::ComposeCapability)) => {
                self.capability()
            }
            Op::Call(Target::Native(_)) => None,
            _ if self.usage() == Usage::Deferred => None,
            _ => self
                .member()
                .filter(|it| (it.is_function() || it.is_pact()) && !self.is_bare_closure()),
        }
    }

    /// Whether it is a statement that only makes a closure of a function, and drops it.
    pub fn is_skipped(self) -> bool {
        self.usage() == Usage::Statement && self.is_bare_closure()
    }

    /// Whether it gives a function no arguments, in a place where nothing else will.
    fn is_bare_closure(self) -> bool {
        matches!(self.usage(), Usage::Statement | Usage::Value)
            && self.children().len() == 0
            && self
                .arity()
                .is_some_and(|arity| !self.is_call() || *arity.start() > 0)
    }

    fn own_key(self) -> Option<Key> {
        let effect = self.own_effect()?;
        let subject = match effect {
            Effect::Enforce | Effect::ModuleReferenceCall | Effect::UnseenCall => {
                return Some((effect, 0, 0, false));
            }
            Effect::GuardCheck => None,
            _ => self.child(0).and_then(|subject| subject.value().member()),
        };
        let (file, id) = subject.map_or((self.unit.file.0, self.id.0), Member::key);
        Some((effect, file, id, subject.is_some()))
    }

    /// The way to the first of `effects` that evaluating this node reaches.
    pub fn trail(self, effects: impl Into<Effects>) -> Option<Trail<'m>> {
        let effects = effects.into();
        let mut node = Some(self).filter(|node| node.effects().has(effects))?;
        while let Some(child) = node.children().find(|child| child.effects().has(effects)) {
            node = child;
        }
        if let Some(key) = node.own_key().filter(|key| effects.has(key.0)) {
            return Some(Trail {
                start: node,
                site: node,
                key,
            });
        }
        node.callee()?.trail(effects).map(|trail| Trail {
            start: node,
            ..trail
        })
    }
}

impl<'m> Member<'m> {
    fn reached(self) -> &'m [Reach] {
        &self.data().summary.reached
    }

    fn reach(self, key: Key) -> Option<&'m Reach> {
        self.reached().iter().find(|reach| reach.key == key)
    }

    fn trail_of(self, reach: &Reach) -> Trail<'m> {
        let key = reach.key;
        let mut site = self.unit.node(reach.exit);
        while site.own_key() != Some(key)
            && let Some(callee) = site.callee().filter(|it| it.unit.file != site.unit.file)
            && let Some(next) = callee.reach(key)
        {
            site = callee.unit.node(next.exit);
        }
        Trail {
            start: self.unit.node(reach.via),
            site,
            key,
        }
    }

    /// The way to each thing that it reaches.
    pub fn trails(self) -> impl Iterator<Item = Trail<'m>> {
        self.reached().iter().map(move |reach| self.trail_of(reach))
    }

    /// The way to the first of `effects` that it reaches.
    pub fn trail(self, effects: impl Into<Effects>) -> Option<Trail<'m>> {
        let effects = effects.into();
        self.reached()
            .iter()
            .find(|it| effects.has(it.key.0))
            .map(|reach| self.trail_of(reach))
    }
}

impl<'m> Trail<'m> {
    pub fn effect(self) -> Effect {
        self.key.0
    }

    /// One node in each definition from `start` to `site`.
    pub fn path(self) -> Vec<Node<'m>> {
        self.site.path_from(self.start, |call| {
            let callee = call.callee()?;
            Some(callee.unit.node(callee.reach(self.key)?.via))
        })
    }
}

impl Node<'_> {
    /// Follows `next` from `start` to this node, and leaves out the middle of a long way.
    pub(super) fn path_from(self, start: Self, next: impl Fn(Self) -> Option<Self>) -> Vec<Self> {
        let nodes = std::iter::successors(Some(start), |&node| next(node));
        nodes
            .take(MAX_PATH - 1)
            .take_while(|&node| node != self)
            .chain([self])
            .collect()
    }
}

/// Whether `node`, whose children have been analysed, always ends in an error.
pub(super) fn fails(node: Node) -> bool {
    let child = |index| node.child(index).is_some_and(Node::always_fails);
    match node.native() {
        _ if node.usage() == Usage::Function || node.op() == Op::Lambda => false,
        Some(Native::Error) => true,
        Some(Native::Enforce) => node.child(0).and_then(Node::as_bool) == Some(false) || child(0),
        Some(Native::If) => child(0) || (child(1) && child(2)),
        Some(Native::And | Native::Or) => child(0),
        Some(Native::Try | Native::EnforceOne | Native::Cond) => false,
        _ => {
            node.children().any(Node::always_fails)
                || node.callee().is_some_and(Member::always_fails)
        }
    }
}

/// Gathers what one definition reaches, node by node.
#[derive(Default)]
pub(super) struct Collector {
    reached: Vec<Reach>,
    seen: Effects,
}

impl Collector {
    /// Notes what `node` does, and gives the effects of its subtree.
    pub fn visit(&mut self, node: Node) -> Effects {
        let mut effects = node
            .children()
            .fold(Effects::NONE, |all, child| all | child.effects());
        if node.always_passes() {
            effects.0 &= !Effects::REFUSALS.0;
        }
        if let Some(key) = node.own_key() {
            effects = effects | key.0;
            self.add(Reach {
                key,
                via: node.id,
                exit: node.id,
            });
        }
        if let Some(callee) = node.callee() {
            effects = effects | callee.effects();
            let is_local = callee.unit.file == node.unit.file;
            for reach in callee.reached() {
                let exit = if is_local { reach.exit } else { node.id };
                self.add(Reach {
                    key: reach.key,
                    via: node.id,
                    exit,
                });
            }
        }
        effects
    }

    fn add(&mut self, reach: Reach) {
        let is_first = !self.seen.has(reach.key.0);
        let has_room = self.reached.len() < MAX_REACHED;
        if is_first || (has_room && self.reached.iter().all(|known| known.key != reach.key)) {
            self.seen = self.seen | reach.key.0;
            self.reached.push(reach);
        }
    }

    pub fn finish(self) -> Vec<Reach> {
        self.reached
    }
}
