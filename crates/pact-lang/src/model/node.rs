//! Handles on expressions and variables.

use std::borrow::Cow;
use std::iter::successors;

use super::{
    Effects, Flow, Member, Native, NodeData, NodeId, Op, Origin, Target, Ty, Unit, Usage,
    VariableId,
};
use crate::syntax::{Expr, ExprKind, Name, Param, Span, Str};

/// How many `let` aliases and constants [`Node::value`] looks through.
const MAX_ALIASES: usize = 16;

/// An expression whose names are resolved.
#[derive(Clone, Copy)]
pub struct Node<'m> {
    pub unit: &'m Unit<'m>,
    /// Within a definition, ids rise in the order in which evaluation finishes.
    pub id: NodeId,
}

impl Unit<'_> {
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { unit: self, id }
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable<'_>> {
        self.variables.ids().map(|id| Variable { unit: self, id })
    }

    pub(super) fn list(
        &self,
        range: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        self.lists
            .get(range)
            .unwrap_or_default()
            .iter()
            .map(|&id| self.node(id))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.unit.file == other.unit.file
    }
}

impl<'m> Node<'m> {
    fn data(self) -> &'m NodeData<'m> {
        &self.unit.nodes[self.id]
    }

    pub fn expr(self) -> &'m Expr<'m> {
        self.data().expr
    }

    pub fn span(self) -> Span {
        self.expr().span
    }

    pub fn op(self) -> Op {
        self.data().op
    }

    pub fn usage(self) -> Usage {
        self.data().usage
    }

    /// The type of its value, where that is certain.
    pub fn ty(self) -> Option<Ty> {
        self.data().ty
    }

    /// What its value is made from.
    pub fn flow(self) -> Flow {
        self.data().flow
    }

    /// What evaluating it may do, in callees too.
    pub fn effects(self) -> Effects {
        self.data().effects
    }

    /// Whether evaluating it always ends in an error, as `(enforce false ...)` does.
    pub fn always_fails(self) -> bool {
        self.data().fails
    }

    /// The definition or top-level expression that it is part of.
    pub fn owner(self) -> Member<'m> {
        self.unit.member(self.data().owner)
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.unit.node(id))
    }

    /// Its parent, and so on outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let range = &self.data().children;
        self.unit.list(range.start as usize..range.end as usize)
    }

    pub fn child(self, index: usize) -> Option<Self> {
        let range = &self.data().children;
        self.unit
            .list(range.start as usize + index..range.end as usize)
            .next()
    }

    pub fn last_child(self) -> Option<Self> {
        self.children().next_back()
    }

    /// Its children, if there are exactly two.
    pub fn operands(self) -> Option<(Self, Self)> {
        self.child(0)
            .zip(self.child(1))
            .filter(|_| self.children().len() == 2)
    }

    /// The types of its two children, if both are known.
    pub fn operand_types(self) -> Option<(Ty, Ty)> {
        self.operands()
            .and_then(|(left, right)| left.ty().zip(right.ty()))
    }

    /// Everything inside it, then itself.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.data().first.0..=self.id.0).map(move |id| self.unit.node(NodeId(id)))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.data().first..=self.id).contains(&other.id)
    }

    /// Whether at most one of the two is evaluated, because they lie in different branches.
    pub fn excludes(self, other: Self) -> bool {
        self.ancestors()
            .find(|node| node.contains(other))
            .is_some_and(|fork| {
                let in_test = |node| fork.child(0).is_some_and(|test| test.contains(node));
                fork.is(Native::Cond) || (fork.is(Native::If) && !in_test(self) && !in_test(other))
            })
    }

    /// What it calls or names.
    pub fn target(self) -> Option<Target> {
        match self.op() {
            Op::Call(target) | Op::Name(target) => Some(target),
            _ => None,
        }
    }

    /// The name that it calls or is, as written.
    pub fn name(self) -> Option<Name<'m>> {
        let named = match &self.expr().kind {
            ExprKind::Call { head, .. } => head,
            _ => self.expr(),
        };
        match named.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Its name for a message.
    pub fn label(self) -> Name<'m> {
        self.name().unwrap_or(Name::Bare("this expression"))
    }

    /// Whether it is a literal or a variable, which does nothing.
    pub(super) fn is_plain(self) -> bool {
        matches!(self.op(), Op::Literal | Op::Name(Target::Variable(_)))
    }

    pub fn is_call(self) -> bool {
        matches!(self.op(), Op::Call(_))
    }

    /// The native or special form that it calls.
    pub fn native(self) -> Option<Native> {
        match self.op() {
            Op::Call(Target::Native(native)) => Some(native),
            _ => None,
        }
    }

    pub fn is(self, native: Native) -> bool {
        self.native() == Some(native)
    }

    pub fn is_any(self, natives: &[Native]) -> bool {
        self.native()
            .is_some_and(|native| natives.contains(&native))
    }

    /// The definition that it calls or names.
    pub fn member(self) -> Option<Member<'m>> {
        self.unit.follow(self.target()?)
    }

    /// The variable that it is, or for `variable::member` that holds the module.
    pub fn variable(self) -> Option<Variable<'m>> {
        match self.op() {
            Op::Name(Target::Variable(id) | Target::Dynamic(id))
            | Op::Call(Target::Dynamic(id)) => Some(Variable {
                unit: self.unit,
                id,
            }),
            _ => None,
        }
    }

    /// Itself, or the expression that a `let` has bound it to.
    pub fn value(self) -> Self {
        let bound = |node: &Self| match (node.op(), node.variable()?.origin()) {
            (Op::Name(Target::Variable(_)), Origin::Let(value)) => Some(self.unit.node(value)),
            _ => None,
        };
        successors(Some(self), bound)
            .take(MAX_ALIASES)
            .last()
            .unwrap_or(self)
    }

    /// Like [`value`](Self::value), and through a constant too.
    pub fn constant(self) -> Self {
        let value = self.value();
        value
            .member()
            .filter(|it| it.is_constant())
            .and_then(Member::result)
            .unwrap_or(value)
    }

    /// The position of the definition's parameter that it is, unchanged.
    pub fn parameter(self) -> Option<usize> {
        let value = self.value();
        match (value.op(), value.variable()?.origin()) {
            (Op::Name(Target::Variable(_)), Origin::Parameter(index)) => Some(index),
            _ => None,
        }
    }

    pub fn as_string(self) -> Option<Cow<'m, str>> {
        self.expr().as_string()
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.expr().kind {
            ExprKind::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it is `0` or `0.0`.
    pub fn is_zero(self) -> bool {
        matches!(
            self.expr().kind,
            ExprKind::Integer("0")
                | ExprKind::Decimal {
                    whole: "0",
                    fraction: "0" | "00"
                }
        )
    }

    /// The fields of an object literal; none for anything else.
    pub fn fields(self) -> impl Iterator<Item = (&'m Str<'m>, Self)> {
        let fields = match &self.expr().kind {
            ExprKind::Object(fields) => *fields,
            _ => &[],
        };
        fields.iter().map(|(key, _)| key).zip(self.children())
    }

    /// For a call such as `read` or `insert`, its table.
    pub fn table(self) -> Option<Member<'m>> {
        self.child(0)?
            .value()
            .member()
            .filter(|member| member.is_table())
    }

    /// For a call such as `with-capability` or `emit-event`, its capability.
    pub fn capability(self) -> Option<Member<'m>> {
        self.child(0)?
            .value()
            .member()
            .filter(|member| member.is_capability())
    }

    /// The arguments that a call gets. `map` adds one to a call in its first place.
    pub fn argument_count(self) -> usize {
        let is_mapped = self.usage() == Usage::Function
            && self.parent().is_some_and(|parent| parent.is(Native::Map));
        self.children().len() + usize::from(is_mapped)
    }

    /// The fewest and the most arguments that what it calls or names takes.
    pub fn arity(self) -> Option<std::ops::RangeInclusive<usize>> {
        match self.target()? {
            Target::Native(native) => Some(native.arity()),
            _ => self
                .member()?
                .signature()
                .map(|it| it.params.len()..=it.params.len()),
        }
    }

    /// The child that gives a `let`, `do`, `with-capability` or binding form its value.
    pub fn tail(self) -> Option<Self> {
        use Native::{Bind, Do, Pure, Resume, WithCapability, WithDefaultRead, WithRead};
        let last = self.last_child()?;
        match self.native() {
            Some(Do | WithCapability | Pure) => Some(last),
            Some(WithRead | WithDefaultRead | Bind | Resume) => {
                Some(last).filter(|last| last.op() == Op::Binding)
            }
            _ => Some(last).filter(|_| matches!(self.op(), Op::Let | Op::Binding | Op::Clause)),
        }
    }

    /// The innermost [`tail`](Self::tail), or itself.
    pub fn outcome(self) -> Self {
        successors(Some(self), |node| node.tail())
            .last()
            .unwrap_or(self)
    }
}

/// A parameter, or a name bound by `let`, `lambda` or `:=`.
#[derive(Clone, Copy)]
pub struct Variable<'m> {
    unit: &'m Unit<'m>,
    pub id: VariableId,
}

impl<'m> Variable<'m> {
    pub fn param(self) -> &'m Param<'m> {
        self.unit.variables[self.id].param
    }

    pub fn origin(self) -> Origin<'m> {
        self.unit.variables[self.id].origin
    }

    /// Whether it hides a variable of the same name.
    pub fn rebinds(self) -> bool {
        self.unit.variables[self.id].rebinds
    }

    /// Whether it is named like a native, and that name is used as a value in its scope.
    pub fn is_mistaken_for_native(self) -> bool {
        self.unit.variables[self.id].mistaken
    }

    /// For a name bound by `:=`, the call that binds it and the key.
    pub fn field(self) -> Option<(Node<'m>, &'m Str<'m>)> {
        match self.origin() {
            Origin::Field(binding, key) => Some((self.unit.node(binding).parent()?, key)),
            _ => None,
        }
    }
}
