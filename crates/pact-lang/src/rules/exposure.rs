//! Finds the public function at which an action first becomes a fault, for the security rules.

use std::cmp::Reverse;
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
    let functions = module
        .members()
        .filter(|it| it.is_function() || it.is_pact());
    functions.filter_map(move |function| faults(function, &is_fault).next())
}

fn faults(
    function: Member<'_>,
    is_fault: impl Fn(&Action) -> bool,
) -> impl Iterator<Item = Exposed<'_>> {
    let actions = function.actions().iter().filter(move |action| {
        let in_callee = || {
            action.in_callee(
                function
                    .unit
                    .node(action.via)
                    .callee()
                    .filter(|it| !it.is_capability())?,
            )
        };
        is_fault(action) && (action.is_direct() || !in_callee().is_some_and(&is_fault))
    });
    actions.map(move |action| Exposed { function, action })
}

/// The writes on paths where nothing asks who is calling: for each function, the most harmful.
/// Checks of the gas payer and of the pact id have rules of their own.
pub fn open_writes<'m>(unit: &'m Unit) -> impl Iterator<Item = Exposed<'m>> {
    let is_open = |it: &Action| {
        // It does not matter who makes a fixed row that can be made only once.
        let is_setup = it.checks.once && (it.subject | it.value) == Flow::NONE;
        it.is_write()
            && !is_setup
            && it.checks.admits_anyone()
            && !it.checks.enforced.has(Flow::SENDER | Flow::PACT_ID)
    };
    unit.public_functions().filter_map(move |function| {
        faults(function, is_open).min_by_key(|found| Reverse(found.severity_of_open_write()))
    })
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
        let is_own_row = action.subject == Flow::SENDER;
        if action.kind == ActionKind::Insert
            || action.checks.transfers
            || action.checks.once
            || is_own_row
        {
            Severity::Low
        } else if action.value.without(action.subject).has(Flow::CALLER) {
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
