//! Tests of `pact-lang`, in one binary.
#![cfg(test)]

mod grammar;
mod recovery;
