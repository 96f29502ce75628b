//! What a diff found.

use schemars::JsonSchema;
use serde::Serialize;

/// How the interface of one version of a file differs from that of another.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    /// Whether anything was removed or changed.
    pub breaking_change: bool,
    /// False when a syntax error kept part of either side from being compared.
    pub complete: bool,
    /// The length of each whole list.
    pub summary: Counts,
    /// The last module of each side, or else its last interface.
    pub module_name: Sides,
    /// Syntax errors and what could not be compared, each starting `[before]` or `[after]`.
    pub parse_warnings: Vec<String>,
    /// Symbols that only the old version has.
    pub removed: Vec<Removal>,
    /// Symbols whose interface differs.
    pub changed: Vec<Change>,
    /// Symbols with the same interface and other code, which is not breaking.
    pub body_changed: Vec<BodyChange>,
    /// Symbols that only the new version has.
    pub added: Vec<Symbol>,
    /// The rest, at their new lines.
    pub unchanged: Vec<Symbol>,
}

/// The length of each list.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Counts {
    pub removed: usize,
    pub changed: usize,
    pub body_changed: usize,
    pub added: usize,
    pub unchanged: usize,
}

/// A name on each side.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Sides {
    pub before: Option<String>,
    pub after: Option<String>,
}

/// One part of a file's interface.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Symbol {
    /// `module`, `interface`, `namespace`, `implements`, `bless`, or a definition's keyword.
    pub kind: &'static str,
    /// Its name.
    pub name: String,
    /// The module or interface that it belongs to.
    pub module: String,
    /// Its form on one line, without docs or body.
    pub signature: String,
    /// Starts at 1.
    pub line: u32,
}

/// A symbol that is gone, at its old line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Removal {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// What that means.
    #[serde(flatten)]
    pub effect: Effect,
}

/// A symbol whose interface differs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    /// As in each side.
    pub kind: &'static str,
    /// As in the new side.
    pub name: String,
    /// What that means.
    #[serde(flatten)]
    pub effect: Effect,
    /// The old symbol.
    pub before: Symbol,
    /// The new symbol.
    pub after: Symbol,
}

/// A symbol with the same interface and other code, at its new line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BodyChange {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Each difference in words.
    pub what: Vec<String>,
}

/// What changed, and whom it breaks.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Effect {
    /// Each difference in words.
    pub what: Vec<String>,
    /// Who may stop working. Empty when existing uses go on, as after renaming a parameter.
    pub breaks: Vec<Party>,
}

impl Effect {
    pub(super) fn of(what: impl Into<String>, breaks: &[Party]) -> Self {
        let mut effect = Self::default();
        effect.note(what, breaks);
        effect
    }

    pub(super) fn note(&mut self, what: impl Into<String>, breaks: &[Party]) {
        self.what.push(what.into());
        self.also_breaks(breaks);
    }

    pub(super) fn also_breaks(&mut self, breaks: &[Party]) {
        self.breaks.extend(breaks);
        self.breaks.sort_unstable();
        self.breaks.dedup();
    }
}

/// Whom a change can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Party {
    /// Modules, transactions, signatures and event readers that use the symbol.
    Callers,
    /// Rows written by the old version, which an upgrade does not migrate.
    StoredRows,
    /// Defpacts that began under the old version, such as cross-chain transfers.
    RunningDefpacts,
    /// Modules that implement the interface.
    Implementers,
    /// Whoever may upgrade the module now.
    Admins,
}

impl std::fmt::Display for Party {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Callers => "callers",
            Self::StoredRows => "stored rows",
            Self::RunningDefpacts => "running defpacts",
            Self::Implementers => "implementers",
            Self::Admins => "admins",
        })
    }
}
