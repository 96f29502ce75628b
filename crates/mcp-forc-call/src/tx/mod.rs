//! Transactions: built here, rehearsed on a node, and signed only within the operator's limits.

mod deployment;
mod draft;
mod funding;
mod limits;
mod rehearsal;
mod script;
mod signer;
mod submission;

pub use deployment::Deployment;
pub use draft::{Action, Draft, Needs, fee};
pub use funding::fund;
pub use limits::Limits;
pub use rehearsal::{Rehearsal, rehearse, rehearse_from_memory};
pub use signer::Signer;
pub use submission::{Included, submit};
