//! Starts a server's real binary and speaks MCP to it over stdio, as a client would.
//!
//! Like an assertion, everything here panics on failure. Each answer is checked on the way: it is
//! one line of JSON within the cap, its two copies agree, and it fits the tool's output schema.
//!
//! ```no_run
//! use mcp_shared::testing::Launch;
//! use serde_json::json;
//!
//! let mut client = Launch::new("target/debug/mcp-notes").env("NOTES_ROOT", "notes").start();
//! assert_eq!(client.ok("notes_read", json!({"file": "a.md"}))["text"], "hello");
//! assert_eq!(client.error("notes_read", json!({"file": "../a.md"}))["code"], "FILE_OUTSIDE_WORKSPACE");
//! ```
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod client;
mod conventions;
mod http;
mod launch;

pub use self::{
    client::{Answer, Client},
    conventions::assert_conventions,
    http::Listening,
    launch::{Exited, Launch, Lifecycle},
};
