//! Reads Pact 5 source. No I/O and no async: callers hand in text.
