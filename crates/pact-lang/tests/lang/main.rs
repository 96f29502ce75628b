//! Tests of `pact-lang`, in one binary.
#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests read their fixtures")]

mod grammar;
mod limits;
mod projects;
mod properties;
mod recovery;
mod rule_cases;
mod rule_examples;
mod scanning;
