//! Code that runs, and does something else than it seems to.

use super::Rule;

mod cap_called_as_function;
mod check_never_runs;
mod defconst_tx_value;
mod discarded_bool;
mod duplicate_key;
mod equality_type_mix;
mod hidden_code_in_comment;
mod integer_division;

pub const RULES: &[Rule] = &[
    check_never_runs::RULE,
    cap_called_as_function::RULE,
    discarded_bool::RULE,
    equality_type_mix::RULE,
    defconst_tx_value::RULE,
    duplicate_key::RULE,
    integer_division::RULE,
    hidden_code_in_comment::RULE,
];
