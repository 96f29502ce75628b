//! Finds and reads the files that a call names.

use std::{collections::HashSet, path::Path};

use mcp_shared::{
    ToolError,
    jail::{Jail, JailedFile},
};
use pact_lang::MAX_SOURCE_BYTES;
use schemars::JsonSchema;
use serde::Serialize;

/// Modules.
pub(crate) const PACT: &[&str] = &["pact"];
/// Modules and scripts.
pub(crate) const PACT_AND_REPL: &[&str] = &["pact", "repl"];

/// The name of text that has no file.
pub(crate) const UNSAVED: &str = "<source>";

/// A file to read.
pub(crate) struct Found {
    pub(crate) file: JailedFile,
    /// Whether the call named it, and not only its folder.
    pub(crate) is_named: bool,
}

/// A file in a folder that could not be read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Unreadable {
    pub(crate) file: String,
    /// Such as `FILE_TOO_LARGE`.
    pub(crate) code: &'static str,
    pub(crate) message: String,
}

/// The files at `paths`, each once. A folder gives those below it with `in_folders` as extension.
pub(crate) fn find(
    workspace: &Jail,
    paths: &[String],
    in_folders: &[&str],
) -> Result<Vec<Found>, ToolError> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let is_named = !workspace.is_folder(path);
        let extensions = if is_named { PACT_AND_REPL } else { in_folders };
        let files = match is_named && Path::new(path).extension().is_some() {
            // A wrong extension is refused whether or not the file exists.
            true => vec![workspace.file(path, extensions)?],
            false => workspace.files(path, extensions)?,
        };
        let files = files.into_iter();
        let new = files.filter(|file| seen.insert(file.path().to_owned()));
        found.extend(new.map(|file| Found { file, is_named }));
    }
    if found.is_empty() {
        let message = format!(
            "there is no .{} file in {paths:?}",
            in_folders.join(" or .")
        );
        return Err(ToolError::new("FILE_NOT_FOUND", message)
            .hint("Hidden files, node_modules and what ignore files list are left out."));
    }
    Ok(found)
}

impl Found {
    /// The text. A fault fails the call if it named this file, and else only this file.
    pub(crate) fn read(&self) -> Result<Result<String, Unreadable>, ToolError> {
        match read(&self.file) {
            Err(fault) if !self.is_named => Ok(Err(Unreadable {
                file: self.file.path().to_owned(),
                code: fault.code,
                message: fault.message,
            })),
            read => read.map(Ok),
        }
    }
}

pub(crate) fn read(file: &JailedFile) -> Result<String, ToolError> {
    file.read_text(MAX_SOURCE_BYTES as u64)
}

/// Holds text that came as an argument to the limit of a file.
pub(crate) fn within_limit(name: &str, text: String) -> Result<String, ToolError> {
    if text.len() <= MAX_SOURCE_BYTES {
        return Ok(text);
    }
    let message = format!("{name} is larger than the limit of {MAX_SOURCE_BYTES} bytes");
    Err(ToolError::new("FILE_TOO_LARGE", message))
}
