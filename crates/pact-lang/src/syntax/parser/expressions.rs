//! Expressions, and the looser grammar of `@model`.

use super::{Parsed, Parser, failure};
use crate::syntax::{Binder, BoundField, ErrorKind, Expr, ExprKind, Span, TokenKind as T};

const MAX_DECIMAL_PLACES: usize = 255;

impl<'s> Parser<'s, '_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr<'s>> {
        match self.peek() {
            T::OpenParen => self.form(),
            T::OpenBracket => self.list(),
            T::OpenBrace => self.object(),
            _ => self.atom(),
        }
    }

    /// What `item` reads, up to a closing bracket.
    fn rest(&mut self, item: impl Fn(&mut Self) -> Parsed<Expr<'s>>) -> Parsed<&'s [Expr<'s>]> {
        let first = self.unplaced.len();
        while !self.peek().is_closer() {
            let expr = item(self)?;
            self.unplaced.push(expr);
        }
        let items = self.store(self.unplaced.get(first..).unwrap_or_default());
        self.unplaced.truncate(first);
        Ok(items)
    }

    /// At least one expression.
    pub(super) fn block(&mut self) -> Parsed<&'s [Expr<'s>]> {
        if self.peek().is_closer() {
            return self.unexpected("a body of at least one expression");
        }
        self.rest(Self::expr)
    }

    fn atom(&mut self) -> Parsed<Expr<'s>> {
        let start = self.here();
        let kind = match self.peek() {
            T::Ident => ExprKind::Name(self.name("a name")?),
            T::String | T::Symbol => ExprKind::String(self.text("a string")?),
            T::Number => self.number(true)?,
            value @ (T::True | T::False) => {
                self.bump();
                ExprKind::Bool(value == T::True)
            }
            _ => return self.unexpected("an expression"),
        };
        Ok(Expr {
            kind,
            span: self.since(start),
        })
    }

    /// Pact converts the digits only of a number that `is_code`, and crashes if they are none.
    fn number(&mut self, is_code: bool) -> Parsed<ExprKind<'s>> {
        let start = self.bump();
        let whole = start.text(self.source);
        let fraction = match self.eat(T::Dot) {
            true => Some(
                self.expect(T::Number, "digits after the dot")?
                    .text(self.source),
            ),
            false => None,
        };
        let digits = whole.strip_prefix('-').unwrap_or(whole).bytes();
        if is_code
            && !digits
                .chain(fraction.unwrap_or_default().bytes())
                .all(|b| b.is_ascii_digit())
        {
            return failure(
                self.since(start),
                "this number is malformed, and crashes Pact",
            );
        }
        match fraction {
            None => Ok(ExprKind::Integer(whole)),
            Some(fraction) if fraction.chars().count() <= MAX_DECIMAL_PLACES => {
                Ok(ExprKind::Decimal { whole, fraction })
            }
            Some(_) => failure(
                self.since(start),
                format!("a decimal has at most {MAX_DECIMAL_PLACES} places"),
            ),
        }
    }

    fn form(&mut self) -> Parsed<Expr<'s>> {
        let open = self.descend()?;
        let kind = match self.peek() {
            T::CloseParen => Ok(ExprKind::Unit),
            T::Let | T::LetStar => self.let_form(),
            T::Lambda => self.lambda(),
            _ => self.call(),
        }?;
        Ok(Expr {
            kind,
            span: self.ascend(open, T::CloseParen, "`)`")?,
        })
    }

    fn call(&mut self) -> Parsed<ExprKind<'s>> {
        let head = self.expr()?;
        let head = self.storage.alloc(head);
        let args = self.rest(Self::argument)?;
        Ok(ExprKind::Call { head, args })
    }

    fn argument(&mut self) -> Parsed<Expr<'s>> {
        let binds = self.peek() == T::OpenBrace && self.kind_at(self.at + 2) == T::ColonEquals;
        if binds { self.binding() } else { self.expr() }
    }

    fn lambda(&mut self) -> Parsed<ExprKind<'s>> {
        self.bump();
        Ok(ExprKind::Lambda {
            params: self.param_list()?,
            body: self.block()?,
        })
    }

    fn let_form(&mut self) -> Parsed<ExprKind<'s>> {
        let starred = self.peek() == T::LetStar;
        self.bump();
        self.expect(T::OpenParen, "a list of binders such as `((x 1))`")?;
        let mut binders = Vec::new();
        while binders.is_empty() || self.peek() == T::OpenParen {
            binders.push(self.binder()?);
        }
        self.expect(T::CloseParen, "a binder such as `(x 1)`, or `)`")?;
        Ok(ExprKind::Let {
            starred,
            binders: self.store(&binders),
            body: self.block()?,
        })
    }

    fn binder(&mut self) -> Parsed<Binder<'s>> {
        if self.peek() != T::OpenParen {
            return self.unexpected("a binder such as `(x 1)`");
        }
        let open = self.descend()?;
        let binder = Binder {
            variable: self.param("a name to bind")?,
            value: self.expr()?,
        };
        if !self.peek().is_closer() {
            self.extra_binder_values()?;
        }
        self.ascend(open, T::CloseParen, "`)`")?;
        Ok(binder)
    }

    fn extra_binder_values(&mut self) -> Parsed<()> {
        let start = self.here();
        self.block()?;
        let message = "a `let` binder holds one expression; Pact 4 skipped the others unrun";
        self.report(ErrorKind::LegacyLetExtraExpr, self.since(start), message);
        Ok(())
    }

    fn binding(&mut self) -> Parsed<Expr<'s>> {
        let open = self.descend()?;
        let mut fields = Vec::new();
        loop {
            let key = self.text("a field name in quotes")?;
            self.expect(T::ColonEquals, "`:=`")?;
            fields.push(BoundField {
                key,
                variable: self.param("a name to bind")?,
            });
            if matches!(self.peek(), T::String | T::Symbol)
                && self.kind_at(self.at + 1) == T::ColonEquals
            {
                let message = "Pact 5 needs a comma before this field of the binding";
                self.report(ErrorKind::LegacyBindingComma, self.here(), message);
            } else if !self.eat(T::Comma) {
                break;
            }
        }
        let span = self.ascend(open, T::CloseBrace, "`,` or `}`")?;
        Ok(Expr {
            kind: ExprKind::Binding(self.store(&fields)),
            span,
        })
    }

    fn list(&mut self) -> Parsed<Expr<'s>> {
        let open = self.descend()?;
        let mut items = Vec::new();
        let mut commas = false;
        while !self.peek().is_closer() {
            let comma = !items.is_empty() && self.eat(T::Comma);
            if items.len() > 1 && comma != commas {
                return failure(
                    self.here(),
                    "a list has commas between all of its items or none",
                );
            }
            commas = comma;
            items.push(self.expr()?);
        }
        Ok(Expr {
            kind: ExprKind::List(self.store(&items)),
            span: self.ascend(open, T::CloseBracket, "`]`")?,
        })
    }

    fn object(&mut self) -> Parsed<Expr<'s>> {
        let open = self.descend()?;
        let mut fields = Vec::new();
        // Pact's grammar lets a comma come before the first field.
        while self.eat(T::Comma) || (fields.is_empty() && !self.peek().is_closer()) {
            let key = self.text("a field name in quotes")?;
            self.expect(T::Colon, "`:`")?;
            fields.push((key, self.expr()?));
        }
        let span = self.ascend(open, T::CloseBrace, "`,` or `}`")?;
        Ok(Expr {
            kind: ExprKind::Object(self.store(&fields)),
            span,
        })
    }

    /// `@model [...]`, if it comes next.
    pub(super) fn model(&mut self) -> Parsed<Option<Span>> {
        let start = self.here();
        if !self.eat(T::AtModel) {
            return Ok(None);
        }
        if self.peek() != T::OpenBracket {
            return self.unexpected("`[` after `@model`");
        }
        Ok(Some(start.to(
            self.properties(T::CloseBracket, "a property or `]`")?,
        )))
    }

    fn properties(&mut self, closer: T, wanted: &str) -> Parsed<Span> {
        let open = self.descend()?;
        loop {
            match self.peek() {
                T::OpenParen => self.properties(T::CloseParen, "a property or `)`")?,
                T::OpenBracket => self.properties(T::CloseBracket, "a property or `]`")?,
                T::Let | T::Lambda | T::OpenBrace | T::CloseBrace | T::Colon | T::Comma => {
                    self.bump()
                }
                T::Number => self.number(false).map(|_| self.here())?,
                T::Ident | T::String | T::Symbol | T::True | T::False => self.atom()?.span,
                _ => return self.ascend(open, closer, wanted),
            };
        }
    }
}
