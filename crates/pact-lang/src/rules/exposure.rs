//! Finds the public function at which an action first becomes a fault, for the security rules.

use std::fmt;

use super::prelude::*;
use crate::model::{Module, Unit};
use crate::scan::Reported;

/// An action that anyone can set off by calling `function`.
#[derive(Clone, Copy)]
pub struct Exposed<'m> {
    pub function: Member<'m>,
    pub action: &'m Action,
}

/// For each public function, its first action that `is_fault`. An action that is a fault in the
/// callee already is left to the finding there.
pub fn exposed<'m>(
    unit: &'m Unit,
    is_fault: impl Fn(&Action) -> bool + Copy,
) -> impl Iterator<Item = Exposed<'m>> {
    unit.modules()
        .flat_map(move |module| exposed_in(module, is_fault))
}

/// Like [`exposed`], for one module.
pub fn exposed_in(
    module: Module<'_>,
    is_fault: impl Fn(&Action) -> bool,
) -> impl Iterator<Item = Exposed<'_>> {
    module
        .members()
        .filter(|it| it.is_function() || it.is_pact())
        .filter_map(move |function| {
            let is_new = |action: &Action| {
                let callee = function
                    .unit
                    .node(action.via)
                    .callee()
                    .filter(|it| !it.is_capability());
                action.is_direct()
                    || !callee
                        .and_then(|it| action.in_callee(it))
                        .is_some_and(&is_fault)
            };
            let action = function
                .actions()
                .iter()
                .find(|it| is_fault(it) && is_new(it))?;
            Some(Exposed { function, action })
        })
}

/// Whether it is a write on a path where nothing asks who is calling. Checks of the gas payer and
/// of the pact id have rules of their own.
pub fn is_open_write(action: &Action) -> bool {
    action.is_write()
        && action.checks.admits_anyone()
        && !action.checks.enforced.has(Flow::SENDER | Flow::PACT_ID)
}

impl<'m> Exposed<'m> {
    pub fn site(self) -> Node<'m> {
        self.function.unit.node(self.action.site)
    }

    /// The table of a write, for a message.
    pub fn table(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.site().table() {
            Some(table) => write!(f, "`{}`", table.name()),
            None => f.write_str("a table"),
        })
    }

    /// The name of the first parameter in `flow`.
    pub fn parameter(self, flow: Flow) -> &'m str {
        let param = flow
            .parameters()
            .next()
            .and_then(|index| self.function.params().get(index));
        param.map_or("the amount", |param| param.name.text)
    }

    /// How much harm a stranger can do with this write.
    pub fn severity_of_open_write(self) -> Severity {
        let action = self.action;
        if action.kind == ActionKind::Insert || action.checks.paid {
            Severity::Low
        } else if action.value.has(Flow::CALLER) {
            Severity::High
        } else {
            Severity::Medium
        }
    }

    /// Reports that the function does `what`.
    pub fn report<'s>(self, scan: &'s mut Scan, what: fmt::Arguments) -> Reported<'s> {
        let span = self.function.unit.node(self.action.via).span();
        report!(scan, span, "`{}` {what}", self.function.name())
            .path(&self.action.path(self.function))
    }
}
