//! Code that Pact does not load.

use super::Rule;

mod defconst_db_access;
mod duplicate_definition;
mod interface_mismatch;
mod invalid_governance_ref;
mod invalid_managed;
mod last_step_rollback;
mod recursion;
mod repl_native_in_module;
mod special_form_arity;
pub(super) mod syntax_error;
mod unbound_name;
mod with_cap_in_defcap;

pub const RULES: &[Rule] = &[
    syntax_error::RULE,
    unbound_name::RULE,
    recursion::RULE,
    duplicate_definition::RULE,
    invalid_governance_ref::RULE,
    invalid_managed::RULE,
    interface_mismatch::RULE,
    special_form_arity::RULE,
    with_cap_in_defcap::RULE,
    last_step_rollback::RULE,
    repl_native_in_module::RULE,
    defconst_db_access::RULE,
];
