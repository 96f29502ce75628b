//! Iterates over expressions without recursion.

use super::{Def, DefKind, Expr, ExprKind, File, Item};

/// Expressions in source order, each before those inside it.
#[derive(Debug)]
pub struct Walk<'t, 's> {
    pending: Vec<&'t Expr<'s>>,
}

impl<'t, 's> Walk<'t, 's> {
    fn new(mut roots: Vec<&'t Expr<'s>>) -> Self {
        roots.reverse();
        Self { pending: roots }
    }
}

impl<'t, 's> Iterator for Walk<'t, 's> {
    type Item = &'t Expr<'s>;

    fn next(&mut self) -> Option<Self::Item> {
        let expr = self.pending.pop()?;
        let pending = &mut self.pending;
        match &expr.kind {
            ExprKind::List(body) | ExprKind::Lambda { body, .. } => {
                pending.extend(body.iter().rev());
            }
            ExprKind::Object(fields) => pending.extend(fields.iter().rev().map(|(_, value)| value)),
            ExprKind::Call { head, args } => pending.extend(args.iter().rev().chain([&**head])),
            ExprKind::Let { binders, body, .. } => {
                pending.extend(body.iter().rev());
                pending.extend(binders.iter().rev().map(|binder| &binder.value));
            }
            _ => {}
        }
        Some(expr)
    }
}

impl<'s> Expr<'s> {
    /// This expression and every one inside it.
    pub fn expressions(&self) -> Walk<'_, 's> {
        Walk::new(vec![self])
    }
}

impl<'s> Def<'s> {
    /// The outermost expressions: the statements, the value, or those of each step.
    pub fn body(&self) -> Vec<&Expr<'s>> {
        match &self.kind {
            DefKind::Function { body, .. } | DefKind::Capability { body, .. } => {
                body.iter().collect()
            }
            DefKind::Pact { steps, .. } => steps
                .iter()
                .flat_map(|step| step.entity.iter().chain([&step.body]).chain(&step.rollback))
                .collect(),
            DefKind::Const { value, .. } => vec![value],
            DefKind::Schema { .. } | DefKind::Table { .. } => Vec::new(),
        }
    }
}

impl<'s> Item<'s> {
    /// Every expression of the form, those inside definitions included.
    pub fn expressions(&self) -> Walk<'_, 's> {
        Walk::new(match self {
            Self::Module(module) => module.defs.iter().flat_map(Def::body).collect(),
            Self::Use(_) => Vec::new(),
            Self::Def(def) => def.body(),
            Self::Expr(expr) => vec![expr],
        })
    }
}

impl<'s> File<'s> {
    /// Every expression of the file, those inside definitions included.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr<'s>> {
        self.items.iter().flat_map(Item::expressions)
    }
}
