//! HTTP to allowed origins only.
//!
//! The origin is checked on every request, and so is every address that its name resolves to.
//! Redirects are never followed, and each request has a limit on time and on its decoded body.
//!
//! It does not protect against an allowed server that lies. A listed origin is reached through
//! `HTTPS_PROXY` when that is set, and the proxy then resolves the name unchecked; loopback and
//! unlisted public origins never use a proxy.

mod address;
mod allowlist;
mod client;
mod error;

pub use url::Url;

pub use self::{
    address::Reach,
    allowlist::{Allowlist, is_loopback, parse_origin},
    client::{HttpClient, Request, Response},
    error::NetError,
};
