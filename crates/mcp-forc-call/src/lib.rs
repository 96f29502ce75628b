//! An MCP server that calls, deploys and traces Fuel contracts.
//!
//! `tools` holds one file for each tool. Beside it, and free of MCP, `abi` reads interfaces,
//! `value` encodes and decodes, `tx` builds and signs, `node` asks, and `trace` explains.

mod abi;
mod doctor;
mod ids;
mod node;
mod prompts;
mod resources;
mod sources;
mod state;
mod tools;
mod trace;
mod tx;
mod value;

use mcp_shared::Server;

#[cfg(feature = "embedded-node")]
pub use node::embedded::config as embedded_node_config;
pub use state::State;

const INSTRUCTIONS: &str = "Start with list_contract_functions, then call_contract, which by default is a dry run \
    that needs no key or funds. Use mode \"simulate\" to see the fee and effects before \"live\". \
    node_url \"embedded\" is a private, funded Fuel node inside this server, for trying things out. \
    Amounts are strings in an asset's smallest unit. Never repeat a live call whose error has a tx_hash \
    before asking get_transaction about it.";

/// The server's definition.
pub fn server() -> Server<State> {
    let server = Server::new(
        env!("CARGO_PKG_NAME"),
        env!("CARGO_PKG_VERSION"),
        "FORC_CALL",
    )
    .about(env!("CARGO_PKG_DESCRIPTION"))
    .instructions(INSTRUCTIONS)
    .locked_to(include_str!("../tools.lock.json"))
    .prompt(prompts::debug_revert())
    .doctor(doctor::checks);
    let server = tools::all()
        .into_iter()
        .fold(state::document_settings(server), Server::tool);
    resources::all().into_iter().fold(server, Server::resource)
}
