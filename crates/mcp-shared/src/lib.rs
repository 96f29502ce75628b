//! Guards and one call pipeline for MCP servers whose agent is not trusted.
//!
//! A [`Server`] takes tools that are plain functions. It checks their arguments, and sanitizes,
//! caps and audits every answer. Tools get files from a [`jail`], processes from [`spawn`] and
//! HTTP from [`net`]. Each guard also works alone, and says what it does not protect against.
//!
//! | Feature | Gives | Default |
//! |---|---|---|
//! | none | [`sanitize`], [`cap`], [`audit`], [`lock`], [`Environment`], [`Secret`] | |
//! | `server` | [`Server`] with its command line | yes |
//! | `http` | its `--http` option | yes |
//! | `jail` | [`jail`] | yes |
//! | `spawn` | [`spawn`], with the sandbox | no |
//! | `net` | [`net`] | no |
//! | `testing` | [`testing`] | no |
#![allow(
    clippy::disallowed_methods,
    reason = "this crate is where authority comes from"
)]

pub mod audit;
pub mod cap;
mod digest;
mod environment;
mod error;
#[cfg(feature = "jail")]
pub mod jail;
pub mod lock;
#[cfg(feature = "net")]
pub mod net;
pub mod sanitize;
mod secret;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "spawn")]
pub mod spawn;
#[cfg(feature = "testing")]
pub mod testing;

#[cfg(feature = "server")]
pub use crate::server::{Call, Check, Prompt, Resource, Server, Tool, blocking, termination};
pub use crate::{
    environment::{Environment, SYSTEM_VARIABLES, Setting},
    error::{ConfigError, ToolError},
    secret::Secret,
};
