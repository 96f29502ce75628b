//! What code checks about its caller and its inputs.
//!
//! This errs towards seeing a check: any comparison counts, and code that is out of sight is taken
//! to check whatever it is given. A rule then speaks only when there is plainly none.

use std::ops::BitOrAssign;

use super::{Effect, Flow, Member, Native, Node, Op, Target, Usage};

/// A set of the capabilities of one module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Caps(u64);

impl Caps {
    pub const NONE: Self = Self(0);
    /// Those of other modules, and any past the 63rd. Nothing is known to grant them.
    pub const OTHER: Self = Self(1 << 63);

    pub(super) fn nth(index: u32) -> Self {
        Self(1 << index.min(63))
    }

    /// Without [`OTHER`](Self::OTHER).
    pub fn own(self) -> Self {
        Self(self.0 & !Self::OTHER.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Caps {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub(super) fn grants(member: Member) -> Caps {
    let mut caps = member.cap();
    if member.is_capability() {
        let composed = member
            .nodes()
            .filter(|node| node.is(Native::ComposeCapability));
        for cap in composed
            .filter_map(Node::capability)
            .filter(|cap| cap.is_beside(member))
        {
            caps |= cap.grants();
        }
    }
    caps.own()
}

/// The checks on a path. Each [`Flow`] holds the sources of the values that were so checked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checks {
    /// A guard that the caller cannot choose is enforced.
    pub trusted_guard: bool,
    /// One of those guards is the same for every caller, as an administrator's is.
    pub fixed_guard: bool,
    /// Something else may be a check: code that is out of sight, a proof, or a password.
    pub delegated: bool,
    /// A row or an account with a fixed name is created, so the path can succeed only once.
    pub once: bool,
    /// Tokens are transferred, which takes the guard of some account.
    pub transfers: bool,
    /// Tokens leave an account that the caller names, whose guard the token enforces.
    pub paid: bool,
    /// The capabilities that must be in scope already.
    pub required: Caps,
    /// Enforced as a guard, though the caller chooses it.
    pub guards: Flow,
    /// Part of the condition of an `enforce`.
    pub enforced: Flow,
    /// Compared with stored state or with a constant.
    pub tied: Flow,
    /// Checked against a principal, or turned into one.
    pub principal: Flow,
    /// Bounded from below.
    pub bounded: Flow,
    /// Checked for its number of decimal places.
    pub precise: Flow,
    /// Compared with another value of the caller's.
    pub distinct: Flow,
}

impl BitOrAssign for Checks {
    fn bitor_assign(&mut self, other: Self) {
        self.trusted_guard |= other.trusted_guard;
        self.fixed_guard |= other.fixed_guard;
        self.delegated |= other.delegated;
        self.once |= other.once;
        self.transfers |= other.transfers;
        self.paid |= other.paid;
        self.required |= other.required;
        self.guards |= other.guards;
        self.enforced |= other.enforced;
        self.tied |= other.tied;
        self.principal |= other.principal;
        self.bounded |= other.bounded;
        self.precise |= other.precise;
        self.distinct |= other.distinct;
    }
}

impl Checks {
    /// Whether only code that holds a capability gets past.
    pub fn is_private(&self) -> bool {
        self.required != Caps::NONE
    }

    /// Whether something may turn a stranger away, besides guards that the caller supplies.
    pub fn restricts_caller(&self) -> bool {
        self.trusted_guard || self.delegated || self.is_private()
    }

    /// Whether nothing at all asks who is calling.
    pub fn admits_anyone(&self) -> bool {
        !self.restricts_caller() && self.guards == Flow::NONE
    }

    /// Restates a callee's checks in the terms of the definition that holds `call`. `arguments` is
    /// the node whose children the callee gets.
    pub(super) fn through(&self, call: Node, arguments: Node) -> Self {
        let is_foreign = call
            .callee()
            .is_some_and(|callee| !callee.is_beside(call.owner()));
        let mut checks = Self {
            required: if is_foreign && self.is_private() {
                Caps::OTHER
            } else {
                self.required
            },
            guards: self.guards.without(Flow::PARAMETERS),
            enforced: self.enforced.through(arguments),
            tied: self.tied.through(arguments),
            principal: self.principal.through(arguments),
            bounded: self.bounded.through(arguments),
            precise: self.precise.through(arguments),
            distinct: self.distinct.through(arguments),
            ..*self
        };
        for index in self.guards.parameters() {
            checks.enforce_guard(Flow::parameter(index).through(arguments));
        }
        if checks.distinct.has(Flow::STATE) {
            checks.tied |= checks.distinct;
        }
        checks
    }

    fn enforce_guard(&mut self, guard: Flow) {
        if guard.is_callers() {
            self.guards |= guard & Flow::CALLER;
        } else {
            self.trusted_guard = true;
            self.fixed_guard |= !guard.has(Flow::CALLER | Flow::CHOSEN_ROW);
        }
    }

    /// Adds what `node` itself checks, leaving out its children and the body of its callee.
    pub(super) fn add(&mut self, node: Node) {
        self.once |= creates_fixed_name(node);
        match node.op() {
            Op::Call(Target::Native(native)) => self.add_native(node, native),
            _ if node.is_transfer() => {
                self.transfers = true;
                self.paid |= node.child(0).is_some_and(|sender| {
                    sender
                        .flow()
                        .has(Flow::CALLER | Flow::CHOSEN_ROW | Flow::SENDER)
                });
                self.assume_checked(Flow::of_children(node));
            }
            _ if node.own_effect().is_some() => {
                let is_getter = matches!(node.usage(), Usage::Value | Usage::Any)
                    && !node
                        .name()
                        .is_some_and(|name| name.member().starts_with("enforce"))
                    && node.parent().is_none_or(|parent| parent.op() != Op::Lambda)
                    && !node.ancestors().take(3).any(is_check);
                self.delegated |= !is_getter;
                self.assume_checked(Flow::of_children(node));
            }
            Op::Call(Target::Variable(_)) | Op::Apply => {
                self.assume_checked(Flow::of_children(node))
            }
            _ => {}
        }
    }

    fn assume_checked(&mut self, values: Flow) {
        for checked in [
            &mut self.tied,
            &mut self.principal,
            &mut self.bounded,
            &mut self.precise,
        ] {
            *checked |= values;
        }
        self.distinct |= values;
    }

    fn add_native(&mut self, call: Node, native: Native) {
        let first = call.child(0).map_or(Flow::UNKNOWN, Node::flow);
        let all = Flow::of_children(call);
        match native {
            _ if call.usage() == Usage::Statement && call.own_effect().is_none() => {}
            Native::EnforceGuard | Native::EnforceKeyset => self.enforce_guard(first),
            Native::EnforceVerifier | Native::AcquireModuleAdmin => self.trusted_guard = true,
            Native::RequireCapability => {
                let own = call.capability().filter(|cap| cap.is_beside(call.owner()));
                self.required |= own.map_or(Caps::OTHER, Member::cap);
            }
            Native::WithCapability | Native::ComposeCapability => {
                self.delegated |= call.capability().is_none();
            }

            Native::Enforce | Native::If => self.enforced |= first,
            Native::EnforceOne => self.enforced |= all,
            Native::VerifySpv => self.delegated = true,
            Native::ValidatePrincipal | Native::CreatePrincipal => self.principal |= all,
            Native::IsPrincipal | Native::TypeofPrincipal => self.principal |= all,
            Native::Equal | Native::NotEqual | Native::Contains => self.add_equality(call, all),
            Native::Greater | Native::GreaterOrEqual | Native::Less | Native::LessOrEqual => {
                let is_asserted = call.parent().is_some_and(|it| it.is(Native::Enforce));
                let larger = usize::from(matches!(native, Native::Less | Native::LessOrEqual));
                self.bounded |= call
                    .child(larger)
                    .filter(|_| is_asserted)
                    .map_or(all, Node::flow);
            }
            _ => {}
        }
    }

    fn add_equality(&mut self, call: Node, all: Flow) {
        let rounds = |side: Node| side.value().is_any(Native::ROUNDINGS) || side.is(Native::Mod);
        if call.children().any(rounds) {
            self.precise |= all;
            return;
        }
        // Knowing the text behind a stored hash is a way to prove who one is.
        let is_secret = |side: Node| side.is(Native::Hash) && side.flow().is_callers();
        self.delegated |= all.has(Flow::STORED) && call.children().any(is_secret);
        if call.children().all(|side| side.flow().is_callers()) {
            self.distinct |= all;
        } else if !call.is(Native::NotEqual) || all.has(Flow::STATE) {
            self.tied |= all;
        }
        if !call.is(Native::NotEqual) {
            self.bounded |= all;
            self.precise |= all;
        }
    }
}

fn creates_fixed_name(node: Node) -> bool {
    let name = match node.op() {
        Op::Call(Target::Native(Native::Insert)) => node.child(1),
        Op::Call(Target::Member(_) | Target::Unseen)
            if node.label().member() == "create-account" =>
        {
            node.child(0)
        }
        _ => None,
    };
    name.is_some_and(|name| name.flow() == Flow::NONE)
}

fn is_check(node: Node) -> bool {
    matches!(node.own_effect(), Some(Effect::Enforce | Effect::Compose))
}

impl Node<'_> {
    /// Whether it calls a transfer function of another module, as the token interfaces name them.
    pub fn is_transfer(self) -> bool {
        let is_foreign = match self.op() {
            Op::Call(Target::Unseen | Target::Dynamic(_)) => true,
            Op::Call(_) => self
                .member()
                .is_some_and(|callee| !callee.is_beside(self.owner())),
            _ => false,
        };
        is_foreign
            && matches!(
                self.label().member(),
                "transfer" | "transfer-create" | "transfer-crosschain"
            )
    }
}
