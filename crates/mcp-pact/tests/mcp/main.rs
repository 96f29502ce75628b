//! Starts the real binary and speaks MCP to it.
#![allow(
    clippy::disallowed_methods,
    clippy::indexing_slicing,
    clippy::unwrap_used
)]

mod analysis;
mod support;

use support::Workspace;

#[test]
fn the_lock_is_current_and_the_tools_follow_the_conventions() {
    mcp_shared::testing::assert_conventions(&Workspace::with(&[]).launch());
}
