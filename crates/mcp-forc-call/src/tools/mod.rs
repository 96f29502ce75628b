//! The tools, one to a file, and the parts that several of them share.

mod arguments;
mod call_contract;
mod deploy_contract;
mod get_balances;
mod get_execution_trace;
mod get_node_info;
mod get_transaction;
mod list_contract_functions;
mod report;
mod run;
mod transfer_assets;

use mcp_shared::Tool;

use crate::State;

pub fn all() -> [Tool<State>; 8] {
    [
        list_contract_functions::tool(),
        call_contract::tool(),
        transfer_assets::tool(),
        deploy_contract::tool(),
        get_execution_trace::tool(),
        get_transaction::tool(),
        get_balances::tool(),
        get_node_info::tool(),
    ]
}
