//! What a transaction did, as events: built from the node's receipts, decoded, and drawn.

mod decode;
mod draw;
mod effects;
mod event;
mod invocation;
mod receipts;
mod replay;
mod revert;

pub use decode::{Log, abridge_outermost, decode, logs};
pub use draw::draw;
pub use effects::{Movement, movements};
pub use event::Event;
pub use invocation::{Invocations, made_by_script};
pub use receipts::{Returned, events, receipt_json, returned, same_course};
pub use replay::{Replay, Slot, replay};
pub use revert::failure;
