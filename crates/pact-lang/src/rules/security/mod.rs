//! Code that lets the wrong caller in.

use super::Rule;

mod ambiguous_row_key;
mod caller_supplied_guard;
mod composable_weak_cap;
mod deprecated_guard;
mod gas_station_unbounded;
mod guard_overwrite;
mod missing_amount_check;
mod missing_precision_check;
mod modref_call_under_cap;
mod modref_write_after_call;
mod predictable_randomness;
mod principal_not_validated;
mod self_transfer_stale_read;
mod sender_as_auth;
mod table_scan_in_write_path;
mod trivial_governance;
mod unguarded_write;
mod unmanaged_spend_cap;
mod unscoped_signature;
mod weak_cap_public;
mod weak_manager;

pub const RULES: &[Rule] = &[
    trivial_governance::RULE,
    caller_supplied_guard::RULE,
    unguarded_write::RULE,
    weak_cap_public::RULE,
    composable_weak_cap::RULE,
    guard_overwrite::RULE,
    missing_amount_check::RULE,
    missing_precision_check::RULE,
    self_transfer_stale_read::RULE,
    weak_manager::RULE,
    unmanaged_spend_cap::RULE,
    modref_call_under_cap::RULE,
    modref_write_after_call::RULE,
    deprecated_guard::RULE,
    sender_as_auth::RULE,
    principal_not_validated::RULE,
    unscoped_signature::RULE,
    ambiguous_row_key::RULE,
    table_scan_in_write_path::RULE,
    predictable_randomness::RULE,
    gas_station_unbounded::RULE,
];
