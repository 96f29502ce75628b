//! The type of a value, where it is certain. Pact checks annotations as it runs, so they hold.

use std::fmt;

use super::{Member, Native, Node, Op, Origin, Target, Usage, Variable};
use crate::syntax::{DefKind, ExprKind, Primitive, Type};

/// A type without its schema, item type or interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Integer,
    Decimal,
    Bool,
    String,
    Time,
    Unit,
    Guard,
    List,
    Object,
    Table,
    Module,
}

impl Ty {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Primitive(Primitive::Integer) => Self::Integer,
            Type::Primitive(Primitive::Decimal) => Self::Decimal,
            Type::Primitive(Primitive::Bool) => Self::Bool,
            Type::Primitive(Primitive::String) => Self::String,
            Type::Primitive(Primitive::Time) => Self::Time,
            Type::Primitive(Primitive::Unit) => Self::Unit,
            Type::Primitive(Primitive::Guard | Primitive::Keyset) => Self::Guard,
            Type::Primitive(Primitive::List) | Type::List(_) => Self::List,
            Type::Primitive(Primitive::Object) | Type::Object(_) => Self::Object,
            Type::Table(_) => Self::Table,
            Type::Module(_) => Self::Module,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    /// The type of a field of `(chain-data)`, or `None` if it has no such field.
    pub fn of_chain_field(key: &str) -> Option<Self> {
        match key {
            "chain-id" | "prev-block-hash" | "sender" => Some(Self::String),
            "block-height" | "gas-limit" => Some(Self::Integer),
            "block-time" => Some(Self::Time),
            "gas-price" => Some(Self::Decimal),
            _ => None,
        }
    }
}

/// With its article: "an integer".
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Integer => "an integer",
            Self::Decimal => "a decimal",
            Self::Bool => "a bool",
            Self::String => "a string",
            Self::Time => "a time",
            Self::Unit => "unit",
            Self::Guard => "a guard",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Table => "a table",
            Self::Module => "a module reference",
        })
    }
}

pub(super) fn of_member(member: Member) -> Option<Ty> {
    let declared = match member.kind()? {
        DefKind::Function { signature, .. } => &signature.returns,
        DefKind::Const { ty, .. } => ty,
        DefKind::Table { .. } => return Some(Ty::Table),
        _ => return None,
    };
    declared
        .as_ref()
        .map(Ty::of)
        .or_else(|| member.result()?.ty())
}

pub(super) fn infer(node: Node) -> Option<Ty> {
    match node.op() {
        Op::Literal => Some(match node.expr().kind {
            ExprKind::Bool(_) => Ty::Bool,
            ExprKind::Integer(_) => Ty::Integer,
            ExprKind::Decimal { .. } => Ty::Decimal,
            ExprKind::String(_) => Ty::String,
            _ => Ty::Unit,
        }),
        Op::List => Some(Ty::List),
        Op::Object => Some(Ty::Object),
        Op::Name(Target::Module) => Some(Ty::Module),
        Op::Name(Target::Variable(_)) => of_variable(node, node.variable()?),
        Op::Name(_) => {
            node.member()
                .filter(|it| !it.is_function())?
                .data()
                .summary
                .ty
        }
        Op::Call(_) if matches!(node.usage(), Usage::Function | Usage::Deferred) => None,
        Op::Call(_) if !node.arity()?.contains(&node.children().len()) => None,
        Op::Call(Target::Native(native)) => native.result().or_else(|| of_call(node, native)),
        Op::Call(_) => node.member()?.data().summary.ty,
        _ => node.tail()?.ty(),
    }
}

fn of_variable(node: Node, variable: Variable) -> Option<Ty> {
    if let Some(declared) = &variable.param().ty {
        return Some(Ty::of(declared));
    }
    if let Origin::Let(value) = variable.origin() {
        return node.unit.node(value).ty();
    }
    let (call, key) = variable.field()?;
    match call.native()? {
        Native::WithRead => of_column(call, key.raw),
        Native::Bind => of_field(call.child(0)?, key.raw),
        Native::WithDefaultRead => {
            // The default is not checked against the schema, so both must agree.
            let mut defaults = call.child(2)?.fields().take(64);
            let (_, default) = defaults.find(|(name, _)| name.raw == key.raw)?;
            of_column(call, key.raw).filter(|&ty| default.ty() == Some(ty))
        }
        _ => None,
    }
}

fn of_column<'m>(read: Node<'m>, key: &'m str) -> Option<Ty> {
    read.table()?.schema()?.field(key)?.ty.as_ref().map(Ty::of)
}

fn of_field<'m>(object: Node<'m>, key: &'m str) -> Option<Ty> {
    let object = object.value();
    match object.native()? {
        Native::Read => of_column(object, key),
        Native::ChainData => Ty::of_chain_field(key),
        _ => None,
    }
}

fn of_call(call: Node, native: Native) -> Option<Ty> {
    let arg = |index| call.child(index).and_then(Node::ty);
    let is_unary = call.children().len() == 1;
    match native {
        Native::Subtract | Native::Negate | Native::Abs if is_unary => arg(0),
        Native::Add | Native::Subtract | Native::Multiply | Native::Divide => {
            match (arg(0), arg(1)) {
                (Some(Ty::Decimal), _) | (_, Some(Ty::Decimal)) => Some(Ty::Decimal),
                (Some(Ty::String), _) | (_, Some(Ty::String)) => Some(Ty::String),
                (left, right) => left.filter(|_| left == right),
            }
        }
        Native::Round | Native::Floor | Native::Ceiling => {
            Some(if is_unary { Ty::Integer } else { Ty::Decimal })
        }
        Native::If => arg(1).filter(|_| arg(1) == arg(2)),
        Native::Try => arg(0).filter(|_| arg(0) == arg(1)),
        Native::Take | Native::Drop => arg(1),
        Native::At => match &call.child(0)?.expr().kind {
            ExprKind::String(key) => of_field(call.child(1)?, key.raw),
            _ => None,
        },
        _ => call.tail()?.ty(),
    }
}
