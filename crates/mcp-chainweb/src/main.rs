//! The `mcp-chainweb` program.

fn main() -> std::process::ExitCode {
    mcp_chainweb::server().main(mcp_chainweb::Node::from_environment)
}
