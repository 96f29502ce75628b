//! Lists the files below a folder of the workspace.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Jail, JailedFile, MOST_PATH_BYTES, explain, has_extension};
use crate::ToolError;

/// The most entries that one walk looks at.
pub const MOST_FOLDER_ENTRIES: usize = 500_000;

const MOST_IGNORE_FILE_BYTES: u64 = 1 << 20;
const MOST_DEPTH: usize = 128;

pub(super) fn files(
    jail: &Jail,
    folder: &str,
    extensions: &[&str],
) -> Result<Vec<JailedFile>, ToolError> {
    let mut walk = Walk {
        jail,
        extensions,
        ignores: Vec::new(),
        seen: 0,
        found: Vec::new(),
    };
    let folder = Path::new(if folder == "." { "" } else { folder });
    walk.ignores = folder
        .ancestors()
        .skip(1)
        .map(|above| ignore_rules(jail, above))
        .collect();
    walk.ignores.reverse();
    walk.visit(folder)?;
    walk.found.sort_unstable();
    Ok(walk
        .found
        .into_iter()
        .map(|path| JailedFile::new(jail.clone(), path))
        .collect())
}

struct Walk<'a> {
    jail: &'a Jail,
    extensions: &'a [&'a str],
    /// The rules of each folder from the root down to the current one.
    ignores: Vec<Gitignore>,
    seen: usize,
    found: Vec<String>,
}

impl Walk<'_> {
    fn visit(&mut self, folder: &Path) -> Result<(), ToolError> {
        let failed = |cause| explain(&folder.to_string_lossy(), &cause);
        self.ignores.push(ignore_rules(self.jail, folder));
        for entry in self
            .jail
            .handle()
            .read_dir(Path::new(".").join(folder))
            .map_err(failed)?
        {
            let entry = entry.map_err(failed)?;
            let (name, kind) = (entry.file_name(), entry.file_type().map_err(failed)?);
            let path = folder.join(&name);
            self.count(&path)?;
            if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
                continue;
            }
            let spelt = path.to_string_lossy();
            if kind.is_dir() && !self.is_ignored(&path, true) {
                self.visit(&path)?;
            } else if has_extension(&spelt, self.extensions)
                && (kind.is_file() || self.jail.handle().is_file(&path))
                && !self.is_ignored(&path, false)
            {
                self.found.push(spelt.into_owned());
            }
        }
        self.ignores.pop();
        Ok(())
    }

    fn count(&mut self, path: &Path) -> Result<(), ToolError> {
        self.seen += 1;
        let message = if self.seen > MOST_FOLDER_ENTRIES {
            format!("the folder holds more than {MOST_FOLDER_ENTRIES} entries")
        } else if self.ignores.len() > MOST_DEPTH || path.as_os_str().len() > MOST_PATH_BYTES {
            format!(
                "{path:?} is nested deeper than {MOST_DEPTH} folders or {MOST_PATH_BYTES} bytes"
            )
        } else {
            return Ok(());
        };
        Err(ToolError::new("TOO_MANY_FILES", message)
            .hint("Name a smaller folder, or list the rest in .gitignore."))
    }

    /// The innermost folder with an opinion decides, as in git.
    fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self
            .ignores
            .iter()
            .rev()
            .map(|rules| rules.matched(path, is_folder));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

fn ignore_rules(jail: &Jail, folder: &Path) -> Gitignore {
    let mut rules = GitignoreBuilder::new(folder);
    for name in [".gitignore", ".ignore"] {
        let file = JailedFile::new(
            jail.clone(),
            folder.join(name).to_string_lossy().into_owned(),
        );
        let bytes = file.read(MOST_IGNORE_FILE_BYTES).unwrap_or_default();
        for line in String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .lines()
        {
            // Git skips a pattern that it cannot read, too.
            let _ = rules.add_line(None, line);
        }
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}
