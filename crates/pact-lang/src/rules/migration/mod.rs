//! Pact 4 code that Pact 5 treats differently.

use super::Rule;

mod duplicate_install;
mod foreign_module_admin;
mod install_unmanaged_cap;
mod legacy_binding_comma;
mod legacy_let_extra_expr;
mod legacy_object_type;
mod let_sequential_scope;
pub(super) mod removed_native;
mod schema_as_value;
mod step_entity;

pub const RULES: &[Rule] = &[
    legacy_object_type::RULE,
    legacy_binding_comma::RULE,
    legacy_let_extra_expr::RULE,
    schema_as_value::RULE,
    removed_native::RULE,
    step_entity::RULE,
    foreign_module_admin::RULE,
    install_unmanaged_cap::RULE,
    duplicate_install::RULE,
    let_sequential_scope::RULE,
];
