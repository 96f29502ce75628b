//! The commands that read Pact source, for people and CI.

pub(crate) mod diff;
pub(crate) mod fmt;
mod report;
mod sarif;
pub(crate) mod scan;
