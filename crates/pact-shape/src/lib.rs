//! The shape of Pact 5 source. No I/O and no async: callers hand in text.

pub mod diff;
pub mod format;
mod heading;
pub mod outline;
