use super::{MAX_ERRORS, Span};

/// Something that makes Pact refuse the file before it runs any of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// Where to mend it: for an unclosed bracket, the one that was left open.
    pub span: Span,
    /// One sentence that names the cause.
    pub message: String,
}

/// The sorts of [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The file starts with U+FEFF.
    ByteOrderMark,
    /// A character or a string that is no token.
    Lexical,
    /// A bracket that is never closed.
    Unclosed,
    /// A token that the grammar does not allow here.
    Unexpected,
    /// Past a limit of this parser, such as [`MAX_NESTING`](super::MAX_NESTING). Pact may accept it.
    Limit,
    /// Pact 4's `object:{schema}` or bare `{schema}`.
    LegacyObjectType,
    /// Pact 4's `{"a" := a "b" := b}`, without the comma.
    LegacyBindingComma,
    /// Pact 4's `let` binder with more than one expression.
    LegacyLetExtraExpr,
}

impl SyntaxError {
    pub(super) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            span,
            message: message.into(),
        }
    }

    /// Adds the error to `errors` unless the list is full.
    pub(super) fn record(self, errors: &mut Vec<Self>) {
        if errors.len() < MAX_ERRORS {
            errors.push(self);
        }
    }
}
