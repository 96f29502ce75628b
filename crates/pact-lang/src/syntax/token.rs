use super::Span;

/// One word or mark of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
}

/// Pact's tokens. Keywords and marks are named after their spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TokenKind {
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Dot,
    Colon,
    DoubleColon,
    ColonEquals,
    Ident,
    /// An integer. A decimal is a number, a dot and a number.
    Number,
    /// `"text"`
    String,
    /// `'text`
    Symbol,
    True,
    False,
    Let,
    LetStar,
    Lambda,
    Module,
    Interface,
    Use,
    Implements,
    Bless,
    Defun,
    Defcap,
    Defconst,
    Defschema,
    Deftable,
    Defpact,
    Step,
    StepWithRollback,
    AtDoc,
    AtModel,
    AtEvent,
    AtManaged,
    /// Text that the lexer has reported as an error.
    Invalid,
    /// What the parser sees past the last token; never in a list of tokens.
    End,
}

impl TokenKind {
    /// The keyword spelt `word`, or else `Ident`.
    pub(super) fn of_word(word: &[u8]) -> Self {
        match word {
            b"true" => Self::True,
            b"false" => Self::False,
            b"let" => Self::Let,
            b"let*" => Self::LetStar,
            b"lambda" => Self::Lambda,
            b"module" => Self::Module,
            b"interface" => Self::Interface,
            b"use" => Self::Use,
            b"implements" => Self::Implements,
            b"bless" => Self::Bless,
            b"defun" => Self::Defun,
            b"defcap" => Self::Defcap,
            b"defconst" => Self::Defconst,
            b"defschema" => Self::Defschema,
            b"deftable" => Self::Deftable,
            b"defpact" => Self::Defpact,
            b"step" => Self::Step,
            b"step-with-rollback" => Self::StepWithRollback,
            b"@doc" => Self::AtDoc,
            b"@model" => Self::AtModel,
            b"@event" => Self::AtEvent,
            b"@managed" => Self::AtManaged,
            _ => Self::Ident,
        }
    }

    pub(super) fn starts_definition(self) -> bool {
        use TokenKind::*;
        matches!(
            self,
            Defun | Defcap | Defconst | Defschema | Deftable | Defpact
        )
    }

    pub(super) fn starts_member(self) -> bool {
        self.starts_definition() || matches!(self, Self::Use | Self::Implements | Self::Bless)
    }

    pub(super) fn starts_module(self) -> bool {
        matches!(self, Self::Module | Self::Interface)
    }

    pub(super) fn is_keyword(self) -> bool {
        (Self::True as u8..=Self::AtManaged as u8).contains(&(self as u8))
    }

    pub(super) fn is_opener(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenBracket | Self::OpenBrace)
    }

    pub(super) fn is_closer(self) -> bool {
        matches!(
            self,
            Self::CloseParen | Self::CloseBracket | Self::CloseBrace
        )
    }
}
