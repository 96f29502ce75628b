//! The Fuel part of the demo.

use anyhow::Result;
use mcp_shared::testing::Launch;

pub fn show(launch: Launch) -> Result<()> {
    super::step("tools/list", launch.start().tools().len());
    Ok(())
}
