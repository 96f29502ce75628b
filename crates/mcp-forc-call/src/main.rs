//! The `mcp-forc-call` program.

fn main() -> std::process::ExitCode {
    mcp_forc_call::server().main(mcp_forc_call::State::new)
}
