//! The work on a workspace's source that the tools and the command line share.

pub(crate) mod context;
pub(crate) mod diff;
pub(crate) mod files;
pub(crate) mod format;
pub(crate) mod parallel;
pub(crate) mod scan;
