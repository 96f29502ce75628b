//! Compares two versions of a file.

use mcp_shared::{ToolError, jail::Jail};
use pact_lang::diff::{Diff, diff};
use pact_lang::syntax::{Dialect, Storage, parse};

use super::files::{self, PACT};

/// The text of one side's file.
pub(crate) fn read_side(workspace: &Jail, path: &str) -> Result<String, ToolError> {
    files::read(&workspace.file(path, PACT)?)
}

pub(crate) fn compare(before: &str, after: &str) -> Result<Diff, ToolError> {
    let storage = Storage::default();
    let diff = diff(
        &parse(before, Dialect::Pact, &storage),
        &parse(after, Dialect::Pact, &storage),
    );
    if diff.module_name.before.is_some() || diff.module_name.after.is_some() {
        return Ok(diff);
    }
    let mut message = "neither side holds a module or an interface".to_owned();
    if let Some(cause) = diff.parse_warnings.first() {
        message = format!("{message} that can be read: {cause}");
    }
    Err(ToolError::new("UNPARSEABLE_PACT", message))
}
