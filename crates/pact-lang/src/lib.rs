//! Reads Pact 5 source. No I/O and no async: callers hand in text.

pub mod diff;
pub mod format;
mod heading;
mod model;
pub mod outline;
mod project;
mod rules;
mod scan;
pub mod syntax;

pub use model::Effect;
pub use project::{Project, Reached, Source};
pub use rules::{Category, Rule, rule, rule_reference, rules};
pub use scan::{
    CallStep, Finding, InvalidVersion, PactVersion, Report, Severity, UnknownSeverity, scan,
};

/// The largest source file that the tools read: 2 MiB.
pub const MAX_SOURCE_BYTES: usize = 2 * 1024 * 1024;
