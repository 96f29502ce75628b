//! Pact 5 source as a typed tree.
//!
//! [`parse`] accepts and rejects what Pact 5.4 does. It always returns a [`File`]: what could not
//! be read is listed in [`File::errors`], and the other definitions are still in the tree.
//!
//! ```
//! use pact_lang::syntax::{Dialect, Storage, parse};
//!
//! let storage = Storage::default();
//! let file = parse(r#"(begin-tx) (load "coin.pact")"#, Dialect::Repl, &storage);
//! assert!(file.errors.is_empty());
//! let loaded: Vec<_> = file
//!     .expressions()
//!     .filter_map(|expr| expr.call_of("load")?.first()?.as_string())
//!     .collect();
//! assert_eq!(loaded, ["coin.pact"]);
//! ```

mod display;
mod error;
mod expr;
mod lexer;
mod lines;
mod parser;
mod span;
mod storage;
mod string;
mod token;
mod tree;
mod walk;

pub use error::{ErrorKind, SyntaxError};
pub use expr::{
    Binder, BoundField, Expr, ExprKind, Ident, ModuleName, Name, Param, Primitive, Type,
};
pub use lexer::{Lexed, lex};
pub use lines::{LineIndex, Position};
pub use parser::parse;
pub use span::Span;
pub use storage::Storage;
pub use string::Str;
pub use token::{Token, TokenKind};
pub use tree::{
    CapabilityMeta, Def, DefKind, Dialect, Docs, File, Governance, Implements, Item, Module,
    Signature, Step, Use,
};
pub use walk::Walk;

/// The deepest nesting of brackets that is read. Code that recurses over a tree this deep fits a
/// 2 MiB stack in a debug build.
pub const MAX_NESTING: usize = 256;

/// The most syntax errors that are listed for one file.
pub const MAX_ERRORS: usize = 1000;
