//! A temporary project and a server on it.

use std::{fs, path::Path};

use mcp_shared::testing::Launch;

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    /// A project with these files, by path and contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for (path, contents) in files {
            workspace.write(path, contents);
        }
        workspace
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The server, with no `pact` to find.
    pub fn launch(&self) -> Launch {
        Launch::new(env!("CARGO_BIN_EXE_mcp-pact"))
            .env("PACT_COMMUNITY_WORKSPACE_ROOT", self.path())
    }
}
