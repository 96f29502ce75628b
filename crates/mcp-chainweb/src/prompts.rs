//! Workflows that a user can pick in a client.

use mcp_shared::Prompt;

pub fn rescue_transfer() -> Prompt {
    Prompt::new(
        "rescue_cross_chain_transfer",
        "Rescue a stuck cross-chain transfer",
        "My cross-chain transfer with request key {requestKey} has not arrived.

1. Call chainweb_tx_status with that key. If it failed, was dropped or is not seen, say so and stop.
2. Act on `crossChain.state`:
   - finished: call chainweb_balance for the receiver, and tell me which chain the coins are on.
   - waitingForProof or unknown: say why, and look again in a minute or two.
   - stuck: explain `reason`, and whether anything can still be done. Build nothing.
   - readyToFinish: call chainweb_build_tx with `crossChain.buildTxArguments`. If the gas station \
will not pay, ask me for an account on the target chain and pass it as `sender`.
3. Tell me the receiver, amount, target chain, gas payer and largest fee.
4. Once I agree, submit `unsignedTx` with chainweb_send, after I have signed it if it has signers. \
On a read-only profile give it to me for my wallet. Then confirm with chainweb_tx_status.

Never ask for a private key, and never send the transfer a second time.",
    )
    .argument(
        "requestKey",
        "The request key of the transfer's first step.",
    )
}

pub fn check_upgrade() -> Prompt {
    Prompt::new(
        "check_upgrade",
        "Check an upgrade against what is deployed",
        "I want to upgrade the module {module} on chain {chainId} with the file {file}.

1. Call chainweb_describe_module with `includeOutline: false` for the deployed source and hash. If the result says `truncated` or \
`sanitized`, tell me that the source is not exact.
2. If you have the mcp-pact server, call pact_interface_diff with that source as `beforeSource` and \
my file as `after`. Otherwise compare the two yourself. The deployed source does not state its \
namespace, so check that my file enters the same one.
3. Report what would break: removed or changed functions and capabilities, dropped interfaces, \
schemas that stored rows no longer fit, changed governance, new tables with no create-table, and \
create-table calls for tables that exist.
4. Check that my file blesses the deployed hash. Without that, modules that depend on this one, and \
cross-chain transfers on their way, stop working.
5. If I name a gas payer and the governing keys, dry-run the file with chainweb_local and `preflight: true`.

End with a verdict. Deploy nothing.",
    )
    .argument("module", "The deployed module, such as free.my-token.")
    .argument("chainId", "The chain that it is on.")
    .argument("file", "The path of the new source.")
}
