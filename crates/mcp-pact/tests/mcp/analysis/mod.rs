//! The tools that read Pact source without running it.
