//! The `mcp-pact` program.

fn main() -> std::process::ExitCode {
    mcp_pact::server().main(mcp_pact::Project::from_environment)
}
