//! Code that loads, and fails when it runs.

use super::Rule;

mod bad_time_literal;
mod builtin_shadow_in_binding;
mod compose_outside_defcap;
mod emit_non_event;
mod format_arg_count;
mod ordering_type_mix;
mod readonly_scan;
mod readonly_write;
mod return_type_mismatch;
mod row_schema_mismatch;
mod table_not_created;
mod too_few_args;
mod too_many_args;
mod top_level_only_native;
mod try_uncatchable;
mod unknown_field;
mod xchain_yield_rollback;

pub const RULES: &[Rule] = &[
    builtin_shadow_in_binding::RULE,
    too_many_args::RULE,
    too_few_args::RULE,
    readonly_write::RULE,
    readonly_scan::RULE,
    top_level_only_native::RULE,
    compose_outside_defcap::RULE,
    emit_non_event::RULE,
    row_schema_mismatch::RULE,
    unknown_field::RULE,
    format_arg_count::RULE,
    ordering_type_mix::RULE,
    return_type_mismatch::RULE,
    try_uncatchable::RULE,
    xchain_yield_rollback::RULE,
    table_not_created::RULE,
    bad_time_literal::RULE,
];
