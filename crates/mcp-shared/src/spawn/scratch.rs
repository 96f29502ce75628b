//! A private folder for one run.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::{Component, Path, PathBuf},
};

use super::spawn_error;
use crate::ToolError;

/// A temporary folder that only this user can open, removed when dropped.
#[derive(Debug)]
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Makes an empty one in the system's temporary folder.
    pub fn new() -> Result<Self, ToolError> {
        let folder = tempfile::Builder::new()
            .prefix("mcp-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir();
        folder
            .map(Self)
            .map_err(|cause| spawn_error("make a temporary folder", cause))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, with the folders above it. `name` is relative and has no `..`.
    pub fn write(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), ToolError> {
        self.place(name)
            .and_then(|path| fs::write(path, contents))
            .map_err(|cause| spawn_error("write a temporary file", cause))
    }

    /// Makes this folder look like `folder` with the written files laid over it, by linking to each
    /// entry that it lacks and whose name is `wanted`. A child can then use the relative paths that it would use there, and
    /// what it adds stays here.
    pub fn mirror(
        self,
        folder: &Path,
        wanted: impl Fn(&OsStr) -> bool,
    ) -> Result<Mirror, ToolError> {
        link_entries(folder, self.path(), &wanted)
            .map_err(|cause| spawn_error("link a temporary folder", cause))?;
        Ok(Mirror(self))
    }

    /// Reads up to `most_bytes` of a regular file that the child wrote, following no link out.
    pub fn read(&self, name: &str, most_bytes: u64) -> Result<String, ToolError> {
        let read = || {
            let path = self.path().join(name).canonicalize()?;
            if !path.starts_with(self.path().canonicalize()?) || !path.is_file() {
                return Err(io::Error::other("it is not a file of the temporary folder"));
            }
            io::read_to_string(fs::File::open(path)?.take(most_bytes))
        };
        read().map_err(|cause| spawn_error(&format!("read the program's {name}"), cause))
    }

    fn place(&self, name: &str) -> io::Result<PathBuf> {
        if !Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(io::Error::other(format!(
                "{name:?} is not a plain relative path"
            )));
        }
        let path = self.path().join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(path)
    }
}

/// A [`Scratch`] that links to another folder. It takes no more files, which could land there.
#[derive(Debug)]
pub struct Mirror(Scratch);

impl std::ops::Deref for Mirror {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

fn link_entries(from: &Path, into: &Path, wanted: &impl Fn(&OsStr) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if !wanted(&entry.file_name()) {
            continue;
        }
        let link = into.join(entry.file_name());
        if link.is_dir() && entry.file_type()?.is_dir() {
            link_entries(&entry.path(), &link, wanted)?;
        } else if !link.exists() {
            std::os::unix::fs::symlink(entry.path(), link)?;
        }
    }
    Ok(())
}
