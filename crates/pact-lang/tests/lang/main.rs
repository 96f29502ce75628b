//! Tests of `pact-lang`, in one binary.
#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests read their fixtures")]

mod grammar;
mod recovery;
mod rule_examples;
