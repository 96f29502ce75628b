//! Runs one allowed program: no shell, no inherited input or environment, bounded output and time.
//!
//! The child's whole process group ends when it exits, when its time is up, and when the call is
//! dropped. Without a [`Sandbox`] the child has all of the user's authority, and can outlive the
//! call by leaving its group.

mod capture;
mod command;
#[cfg(target_os = "linux")]
mod runtime_files;
mod sandbox;
mod scratch;

use std::{
    io::Read,
    path::{Path, PathBuf},
};

pub use self::{
    capture::Captured,
    command::{Command, Finished},
    sandbox::Sandbox,
    scratch::{Mirror, Scratch},
};
use crate::ToolError;

/// A program that the server may start. Holding one is the only way to start anything.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    path: PathBuf,
    stamp: (u64, Option<std::time::SystemTime>),
}

impl Program {
    /// Finds an executable by its path, or by its name in the absolute folders of `search_path`.
    /// Two results are equal while they are the same file, unchanged.
    pub fn find(name: &str, search_path: Option<&str>) -> Option<Self> {
        // A relative entry would let a file of the workspace stand in for the program.
        let folders = std::env::split_paths(search_path.unwrap_or_default())
            .filter(|folder| folder.is_absolute());
        let here = std::env::current_dir().unwrap_or_default();
        let path = which::which_in(name, std::env::join_paths(folders).ok(), here).ok()?;
        let metadata = path.metadata().ok()?;
        Some(Self {
            path,
            stamp: (metadata.len(), metadata.modified().ok()),
        })
    }

    /// Where the program is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a `#!` script, which may start another program each time.
    pub fn is_script(&self) -> bool {
        let mut start = [0; 2];
        let read = std::fs::File::open(&self.path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && &start == b"#!"
    }

    /// Prepares a run in `folder`, with no arguments and an empty environment.
    pub fn command(&self, folder: &Path) -> Command {
        Command::new(&self.path, folder)
    }
}

fn spawn_error(doing: &str, cause: impl std::fmt::Display) -> ToolError {
    ToolError::new("SPAWN_ERROR", format!("cannot {doing}: {cause}"))
}
