//! Prints the tree as Pact on one line. Layout, comments, commas in lists and the choice between
//! `'a` and `"a"` leave no trace, so equal text means equal structure.

use std::fmt::{Display, Formatter, Result, Write};

use super::{
    Binder, BoundField, CapabilityMeta, Expr, ExprKind, ModuleName, Name, Param, Step, Str, Type,
};

fn join(f: &mut Formatter, items: &[impl Display], separator: &str) -> Result {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(separator)?;
        }
        item.fmt(f)?;
    }
    Ok(())
}

fn group(f: &mut Formatter, [open, separator, close]: [&str; 3], items: &[impl Display]) -> Result {
    f.write_str(open)?;
    join(f, items, separator)?;
    f.write_str(close)
}

impl Display for ModuleName<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.namespace {
            Some(namespace) => write!(f, "{namespace}.{}", self.name),
            None => f.write_str(self.name),
        }
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Bare(name) => f.write_str(name),
            Self::Qualified { module, member } => write!(f, "{module}.{member}"),
            Self::Dynamic { reference, member } => write!(f, "{reference}::{member}"),
        }
    }
}

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Primitive(primitive) => f.write_str(primitive.name()),
            Self::List(item) => write!(f, "[{item}]"),
            Self::Object(schema) => write!(f, "object{{{schema}}}"),
            Self::Table(schema) => write!(f, "table{{{schema}}}"),
            Self::Module(interfaces) => group(f, ["module{", ", ", "}"], interfaces),
        }
    }
}

impl Display for Param<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(self.name.text)?;
        self.ty.as_ref().map_or(Ok(()), |ty| write!(f, ":{ty}"))
    }
}

impl Display for Str<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_char('"')?;
        for c in self.value().chars() {
            match c {
                '\n' => f.write_str("\\n")?,
                '\t' => f.write_str("\\t")?,
                '"' | '\\' => write!(f, "\\{c}")?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

impl Display for Binder<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "({} {})", self.variable, self.value)
    }
}

impl Display for BoundField<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{} := {}", self.key, self.variable)
    }
}

impl Display for Expr<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.kind {
            ExprKind::Unit => f.write_str("()"),
            ExprKind::Bool(value) => value.fmt(f),
            ExprKind::Integer(digits) => f.write_str(digits),
            ExprKind::Decimal { whole, fraction } => write!(f, "{whole}.{fraction}"),
            ExprKind::String(literal) => literal.fmt(f),
            ExprKind::Name(name) => name.fmt(f),
            ExprKind::List(items) => group(f, ["[", " ", "]"], items),
            ExprKind::Object(fields) => {
                f.write_char('{')?;
                for (index, (key, value)) in fields.iter().enumerate() {
                    write!(f, "{}{key}: {value}", if index > 0 { ", " } else { "" })?;
                }
                f.write_char('}')
            }
            ExprKind::Call { head, args } => {
                write!(f, "({head}")?;
                group(f, [if args.is_empty() { "" } else { " " }, " ", ")"], args)
            }
            ExprKind::Binding(fields) => group(f, ["{", ", ", "}"], fields),
            ExprKind::Let {
                starred,
                binders,
                body,
            } => {
                group(
                    f,
                    [if *starred { "(let* (" } else { "(let (" }, " ", ")"],
                    binders,
                )?;
                group(f, [" ", " ", ")"], body)
            }
            ExprKind::Lambda { params, body } => {
                group(f, ["(lambda (", " ", ")"], params)?;
                group(f, [" ", " ", ")"], body)
            }
        }
    }
}

impl Display for Step<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let open = if self.rollback.is_some() {
            "(step-with-rollback "
        } else {
            "(step "
        };
        let parts: Vec<_> = self
            .entity
            .iter()
            .chain([&self.body])
            .chain(&self.rollback)
            .collect();
        group(f, [open, " ", ")"], &parts)
    }
}

impl Display for CapabilityMeta<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Event => f.write_str("@event"),
            Self::ManagedOnce => f.write_str("@managed"),
            Self::Managed { param, manager } => write!(f, "@managed {} {manager}", param.text),
        }
    }
}
