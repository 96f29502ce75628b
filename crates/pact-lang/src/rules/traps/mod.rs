//! The five traps of `pact://traps`.

use super::Rule;

mod bare_pact_id;
mod builtin_shadow;
mod enforce_db_read;
mod non_binary_plus;
mod try_dml;

pub const RULES: &[Rule] = &[
    non_binary_plus::RULE,
    try_dml::RULE,
    enforce_db_read::RULE,
    builtin_shadow::RULE,
    bare_pact_id::RULE,
];
