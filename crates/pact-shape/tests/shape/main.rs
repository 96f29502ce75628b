//! Diffs, format checks and outlines, through the library's interface.
#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

mod diff;
mod format;
mod outline;
mod properties;
