//! Pact's values, keysets and code.

pub mod actions;
pub mod code;
mod decimal;
mod keyset;
pub mod value;

pub use self::{
    decimal::Decimal,
    keyset::{Keyset, PublicKey},
};
