//! Calls contracts that forc compiled.

use anyhow::Result;
use mcp_shared::testing::Launch;

pub fn check(launch: Launch) -> Result<()> {
    anyhow::ensure!(!launch.start().tools().is_empty(), "no tools");
    Ok(())
}
