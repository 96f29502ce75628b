//! Tests of `pact-lang`, in one binary.
#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests read their fixtures")]

mod diff;
mod format;
mod grammar;
mod limits;
mod outline;
mod projects;
mod properties;
mod recovery;
mod reformatting;
mod rule_cases;
mod rule_examples;
mod scanning;
