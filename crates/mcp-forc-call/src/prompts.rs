//! Workflows that a user can pick in a client.

use mcp_shared::Prompt;

pub fn debug_revert() -> Prompt {
    Prompt::new(
        "debug_revert",
        "Find out why a Fuel call or transaction reverted",
        "This reverted: {failure}. The contract's ABI is {abi}.

1. Given a transaction hash, call get_transaction with it and the ABI. Given a call, check its \
signature with list_contract_functions, then repeat it with call_contract in mode \"simulate\", as \
the same `sender` and with the same `amount` and `asset_id`.
2. Read `revert_info`, or the panic's name, and the logs before it. Draw `trace_events` with \
get_execution_trace to see which contract failed.
3. If that is another contract, or a value shows as hex, ask me for its ABI and pass it in `abis`.
4. Test your explanation with dry runs: read the state that the failed check depends on, use \
get_balances if coins are involved, and change one argument at a time until the call passes. A past \
transaction may have met other state than today's.

End with the check that failed, its values, and the call or change that would succeed. Never use \
mode \"live\", and never ask for a private key.",
    )
    .argument("failure", "The transaction's hash, or the contract id, function and arguments of the call.")
    .argument("abi", "The path or URL of the contract's ABI.")
}
