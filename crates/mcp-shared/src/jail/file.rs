//! Reading and replacing one file of the workspace.

use std::io::{self, Read, Write};

use cap_fs_ext::OpenOptionsSyncExt;
use cap_std::fs::OpenOptions;

use super::{Jail, explain, require_regular};
use crate::ToolError;

/// A file that a [`Jail`] found. Each use opens it through the jail again, so a link swapped in
/// since then leads nowhere new.
#[derive(Debug, Clone)]
pub struct JailedFile {
    jail: Jail,
    path: String,
}

impl JailedFile {
    pub(super) fn new(jail: Jail, path: String) -> Self {
        Self { jail, path }
    }

    /// The path relative to the workspace, without `.` or `..`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The same with every link followed, which is one name for all the ways to the file.
    pub fn real_path(&self) -> Result<String, ToolError> {
        let real = self
            .jail
            .handle()
            .canonicalize(&self.path)
            .map_err(|cause| explain(&self.path, &cause))?;
        Ok(real.to_string_lossy().into_owned())
    }

    /// The file's bytes, or `FILE_TOO_LARGE` past `most_bytes`.
    pub fn read(&self, most_bytes: u64) -> Result<Vec<u8>, ToolError> {
        let failed = |cause| explain(&self.path, &cause);
        // Without `nonblock`, opening a named pipe waits for a writer.
        let file = self
            .jail
            .handle()
            .open_with(&self.path, OpenOptions::new().read(true).nonblock(true))
            .map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        require_regular(&self.path, &metadata)?;
        if metadata.len() <= most_bytes {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            // The file may have grown since.
            file.take(most_bytes.saturating_add(1))
                .read_to_end(&mut bytes)
                .map_err(failed)?;
            if bytes.len() as u64 <= most_bytes {
                return Ok(bytes);
            }
        }
        let message = format!(
            "{:?} is larger than the limit of {most_bytes} bytes",
            self.path
        );
        Err(ToolError::new("FILE_TOO_LARGE", message))
    }

    /// The file as UTF-8 text, byte-order mark included, or `INVALID_ENCODING` naming the line.
    pub fn read_text(&self, most_bytes: u64) -> Result<String, ToolError> {
        String::from_utf8(self.read(most_bytes)?).map_err(|error| {
            let valid = error
                .as_bytes()
                .iter()
                .take(error.utf8_error().valid_up_to());
            let line = 1 + valid.filter(|&&byte| byte == b'\n').count();
            let message = format!(
                "{:?} is not UTF-8 text: line {line} has an invalid byte",
                self.path
            );
            ToolError::new("INVALID_ENCODING", message).hint("Save the file as UTF-8.")
        })
    }

    /// Replaces the contents in one step, so that a failure leaves the old ones whole. The file
    /// keeps its permissions, and a link stays a link.
    pub fn replace(&self, contents: &[u8]) -> Result<(), ToolError> {
        let folder = self.jail.handle();
        let swap = || -> io::Result<()> {
            let target = folder.canonicalize(&self.path)?;
            let draft = target.with_added_extension(format!("{}.tmp", std::process::id()));
            let mut file =
                folder.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
            file.set_permissions(folder.metadata(&target)?.permissions())
                .and_then(|()| file.write_all(contents))
                .and_then(|()| folder.rename(&draft, folder, &target))
                .inspect_err(|_| drop(folder.remove_file(&draft)))
        };
        swap().map_err(|cause| explain(&self.path, &cause))
    }
}
