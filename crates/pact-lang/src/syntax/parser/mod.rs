//! Recursive descent over the tokens. Where Pact's LALR grammar is ambiguous it shifts, which is
//! what taking the longest match does here.

mod definitions;
mod expressions;
mod items;
mod layout;
mod recovery;
mod types;

use std::cell::OnceCell;

use super::{
    Dialect, ErrorKind, Expr, File, Ident, MAX_ERRORS, MAX_NESTING, Span, Storage, Str,
    SyntaxError, Token, TokenKind, lex,
};
use layout::Layout;

/// Parses `source`, in time linear in its length.
pub fn parse<'s>(source: &'s str, dialect: Dialect, storage: &'s Storage) -> File<'s> {
    let lexed = lex(source);
    let mut parser = Parser {
        source,
        dialect,
        tokens: &lexed.tokens,
        at: 0,
        depth: 0,
        storage: storage.for_this_thread(),
        unplaced: Vec::new(),
        errors: Vec::new(),
        layout: OnceCell::new(),
    };
    let items = parser.items();
    let mut errors = lexed.errors;
    errors.append(&mut parser.errors);
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by_key(|error| error.span.start);
    errors.truncate(MAX_ERRORS);
    File {
        source,
        dialect,
        items,
        errors,
        comments: lexed.comments,
        strings: lexed.strings,
    }
}

/// The error is boxed to keep the frames of the recursive functions small.
type Parsed<T> = Result<T, Box<SyntaxError>>;

struct Parser<'s, 't> {
    source: &'s str,
    dialect: Dialect,
    tokens: &'t [Token],
    at: usize,
    depth: usize,
    storage: bumpalo_herd::Member<'s>,
    /// The items of the open calls and bodies, which are stored once they are all known.
    unplaced: Vec<Expr<'s>>,
    errors: Vec<SyntaxError>,
    /// Built at the first error.
    layout: OnceCell<Layout>,
}

fn failure<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(SyntaxError::new(
        ErrorKind::Unexpected,
        span,
        message,
    )))
}

impl<'s> Parser<'s, '_> {
    fn kind_at(&self, index: usize) -> TokenKind {
        self.tokens
            .get(index)
            .map_or(TokenKind::End, |token| token.kind)
    }

    fn span_at(&self, index: usize) -> Span {
        let end = || Span::new(self.source.len(), self.source.len());
        self.tokens.get(index).map_or_else(end, |token| token.span)
    }

    fn store<T: Copy>(&self, items: &[T]) -> &'s [T] {
        self.storage.alloc_slice_copy(items)
    }

    fn peek(&self) -> TokenKind {
        self.kind_at(self.at)
    }

    /// The token after the `(` at `index`, or `End` if there is no `(`.
    fn form_at(&self, index: usize) -> TokenKind {
        match self.kind_at(index) {
            TokenKind::OpenParen => self.kind_at(index + 1),
            _ => TokenKind::End,
        }
    }

    fn here(&self) -> Span {
        self.span_at(self.at)
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.span_at(self.at.saturating_sub(1)))
    }

    fn bump(&mut self) -> Span {
        self.at += 1;
        self.span_at(self.at - 1)
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.peek() == kind;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, kind: TokenKind, wanted: &str) -> Parsed<Span> {
        if self.peek() == kind {
            Ok(self.bump())
        } else {
            self.unexpected(wanted)
        }
    }

    fn ident(&mut self, wanted: &str) -> Parsed<Ident<'s>> {
        let span = self.expect(TokenKind::Ident, wanted)?;
        Ok(Ident {
            text: span.text(self.source),
            span,
        })
    }

    /// A string or a symbol.
    fn text(&mut self, wanted: &str) -> Parsed<Str<'s>> {
        let kind = self.peek();
        if !matches!(kind, TokenKind::String | TokenKind::Symbol) {
            return self.unexpected(wanted);
        }
        let span = self.bump();
        let mut inside = span.text(self.source).chars();
        inside.next();
        if kind == TokenKind::String {
            inside.next_back();
        }
        Ok(Str {
            raw: inside.as_str(),
            span,
        })
    }

    /// Takes the opening bracket that comes next, one level deeper.
    fn descend(&mut self) -> Parsed<Span> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep");
            return Err(Box::new(SyntaxError::new(
                ErrorKind::Limit,
                self.here(),
                message,
            )));
        }
        Ok(self.bump())
    }

    /// Takes the bracket that closes the one at `open`, and gives the span of both.
    fn ascend(&mut self, open: Span, closer: TokenKind, wanted: &str) -> Parsed<Span> {
        self.depth -= 1;
        if self.peek() != closer && (self.peek().is_closer() || self.peek() == TokenKind::End) {
            // A surplus `]` or `}` is at fault itself; any other closer shows that one is missing.
            if closer != TokenKind::CloseParen {
                return Err(Box::new(self.unclosed(open)));
            }
        }
        Ok(open.to(self.expect(closer, wanted)?))
    }

    fn unclosed(&self, open: Span) -> SyntaxError {
        let message = format!("this `{}` is never closed", open.text(self.source));
        SyntaxError::new(ErrorKind::Unclosed, open, message)
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        Err(Box::new(self.expected(wanted)))
    }

    #[cold]
    fn expected(&self, wanted: &str) -> SyntaxError {
        let text: String = self.here().text(self.source).chars().take(40).collect();
        let found = match self.peek() {
            TokenKind::End => "the end of the file".to_owned(),
            TokenKind::String => "a string".to_owned(),
            kind if kind.is_keyword() => format!("the keyword `{text}`"),
            _ => format!("`{text}`"),
        };
        let message = format!("expected {wanted}, found {found}");
        SyntaxError::new(ErrorKind::Unexpected, self.here(), message)
    }

    /// Notes an error after which the form can still be read.
    fn report(&mut self, kind: ErrorKind, span: Span, message: impl Into<String>) {
        SyntaxError::new(kind, span, message).record(&mut self.errors);
    }
}
