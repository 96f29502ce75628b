//! One file for each tool.

pub(crate) mod analysis;
pub(crate) mod run;
