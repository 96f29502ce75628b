//! Names, types and parameters.

use super::{Parsed, Parser, failure};
use crate::syntax::{ErrorKind, ModuleName, Name, Param, Primitive, Span, TokenKind as T, Type};

impl<'s> Parser<'s, '_> {
    pub(super) fn module_name(&mut self, wanted: &str) -> Parsed<ModuleName<'s>> {
        let first = self.ident(wanted)?.text;
        Ok(if self.eat(T::Dot) {
            ModuleName {
                namespace: Some(first),
                name: self.ident("a name after the dot")?.text,
            }
        } else {
            ModuleName {
                namespace: None,
                name: first,
            }
        })
    }

    pub(super) fn name(&mut self, wanted: &str) -> Parsed<Name<'s>> {
        if self.kind_at(self.at + 1) != T::DoubleColon {
            return self.static_name(wanted);
        }
        let reference = self.ident(wanted)?.text;
        self.bump();
        Ok(Name::Dynamic {
            reference,
            member: self.ident("a name after `::`")?.text,
        })
    }

    fn static_name(&mut self, wanted: &str) -> Parsed<Name<'s>> {
        let first = self.ident(wanted)?.text;
        if !self.eat(T::Dot) {
            return Ok(Name::Bare(first));
        }
        let rest = self.module_name("a name after the dot")?;
        let module = match rest.namespace {
            Some(name) => ModuleName {
                namespace: Some(first),
                name,
            },
            None => ModuleName {
                namespace: None,
                name: first,
            },
        };
        Ok(Name::Qualified {
            module,
            member: rest.name,
        })
    }

    pub(super) fn param(&mut self, wanted: &str) -> Parsed<Param<'s>> {
        Ok(Param {
            name: self.ident(wanted)?,
            ty: self.annotation()?,
        })
    }

    pub(super) fn params(&mut self) -> Parsed<&'s [Param<'s>]> {
        let mut params = Vec::new();
        while self.peek() == T::Ident {
            params.push(self.param("a name")?);
        }
        Ok(self.store(&params))
    }

    pub(super) fn param_list(&mut self) -> Parsed<&'s [Param<'s>]> {
        self.expect(T::OpenParen, "a list of parameters")?;
        let params = self.params()?;
        self.expect(T::CloseParen, "a parameter or `)`")?;
        Ok(params)
    }

    pub(super) fn annotation(&mut self) -> Parsed<Option<Type<'s>>> {
        if self.eat(T::Colon) {
            self.ty().map(Some)
        } else {
            Ok(None)
        }
    }

    fn ty(&mut self) -> Parsed<Type<'s>> {
        match self.peek() {
            T::OpenBracket => {
                let open = self.descend()?;
                let item = self.ty()?;
                self.ascend(open, T::CloseBracket, "`]`")?;
                Ok(Type::List(self.storage.alloc(item)))
            }
            T::Module => self.module_type(),
            T::OpenBrace => self.legacy_object_type(self.here()),
            _ => self.named_type(),
        }
    }

    fn module_type(&mut self) -> Parsed<Type<'s>> {
        self.bump();
        self.expect(T::OpenBrace, "`{` and the interfaces of the module")?;
        let mut interfaces = vec![self.module_name("an interface")?];
        while self.eat(T::Comma) {
            interfaces.push(self.module_name("an interface")?);
        }
        self.expect(T::CloseBrace, "`,` or `}`")?;
        Ok(Type::Module(self.store(&interfaces)))
    }

    fn named_type(&mut self) -> Parsed<Type<'s>> {
        let word = self.ident("a type")?;
        let next = (self.peek(), self.kind_at(self.at + 1));
        match (word.text, next) {
            ("object", (T::Colon, T::OpenBrace)) => {
                self.bump();
                self.legacy_object_type(word.span)
            }
            (_, (T::OpenBrace, T::String | T::Symbol | T::CloseBrace)) => failure(
                self.here(),
                "Pact reads a `{` after a type as the start of a schema name: give the type a \
                 schema, or leave it out",
            ),
            ("object", (T::OpenBrace, _)) => self.schema().map(Type::Object),
            ("table", (T::OpenBrace, _)) => self.schema().map(Type::Table),
            (_, (T::OpenBrace, _)) => failure(word.span, "only `object` and `table` take a schema"),
            _ => match Primitive::ALL.into_iter().find(|ty| ty.name() == word.text) {
                Some(primitive) => Ok(Type::Primitive(primitive)),
                None => {
                    self.at -= 1;
                    self.unexpected("a type, such as `string`, `[integer]` or `object{schema}`")
                }
            },
        }
    }

    fn schema(&mut self) -> Parsed<&'s Name<'s>> {
        self.bump();
        let schema = self.static_name("the name of a schema")?;
        self.expect(T::CloseBrace, "`}`")?;
        Ok(self.storage.alloc(schema))
    }

    fn legacy_object_type(&mut self, start: Span) -> Parsed<Type<'s>> {
        let ty = Type::Object(self.schema()?);
        let message = format!("Pact 5 writes this type as `{ty}`");
        self.report(ErrorKind::LegacyObjectType, self.since(start), message);
        Ok(ty)
    }
}
