//! The guards and the pipeline of mcp-shared. Every file, process and server is the test's own.
#![allow(
    clippy::disallowed_methods,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used
)]

mod arguments;
mod audit;
mod cap;
mod command_line;
mod http;
mod jail;
mod lock;
mod net;
mod protocol;
#[cfg(target_os = "linux")]
mod sandbox;
mod sanitize;
mod spawn;
mod start;
mod support;
