//! Confines file access to one folder, the workspace.
//!
//! Every file is opened through a handle on that folder, so no `..`, symbolic link or race leads
//! out of it, and the answer for an outside path is the same whether or not it exists.
//!
//! It does not protect against a hard link or a mount inside the workspace: what those lead to is
//! inside. Nor does it confine a child process, which needs a sandbox.

mod file;
mod walk;

use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use cap_std::fs::Dir;

pub use self::{file::JailedFile, walk::MOST_FOLDER_ENTRIES};
use crate::{ConfigError, Environment, ToolError};

const MOST_PATH_BYTES: usize = 4096;
const MOST_LINKS: usize = 16;

/// A handle on the workspace. Clones are cheap.
#[derive(Debug, Clone)]
pub struct Jail(Arc<Root>);

#[derive(Debug)]
struct Root {
    handle: Dir,
    canonical: PathBuf,
    /// As the operator wrote it, which is how a client will spell absolute paths.
    configured: PathBuf,
}

impl Jail {
    /// Opens an existing folder other than the root of the file system.
    pub fn open(root: impl AsRef<Path>) -> io::Result<Self> {
        let canonical = root.as_ref().canonicalize()?;
        if canonical.parent().is_none() {
            return Err(io::Error::other(
                "the root of the file system cannot be a workspace",
            ));
        }
        let handle = Dir::open_ambient_dir(&canonical, cap_std::ambient_authority())?;
        Ok(Self(Arc::new(Root {
            handle,
            canonical,
            configured: std::path::absolute(root)?,
        })))
    }

    /// Opens the folder that `setting` names, if it is set.
    pub fn from_setting(
        environment: &Environment,
        setting: &str,
    ) -> Result<Option<Self>, ConfigError> {
        let open = |root| {
            Self::open(root).map_err(|cause| {
                let name = environment.name(setting);
                ConfigError::invalid(format!(
                    "{name} is {root:?}: {cause}; set it to your project's folder"
                ))
            })
        };
        environment.get(setting).map(open).transpose()
    }

    /// The workspace's absolute path, with links resolved.
    pub fn root(&self) -> &Path {
        &self.0.canonical
    }

    /// Finds a regular file by a path relative to the workspace, or an absolute one inside it.
    /// `extensions` are without the dot and match in any case; an empty list allows all.
    pub fn file(&self, path: &str, extensions: &[&str]) -> Result<JailedFile, ToolError> {
        let relative = self.relative(path)?;
        if !has_extension(&relative, extensions) {
            let message = format!("{path:?} is not a .{} file", extensions.join(" or ."));
            return Err(ToolError::new("INVALID_FILE_TYPE", message));
        }
        let metadata = self
            .handle()
            .metadata(&relative)
            .map_err(|cause| explain(path, &cause))?;
        require_regular(path, &metadata)?;
        Ok(JailedFile::new(self.clone(), relative))
    }

    /// Like [`file`](Self::file), but a folder (`.` is the workspace) gives the matching files
    /// below it, sorted by path. The walk honours `.gitignore` and `.ignore` files, and leaves out
    /// hidden entries, `node_modules`, links to folders and links that lead outside.
    pub fn files(&self, path: &str, extensions: &[&str]) -> Result<Vec<JailedFile>, ToolError> {
        let relative = self.relative(path)?;
        match self.handle().metadata(&relative) {
            Ok(metadata) if metadata.is_dir() => walk::files(self, &relative, extensions),
            Ok(_) => Ok(vec![self.file(path, extensions)?]),
            Err(cause) => Err(explain(path, &cause)),
        }
    }

    /// Whether `path` names a folder of the workspace.
    pub fn is_folder(&self, path: &str) -> bool {
        self.relative(path)
            .is_ok_and(|relative| self.handle().is_dir(relative))
    }

    fn handle(&self) -> &Dir {
        &self.0.handle
    }

    /// `path` without the workspace's own, or `None` if it is absolute and starts otherwise.
    fn strip_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let mut roots = [&self.0.canonical, &self.0.configured].into_iter();
        roots
            .find_map(|root| path.strip_prefix(root).ok())
            .or(Some(path).filter(|path| !path.has_root()))
    }

    /// `path` with its first link replaced by the link's text. Nothing outside is looked at.
    fn follow_first_link(&self, path: &Path) -> Option<PathBuf> {
        let prefixes: Vec<&Path> = path.ancestors().collect();
        let (link, target) = prefixes
            .into_iter()
            .rev()
            .find_map(|prefix| Some((prefix, self.handle().read_link_contents(prefix).ok()?)))?;
        let target = link.parent()?.join(target);
        Some(
            self.strip_root(&target)?
                .components()
                .chain(path.strip_prefix(link).ok()?.components())
                .collect(),
        )
    }

    /// The tidy relative spelling of `path`. Only the handle decides what is inside.
    fn relative(&self, path: &str) -> Result<String, ToolError> {
        let invalid =
            |problem: &str| ToolError::new("FILE_PATH_INVALID", format!("the path {problem}"));
        if path.is_empty() {
            return Err(invalid("is empty"));
        } else if path.len() > MOST_PATH_BYTES {
            return Err(invalid(&format!("is longer than {MOST_PATH_BYTES} bytes")));
        } else if path.contains('\0') {
            return Err(invalid("holds a NUL character"));
        } else if cfg!(windows) && names_windows_device(path) {
            return Err(invalid("names a device"));
        }
        let inside = self
            .strip_root(Path::new(path))
            .ok_or_else(|| outside(path))?;
        let mut tidy: PathBuf = inside
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        // The handle refuses every absolute link, also one that stays inside.
        for _ in 0..MOST_LINKS {
            let refused = self
                .handle()
                .metadata(&tidy)
                .is_err_and(|cause| is_escape(&cause));
            match refused.then(|| self.follow_first_link(&tidy)).flatten() {
                Some(followed) => tidy = followed,
                None => break,
            }
        }
        if tidy.components().any(|part| part == Component::ParentDir) {
            tidy = self
                .handle()
                .canonicalize(&tidy)
                .map_err(|cause| explain(path, &cause))?;
        }
        Ok(if tidy.as_os_str().is_empty() {
            ".".into()
        } else {
            tidy.to_string_lossy().into_owned()
        })
    }
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let actual = Path::new(path).extension().unwrap_or_default();
    extensions.is_empty()
        || extensions
            .iter()
            .any(|wanted| actual.eq_ignore_ascii_case(wanted))
}

fn require_regular(path: &str, metadata: &cap_std::fs::Metadata) -> Result<(), ToolError> {
    if metadata.is_file() {
        return Ok(());
    }
    let kind = if metadata.is_dir() {
        "a folder"
    } else {
        "a pipe, socket or device"
    };
    Err(ToolError::new(
        "INVALID_FILE_TYPE",
        format!("{path:?} is {kind}, not a regular file"),
    ))
}

fn outside(path: &str) -> ToolError {
    ToolError::new(
        "FILE_OUTSIDE_WORKSPACE",
        format!("{path:?} leads outside the workspace"),
    )
    .hint("Give a path inside the workspace. A symbolic link works only if it stays inside.")
}

/// cap-std makes this error itself, so it has no number from the system.
fn is_escape(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::PermissionDenied && cause.raw_os_error().is_none()
}

fn explain(path: &str, cause: &io::Error) -> ToolError {
    match cause.kind() {
        _ if is_escape(cause) => outside(path),
        io::ErrorKind::NotFound => ToolError::new(
            "FILE_NOT_FOUND",
            format!("{path:?} does not exist in the workspace"),
        )
        .hint("Paths are relative to the workspace root, and letter case counts."),
        _ => ToolError::new(
            "FILE_RESOLUTION_ERROR",
            format!("cannot use {path:?}: {cause}"),
        ),
    }
}

/// Whether Windows would open a device, such as `CON` or `COM¹.txt`, for a part of `path`.
fn names_windows_device(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| {
        let stem = part
            .split('.')
            .next()
            .unwrap_or(part)
            .trim_end()
            .to_uppercase();
        let port = stem
            .strip_prefix("COM")
            .or_else(|| stem.strip_prefix("LPT"));
        port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
            || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
    })
}

#[cfg(test)]
mod tests {
    use super::names_windows_device;

    #[test]
    fn windows_device_names_are_recognised() {
        for device in [
            "CON",
            "nul.txt",
            r"src\aux .json",
            "a/COM1/b",
            "LPT¹.txt",
            "conout$",
        ] {
            assert!(names_windows_device(device), "{device}");
        }
        for file in ["console.txt", "com10", "src/my.con", "com"] {
            assert!(!names_windows_device(file), "{file}");
        }
    }
}
