//! Expressions, names and types.

use std::borrow::Cow;

use super::{Span, Str};

/// A plain name, where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Ident<'s> {
    /// The name.
    pub text: &'s str,
    /// Its place.
    pub span: Span,
}

/// `module` or `namespace.module`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleName<'s> {
    /// The part before the dot.
    pub namespace: Option<&'s str>,
    /// The module or interface.
    pub name: &'s str,
}

/// A use of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name<'s> {
    /// `name`
    Bare(&'s str),
    /// `module.member` or `namespace.module.member`. With two parts it may also be
    /// `namespace.module`, used as a module reference.
    Qualified {
        /// All but the last part.
        module: ModuleName<'s>,
        /// The last part.
        member: &'s str,
    },
    /// `reference::member`
    Dynamic {
        /// The variable that holds a module reference.
        reference: &'s str,
        /// What is taken from that module.
        member: &'s str,
    },
}

impl<'s> Name<'s> {
    /// The last part of the name.
    pub fn member(self) -> &'s str {
        match self {
            Self::Bare(member) | Self::Qualified { member, .. } | Self::Dynamic { member, .. } => {
                member
            }
        }
    }
}

/// A type that is written as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Primitive {
    Integer,
    Decimal,
    Bool,
    String,
    Time,
    Unit,
    Guard,
    /// To Pact the same type as `guard`.
    Keyset,
    /// A list of anything.
    List,
    /// An object with any fields.
    Object,
}

impl Primitive {
    pub(super) const ALL: [Self; 10] = {
        use Primitive::*;
        [
            String, Decimal, Integer, Bool, Guard, Time, Object, List, Keyset, Unit,
        ]
    };

    /// The word as it is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Decimal => "decimal",
            Self::Bool => "bool",
            Self::String => "string",
            Self::Time => "time",
            Self::Unit => "unit",
            Self::Guard => "guard",
            Self::Keyset => "keyset",
            Self::List => "list",
            Self::Object => "object",
        }
    }
}

/// A type annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type<'s> {
    /// `integer`, `guard`, ...
    Primitive(Primitive),
    /// `[type]`
    List(&'s Type<'s>),
    /// `object{schema}`
    Object(&'s Name<'s>),
    /// `table{schema}`
    Table(&'s Name<'s>),
    /// `module{interface, ...}`
    Module(&'s [ModuleName<'s>]),
}

/// `name` or `name:type`: a parameter, a schema field or a bound variable.
#[derive(Clone, Copy, Debug)]
pub struct Param<'s> {
    /// The name.
    pub name: Ident<'s>,
    /// The type, if one is written.
    pub ty: Option<Type<'s>>,
}

/// `(name value)` in a `let`.
#[derive(Clone, Copy, Debug)]
pub struct Binder<'s> {
    /// What is bound.
    pub variable: Param<'s>,
    /// What it is bound to.
    pub value: Expr<'s>,
}

/// `"key" := variable` in a binding.
#[derive(Clone, Copy, Debug)]
pub struct BoundField<'s> {
    /// The field that is read.
    pub key: Str<'s>,
    /// What it is bound to.
    pub variable: Param<'s>,
}

/// An expression. It displays on one line, the same whatever its layout and comments were.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'s> {
    /// What it is.
    pub kind: ExprKind<'s>,
    /// All of it, brackets included.
    pub span: Span,
}

/// The sorts of [`Expr`].
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'s> {
    /// `()`
    Unit,
    /// `true` or `false`
    Bool(bool),
    /// Digits, perhaps after a minus sign.
    Integer(&'s str),
    /// `whole.fraction`
    Decimal {
        /// The sign and the digits before the dot.
        whole: &'s str,
        /// The digits after it.
        fraction: &'s str,
    },
    /// `"text"` or `'text`
    String(Str<'s>),
    /// A variable, definition, native or module.
    Name(Name<'s>),
    /// `[a b]` or `[a, b]`
    List(&'s [Expr<'s>]),
    /// `{"key": value, ...}`
    Object(&'s [(Str<'s>, Expr<'s>)]),
    /// `(head args...)`. To the grammar `if`, `enforce`, `try` and the like are calls too.
    Call {
        /// What is applied.
        head: &'s Expr<'s>,
        /// What it is applied to.
        args: &'s [Expr<'s>],
    },
    /// `{"key" := variable, ...}`, only ever an argument of a call. The arguments after it are its
    /// body, in which the variables are in scope.
    Binding(&'s [BoundField<'s>]),
    /// `(let (binders...) body...)`
    Let {
        /// Whether it is written `let*`. Pact 5 runs both alike.
        starred: bool,
        /// At least one.
        binders: &'s [Binder<'s>],
        /// At least one.
        body: &'s [Expr<'s>],
    },
    /// `(lambda (params...) body...)`
    Lambda {
        /// Perhaps none.
        params: &'s [Param<'s>],
        /// At least one.
        body: &'s [Expr<'s>],
    },
}

impl<'s> Expr<'s> {
    /// The name, if this is an unqualified one.
    pub fn as_bare_name(&self) -> Option<&'s str> {
        match self.kind {
            ExprKind::Name(Name::Bare(name)) => Some(name),
            _ => None,
        }
    }

    /// The value, if this is a string literal.
    pub fn as_string(&self) -> Option<Cow<'s, str>> {
        match &self.kind {
            ExprKind::String(literal) => Some(literal.value()),
            _ => None,
        }
    }

    /// The arguments, if this is a call of the unqualified name `function`.
    pub fn call_of(&self, function: &str) -> Option<&[Expr<'s>]> {
        match &self.kind {
            ExprKind::Call { head, args } if head.as_bare_name() == Some(function) => Some(args),
            _ => None,
        }
    }
}
