//! The members of modules and interfaces.

use super::{Parsed, Parser, failure};
use crate::syntax::{
    CapabilityMeta, Def, DefKind, Docs, Expr, Implements, Signature, Span, Step, Str,
    TokenKind as T, Use,
};

impl<'s> Parser<'s, '_> {
    /// Takes `(` and the keyword after it, reads the rest with `inside`, and takes `)`.
    fn keyword_form<V>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Parsed<V>,
    ) -> Parsed<(V, Span)> {
        let open = self.descend()?;
        self.bump();
        let value = inside(self)?;
        Ok((value, self.ascend(open, T::CloseParen, "`)`")?))
    }

    pub(super) fn import(&mut self) -> Parsed<Use<'s>> {
        let ((module, hash, names), span) = self.keyword_form(|p| {
            let module = p.module_name("the name of a module")?;
            let hash = p.string()?;
            if !p.eat(T::OpenBracket) {
                return Ok((module, hash, None));
            }
            let mut names = Vec::new();
            while !p.eat(T::CloseBracket) {
                names.push(p.ident("a name to import, or `]`")?);
            }
            Ok((module, hash, Some(names)))
        })?;
        Ok(Use {
            module,
            hash,
            names,
            span,
        })
    }

    pub(super) fn implements(&mut self) -> Parsed<Implements<'s>> {
        let (interface, span) = self.keyword_form(|p| p.module_name("the name of an interface"))?;
        Ok(Implements { interface, span })
    }

    pub(super) fn bless(&mut self) -> Parsed<Str<'s>> {
        Ok(self.keyword_form(|p| p.text("a module hash in quotes"))?.0)
    }

    /// A `def...` form. In an interface it has no body.
    pub(super) fn definition(&mut self, in_interface: bool) -> Parsed<Def<'s>> {
        let keyword = self.form_at(self.at);
        let ((name, docs, kind), span) = self.keyword_form(|p| {
            let name = p.ident("the name of the definition")?;
            let (docs, kind) = match keyword {
                T::Defconst => {
                    let kind = DefKind::Const {
                        ty: p.annotation()?,
                        value: p.expr()?,
                    };
                    (
                        Docs {
                            doc: p.doc()?,
                            model: None,
                        },
                        kind,
                    )
                }
                T::Defschema => (
                    p.docs()?,
                    DefKind::Schema {
                        fields: p.params()?,
                    },
                ),
                T::Deftable => {
                    p.expect(T::Colon, "`:{schema}` after the name of the table")?;
                    p.expect(T::OpenBrace, "`{schema}`")?;
                    let schema = p.name("the name of a schema")?;
                    p.expect(T::CloseBrace, "`}`")?;
                    (
                        Docs {
                            doc: p.doc()?,
                            model: None,
                        },
                        DefKind::Table { schema },
                    )
                }
                _ => p.callable(keyword, in_interface)?,
            };
            Ok((name, docs, kind))
        })?;
        Ok(Def {
            name,
            docs,
            kind,
            span,
        })
    }

    fn callable(&mut self, keyword: T, in_interface: bool) -> Parsed<(Docs<'s>, DefKind<'s>)> {
        let signature = Signature {
            returns: self.annotation()?,
            params: self.param_list()?,
        };
        let bare_doc = self.peek() == T::String;
        let docs = self.docs()?;
        if keyword == T::Defpact {
            let mut steps = Vec::new();
            while !in_interface && (steps.is_empty() || self.peek() == T::OpenParen) {
                steps.push(self.step()?);
            }
            return Ok((docs, DefKind::Pact { signature, steps }));
        }
        let meta = if keyword == T::Defcap {
            self.capability_meta()?
        } else {
            None
        };
        let body = match docs.doc {
            _ if in_interface => &[],
            Some(doc) if bare_doc && meta.is_none() && self.peek() == T::CloseParen => {
                let message = "a string right after the parameters is the doc string, so this \
                               definition has no body: put `@doc \"...\"` before the string";
                return failure(doc.span, message);
            }
            _ => self.block()?,
        };
        Ok(match keyword {
            T::Defcap => (
                docs,
                DefKind::Capability {
                    signature,
                    meta,
                    body,
                },
            ),
            _ => (docs, DefKind::Function { signature, body }),
        })
    }

    fn capability_meta(&mut self) -> Parsed<Option<CapabilityMeta<'s>>> {
        let meta = if self.eat(T::AtEvent) {
            CapabilityMeta::Event
        } else if !self.eat(T::AtManaged) {
            return Ok(None);
        } else if self.peek() == T::Ident {
            let param = self.ident("the managed parameter")?;
            CapabilityMeta::Managed {
                param,
                manager: self.name("the manager function")?,
            }
        } else {
            CapabilityMeta::ManagedOnce
        };
        if matches!(self.peek(), T::AtDoc | T::AtModel) {
            return failure(
                self.here(),
                "`@doc` and `@model` come before `@event` or `@managed`",
            );
        }
        Ok(Some(meta))
    }

    fn step(&mut self) -> Parsed<Step<'s>> {
        let keyword = self.form_at(self.at);
        if !matches!(keyword, T::Step | T::StepWithRollback) {
            return self.unexpected("`(step ...)` or `(step-with-rollback ...)`");
        }
        let ((entity, body, rollback), span) = self.keyword_form(|p| {
            let first = p.expr()?;
            let parts = if keyword == T::Step {
                match p.optional_expr()? {
                    Some(body) => (Some(first), body, None),
                    None => (None, first, None),
                }
            } else {
                match (p.expr()?, p.optional_expr()?) {
                    (body, Some(rollback)) => (Some(first), body, Some(rollback)),
                    (rollback, None) => (None, first, Some(rollback)),
                }
            };
            p.model()?;
            Ok(parts)
        })?;
        Ok(Step {
            entity,
            body,
            rollback,
            span,
        })
    }

    fn optional_expr(&mut self) -> Parsed<Option<Expr<'s>>> {
        match self.peek() {
            T::CloseParen | T::AtModel => Ok(None),
            _ => self.expr().map(Some),
        }
    }

    /// A bare doc string alone, or `@doc` and `@model` in either order.
    pub(super) fn docs(&mut self) -> Parsed<Docs<'s>> {
        if self.peek() == T::String {
            let doc = self.string()?;
            if self.peek() == T::AtModel {
                return failure(
                    self.here(),
                    "a doc string needs `@doc` when `@model` follows it",
                );
            }
            return Ok(Docs { doc, model: None });
        }
        let model = self.model()?;
        let doc = if self.peek() == T::AtDoc {
            self.doc()?
        } else {
            None
        };
        Ok(Docs {
            doc,
            model: if model.is_some() {
                model
            } else {
                self.model()?
            },
        })
    }

    fn doc(&mut self) -> Parsed<Option<Str<'s>>> {
        if self.eat(T::AtDoc) && self.peek() != T::String {
            return self.unexpected("a string in double quotes after `@doc`");
        }
        self.string()
    }

    /// A double-quoted string, if one comes next.
    fn string(&mut self) -> Parsed<Option<Str<'s>>> {
        if self.peek() == T::String {
            self.text("a string").map(Some)
        } else {
            Ok(None)
        }
    }
}
