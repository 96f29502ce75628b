//! Reads Pact 5 source. No I/O and no async: callers hand in text.

pub mod syntax;

/// The largest source file that the tools read: 2 MiB.
pub const MAX_SOURCE_BYTES: usize = 2 * 1024 * 1024;
