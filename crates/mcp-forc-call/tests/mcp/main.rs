//! Starts the real binary, speaks MCP to it, and lets it talk to a real fuel-core.
#![allow(
    clippy::disallowed_methods,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used
)]

mod abis;
mod arguments;
mod deployment;
mod dry_runs;
mod guides;
mod keys;
mod limits;
mod live;
mod lookups;
mod nodes;
mod reverts;
mod support;
mod traces;
mod transfers;

#[test]
fn the_lock_is_current_and_the_tools_follow_the_conventions() {
    mcp_shared::testing::assert_conventions(&support::launch());
}
