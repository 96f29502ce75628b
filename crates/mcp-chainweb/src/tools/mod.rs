//! One file for each tool.

mod arguments;
mod balance;
mod block;
mod build_tx;
mod chain_time;
mod continue_pact;
mod deploy_module;
mod describe_module;
mod explain_tx;
mod handoff;
mod info;
mod keys;
mod local;
mod page;
mod poll;
mod principal_namespace;
mod read_table;
mod send;
mod signer_view;
mod spv_proof;
mod tx_status;

use mcp_shared::Tool;

use crate::Node;

pub fn all() -> Vec<Tool<Node>> {
    vec![
        info::tool(),
        chain_time::tool(),
        block::tool(),
        balance::tool(),
        tx_status::tool(),
        local::tool(),
        read_table::tool(),
        keys::tool(),
        describe_module::tool(),
        principal_namespace::tool(),
        build_tx::tool(),
        explain_tx::tool(),
        send::tool(),
        poll::tool(),
        deploy_module::tool(),
        continue_pact::tool(),
        spv_proof::tool(),
    ]
}
