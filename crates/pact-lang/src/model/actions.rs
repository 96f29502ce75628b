//! The things a definition does that need authority, each with the checks on its path.
//!
//! A failure undoes the whole transaction, so a check counts whether it comes before or after.
//! Only the other branch of an `if` is off the path.

use super::{Caps, Checks, Effect, Flow, Member, Native, Node, NodeId, Ty, flow};

/// How many actions a definition takes over from its callees. Its own are all kept.
const MAX_INHERITED: usize = 32;

/// How many branches and sums are searched for an amount.
const MAX_AMOUNT_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    Insert,
    /// `update` or `write`
    Overwrite,
    /// A call of another module's `transfer`.
    Transfer,
    ModuleReferenceCall,
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub kind: ActionKind,
    /// Where it happens: in this definition, or in another of its module.
    pub site: NodeId,
    /// The node of this definition that does it, or calls towards it.
    pub via: NodeId,
    /// The key of the row, the receiver of the transfer, or the module reference.
    pub subject: Flow,
    /// The row, or the amount of the transfer.
    pub value: Flow,
    /// A guard in the row.
    pub guard: Flow,
    /// The parameters that are added to or taken from a stored number, unchanged.
    pub amounts: Flow,
    /// Those of them that change a decimal `balance`.
    pub balance_amounts: Flow,
    /// The capabilities that this definition, or a callee, has acquired around it.
    pub held: Caps,
    pub checks: Checks,
}

impl Action {
    fn new(kind: ActionKind, node: Node) -> Self {
        Self {
            kind,
            site: node.id,
            via: node.id,
            subject: Flow::NONE,
            value: Flow::NONE,
            guard: Flow::NONE,
            amounts: Flow::NONE,
            balance_amounts: Flow::NONE,
            held: Caps::NONE,
            checks: Checks::default(),
        }
    }

    fn of(node: Node) -> Option<Self> {
        let argument = |index| Flow::parameter(index).through(node);
        if node.is_transfer() && node.variable().is_none() {
            let amount = node.last_child().map_or(Flow::UNKNOWN, Node::flow);
            return Some(Self {
                subject: argument(1),
                value: amount,
                ..Self::new(ActionKind::Transfer, node)
            });
        }
        match node.own_effect()? {
            Effect::Write => Some(Self::write(node)),

            Effect::ModuleReferenceCall => Some(Self {
                subject: flow::of_variable(node, node.variable()?),
                ..Self::new(ActionKind::ModuleReferenceCall, node)
            }),
            _ => None,
        }
    }

    fn write(call: Node) -> Self {
        let kind = if call.is(Native::Insert) {
            ActionKind::Insert
        } else {
            ActionKind::Overwrite
        };
        let argument = |index| Flow::parameter(index).through(call);
        let mut action = Self {
            subject: argument(1),
            value: argument(2),
            ..Self::new(kind, call)
        };
        let schema = call.table().and_then(Member::schema);
        // A row that `let` has bound may be written many times over, so only its start is read.
        for (key, value) in call
            .child(2)
            .into_iter()
            .flat_map(|row| row.value().fields().take(64))
        {
            let declared = schema.and_then(|schema| schema.field(key.raw)?.ty.as_ref());
            if declared.map(Ty::of).or(value.ty()) == Some(Ty::Guard) {
                action.guard |= value.flow();
            }
            let amounts = amounts(value, MAX_AMOUNT_DEPTH);
            action.amounts |= amounts;
            if key.raw == "balance" && declared.map(Ty::of) != Some(Ty::Integer) {
                action.balance_amounts |= amounts;
            }
        }
        action
    }

    pub fn is_write(&self) -> bool {
        matches!(self.kind, ActionKind::Insert | ActionKind::Overwrite)
    }

    /// Whether the definition does it itself.
    pub fn is_direct(&self) -> bool {
        self.site == self.via
    }

    /// The same action, as the callee from which it was taken over sees it.
    pub fn in_callee<'m>(&self, callee: Member<'m>) -> Option<&'m Self> {
        callee
            .actions()
            .iter()
            .take(MAX_INHERITED)
            .find(|action| action.site == self.site)
    }

    /// One node in each definition from `via` to `site`.
    pub fn path<'m>(&self, owner: Member<'m>) -> Vec<Node<'m>> {
        let unit = owner.unit;
        unit.node(self.site).path_from(unit.node(self.via), |call| {
            Some(unit.node(self.in_callee(call.callee()?)?.via))
        })
    }

    fn through(&self, call: Node, arguments: Node) -> Self {
        let unchanged = |amounts: Flow| {
            let passed = amounts
                .parameters()
                .filter_map(|index| arguments.child(index)?.parameter());
            passed.fold(Flow::NONE, |all, index| all | Flow::parameter(index))
        };
        Self {
            via: call.id,
            subject: self.subject.through(arguments),
            value: self.value.through(arguments),
            guard: self.guard.through(arguments),
            amounts: unchanged(self.amounts),
            balance_amounts: unchanged(self.balance_amounts),
            checks: self.checks.through(call, arguments),
            ..*self
        }
    }
}

/// The parameters that `value` adds to or takes from a stored number.
fn amounts(value: Node, depth: usize) -> Flow {
    let value = value.value();
    let Some(depth) = depth.checked_sub(1) else {
        return Flow::NONE;
    };
    match (value.native(), value.operands()) {
        (Some(Native::If), _) => value
            .children()
            .skip(1)
            .take(2)
            .fold(Flow::NONE, |all, it| all | amounts(it, depth)),
        (Some(Native::Add | Native::Subtract), Some((left, right))) => {
            let amount = |stored: Node, amount: Node| {
                let is_number = amount.ty().or(stored.ty()).is_some_and(Ty::is_number);
                amount
                    .parameter()
                    .filter(|_| is_number && stored.flow().has(Flow::STORED))
            };
            amount(left, right)
                .or(amount(right, left))
                .map_or(Flow::NONE, Flow::parameter)
        }
        _ => Flow::NONE,
    }
}

/// The checks on any path of `member`, and its actions.
pub(super) fn collect(member: Member) -> (Checks, Vec<Action>) {
    let mut walk = Walk::default();
    let checks = walk.sequence(member.roots());
    (checks, walk.actions)
}

#[derive(Default)]
struct Walk {
    actions: Vec<Action>,
    inherited: usize,
    /// For each finished child of the open sequences, its checks and its first action.
    finished: Vec<(Checks, usize)>,
}

impl Walk {
    fn share(&mut self, actions: std::ops::Range<usize>, checks: &Checks) {
        for action in self.actions.get_mut(actions).unwrap_or_default() {
            action.checks |= *checks;
        }
    }

    /// Nodes that all run: the actions of each get the checks of the others.
    fn sequence<'m>(&mut self, nodes: impl Iterator<Item = Node<'m>> + Clone) -> Checks {
        if nodes.clone().any(Node::always_fails) {
            return Checks::default();
        }
        let (base, first_action) = (self.finished.len(), self.actions.len());
        let mut before = Checks::default();
        for node in nodes {
            if node.is_plain() {
                continue;
            }
            let start = self.actions.len();
            let checks = self.node(node);
            self.share(start..self.actions.len(), &before);
            before |= checks;
            if self.actions.len() > first_action {
                self.finished.push((checks, start));
            }
        }
        self.share_backwards(base);
        before
    }

    fn share_backwards(&mut self, base: usize) {
        let mut after = Checks::default();
        let mut end = self.actions.len();
        while self.finished.len() > base
            && let Some((checks, start)) = self.finished.pop()
        {
            self.share(start..end, &after);
            after |= checks;
            end = start;
        }
    }

    fn node(&mut self, node: Node) -> Checks {
        let start = self.actions.len();
        let inner = match node.native() {
            Some(Native::If) => self.branches(node),
            _ if node.always_passes() || node.always_fails() => return Checks::default(),
            _ => self.sequence(node.children()),
        };
        self.finish(node, start, inner)
    }

    fn branches(&mut self, node: Node) -> Checks {
        let test = self.sequence(node.children().take(1));
        let mut all = test;
        for branch in node.children().skip(1) {
            let start = self.actions.len();
            all |= self.node(branch);
            self.share(start..self.actions.len(), &test);
        }
        all
    }

    /// Adds what `node` itself does to what its children did, whose actions begin at `start`.
    fn finish(&mut self, node: Node, start: usize, mut inner: Checks) -> Checks {
        let mut own = Checks::default();
        own.add(node);
        let callee = node.callee().filter(|_| !node.is_transfer());
        let arguments = node.native().and(node.child(0)).map_or(node, Node::value);
        if let Some(callee) = callee {
            own |= callee.checks().through(node, arguments);
        }
        if let Some(action) = Action::of(node) {
            self.actions.push(Action {
                checks: inner,
                ..action
            });
        }
        if let Some(cap) = callee.filter(|it| it.is_capability() && it.is_beside(node.owner())) {
            inner.required = inner.required.without(cap.grants());
            for action in self.actions.iter_mut().skip(start) {
                action.checks.required = action.checks.required.without(cap.grants());
                action.held |= cap.grants();
            }
        }
        self.share(start..self.actions.len(), &own);
        if let Some(callee) = callee.filter(|it| it.is_beside(node.owner())) {
            for action in callee.actions().iter().take(MAX_INHERITED - self.inherited) {
                let mut action = action.through(node, arguments);
                action.checks |= inner;
                self.actions.push(action);
                self.inherited += 1;
            }
        }
        inner |= own;
        inner
    }
}
