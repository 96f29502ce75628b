//! The three guides. The tests run every example in them.

use mcp_shared::Resource;

pub fn all() -> [Resource; 3] {
    let guide = |uri, name, description, text: &'static str| {
        Resource::new(uri, name, description, "text/markdown", move || text.into())
    };
    [
        guide(
            "forc-call://type-encoding-reference",
            "Type encoding reference",
            "How to write each Sway type as an argument, and how results come back.",
            include_str!("type-encoding-reference.md"),
        ),
        guide(
            "forc-call://examples/common-commands",
            "Common commands",
            "A walk through every tool on the embedded node.",
            include_str!("common-commands.md"),
        ),
        guide(
            "forc-call://examples/contract-samples",
            "Contract samples",
            "Calls to contracts that hold coins, mint, revert and call each other.",
            include_str!("contract-samples.md"),
        ),
    ]
}
