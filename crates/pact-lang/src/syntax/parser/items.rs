//! Top-level forms and module bodies: the two levels at which parsing resumes after an error.

use super::{Parsed, Parser, failure};
use crate::syntax::{Dialect, Docs, ErrorKind, Governance, Ident, Item, Module, TokenKind as T};

impl<'s> Parser<'s, '_> {
    pub(super) fn items(&mut self) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        while self.peek() != T::End {
            let attempt = self.attempt();
            match self.item() {
                Ok(item) => items.push(item),
                Err(error) => self.recover(attempt, *error, Self::is_next_item),
            }
        }
        items
    }

    fn item(&mut self) -> Parsed<Item<'s>> {
        self.depth = 0;
        let keyword = self.form_at(self.at);
        if keyword.starts_module() {
            return self.module().map(Item::Module);
        }
        if self.is_known_to_be_unclosed(self.at) {
            return Err(Box::new(self.unclosed(self.here())));
        }
        match keyword {
            T::Use => self.import().map(Item::Use),
            T::Defun | T::Defconst if self.dialect == Dialect::Repl => {
                self.definition(false).map(Item::Def)
            }
            _ if keyword.starts_member() => {
                let span = self.span_at(self.at + 1);
                failure(
                    span,
                    format!("`{}` belongs inside a module", span.text(self.source)),
                )
            }
            _ if self.peek().is_closer() => failure(
                self.here(),
                format!("this `{}` closes nothing", self.here().text(self.source)),
            ),
            _ => self.expr().map(Item::Expr),
        }
    }

    fn module(&mut self) -> Parsed<Module<'s>> {
        let start = self.at;
        let is_interface = self.form_at(start) == T::Interface;
        let open = self.descend()?;
        self.bump();
        let name = self.ident("the name of the module")?;
        let governance = match self.peek() {
            _ if is_interface => None,
            T::Ident => Some(Governance::Capability(self.ident("a capability")?)),
            _ => Some(Governance::Keyset(
                self.text("a governance capability or keyset name")?,
            )),
        };
        let mut module = Module {
            name,
            governance,
            docs: Docs::default(),
            uses: Vec::new(),
            implements: Vec::new(),
            blessed: Vec::new(),
            defs: Vec::new(),
            broken: Vec::new(),
            span: open,
        };
        let errors_before = self.errors.len();
        let attempt = self.attempt();
        match self.docs() {
            Ok(docs) => module.docs = docs,
            Err(error) => self.skip_to_member(attempt, *error),
        }
        self.members(&mut module, start);
        module.span = self.since(open);
        let is_empty = module.defs.is_empty() && (!is_interface || module.uses.is_empty());
        if is_empty && self.errors.len() == errors_before {
            let message = format!("`{}` needs at least one definition", name.text);
            self.report(ErrorKind::Unexpected, name.span, message);
        }
        Ok(module)
    }

    /// Reads the members of the module that opens at the token `start`, and its `)`.
    fn members(&mut self, module: &mut Module<'s>, start: usize) {
        // After a member fails, a missing or early `)` of the module is most likely the same fault.
        let mut last_failed = false;
        loop {
            if self.peek() == T::CloseParen {
                if !self.closes_too_early(start) {
                    self.bump();
                    return;
                }
                let span = self.bump();
                if !last_failed {
                    let message = "this `)` ends the module, but more definitions follow";
                    self.report(ErrorKind::Unexpected, span, message);
                }
                last_failed = true;
            } else if self.is_past_module(start) {
                if !last_failed {
                    self.report_unclosed_module(start);
                }
                return;
            } else {
                let first = self.at;
                let attempt = self.attempt();
                let result = self.member(module);

                last_failed = result.is_err();
                if let Err(error) = result {
                    module.broken.extend(self.defined_at(first));
                    match self.form_at(first).starts_member() {
                        true => self.recover(attempt, *error, Self::is_next_member),
                        false => self.skip_to_member(attempt, *error),
                    }
                }
            }
        }
    }

    fn member(&mut self, module: &mut Module<'s>) -> Parsed<()> {
        self.depth = 1;
        match self.form_at(self.at) {
            T::Deftable | T::Implements | T::Bless if module.is_interface() => {
                let span = self.span_at(self.at + 1);
                let keyword = span.text(self.source);
                return failure(span, format!("an interface cannot hold `{keyword}`"));
            }
            T::Use => module.uses.push(self.import()?),
            T::Implements => module.implements.push(self.implements()?),
            T::Bless => module.blessed.push(self.bless()?),
            keyword if keyword.starts_definition() => {
                module.defs.push(self.definition(module.is_interface())?);
            }
            keyword => {
                self.at += usize::from(keyword != T::End);
                return self.unexpected("a definition, since a module holds no other code");
            }
        }
        Ok(())
    }

    /// The name of the definition that opens at `index`.
    fn defined_at(&self, index: usize) -> Option<Ident<'s>> {
        let span = self.span_at(index + 2);
        (self.form_at(index).starts_definition() && self.kind_at(index + 2) == T::Ident).then(
            || Ident {
                text: span.text(self.source),
                span,
            },
        )
    }
}
