//! The rules: one file each, which holds its catalogue entry, its documentation and its check.

mod exposure;
mod load;
mod migration;
mod prelude;
mod read_only;
mod reference;
mod runtime;
mod security;
mod silent;
mod traps;

use schemars::JsonSchema;
use serde::Serialize;

use crate::scan::{Scan, Severity};
pub use reference::rule_reference;

/// One thing that the scanner looks for.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    /// The `kind` of its findings.
    pub id: &'static str,
    /// A few words, in Markdown.
    pub title: &'static str,
    /// Its family.
    pub category: Category,
    /// The usual severity of its findings on Pact 5.4.
    pub severity: Severity,
    /// When a finding has another severity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity_note: Option<&'static str>,
    /// What it finds and why that is wrong, in Markdown.
    pub description: &'static str,
    /// How to mend a finding.
    pub fix: &'static str,
    /// Code that it reports: a whole file, or definitions of a module.
    pub bad: &'static str,
    /// The same code, mended.
    pub good: &'static str,
    #[serde(skip)]
    pub(crate) check: fn(&mut Scan),
}

/// The families of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(
    missing_docs,
    reason = "documented variants would make the schema a `oneOf`"
)]
pub enum Category {
    Trap,
    Migration,
    Load,
    Runtime,
    Silent,
    Security,
}

/// Every rule, family by family, starting with the five traps.
pub fn rules() -> impl Iterator<Item = &'static Rule> + Clone {
    [
        traps::RULES,
        migration::RULES,
        load::RULES,
        runtime::RULES,
        silent::RULES,
        security::RULES,
    ]
    .into_iter()
    .flatten()
}

/// The rule with this id, in any letter case.
pub fn rule(id: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

/// Whether the rule `id` reports files that do not parse.
pub(crate) fn is_syntax_error(id: &str) -> bool {
    id == "SYNTAX_ERROR" || id.starts_with("LEGACY_")
}

/// A comment cannot make a file parse, nor vouch for code that hides in a comment.
pub(crate) fn can_silence(id: &str) -> bool {
    !is_syntax_error(id) && id != "HIDDEN_CODE_IN_COMMENT"
}
