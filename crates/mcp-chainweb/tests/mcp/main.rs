//! Starts the real binary and speaks MCP to it.
#![allow(
    clippy::disallowed_methods,
    clippy::indexing_slicing,
    clippy::unwrap_used
)]

mod balances;
mod blocks;
mod controls;
mod cross_chain;
mod deploying;
mod double;
mod explaining;
mod failing_node;
mod kadena_client;
mod reading;
mod sending;
mod support;
mod transfers;
mod workflows;

#[test]
fn the_lock_is_current_and_the_tools_follow_the_conventions() {
    mcp_shared::testing::assert_conventions(&support::offline("devnet"));
}
