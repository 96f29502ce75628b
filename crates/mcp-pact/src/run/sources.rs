//! The files of one run, by the paths that Pact knows them by.

use std::collections::{BTreeMap, HashSet};

use mcp_shared::{ToolError, jail::Jail};
use sha2::{Digest, Sha256};

use super::source::Source;

/// A chain longer than this is surely a cycle.
const MOST_LOADS: usize = 2000;
/// Tests may be generated, and larger than any module.
const MOST_SCRIPT_BYTES: u64 = 16 << 20;
/// Past this much source, files are left unread: the run still gets its verdict.
const MOST_CHAIN_BYTES: usize = 64 << 20;

pub(super) struct Sources {
    workspace: Jail,
    /// By the path as Pact spells it, `..` and all.
    files: BTreeMap<String, Result<Source, ToolError>>,
    bytes: usize,
    /// Why the script is not static, if it is not.
    pub(super) doubt: Option<String>,
}

impl Sources {
    /// Reads `entry`, or takes its `text`, and follows each literal `load`.
    pub(super) fn follow(workspace: &Jail, entry: &str, text: Option<String>) -> Self {
        let mut sources = Self {
            workspace: workspace.clone(),
            files: BTreeMap::new(),
            bytes: 0,
            doubt: None,
        };
        if let Some(text) = text {
            sources.files.insert(
                entry.to_owned(),
                Ok(Source::new(entry, entry.to_owned(), text)),
            );
        }
        let (mut pending, mut followed) = (vec![entry.to_owned()], HashSet::new());
        while let Some(path) = pending.pop() {
            if followed.len() >= MOST_LOADS {
                sources.doubt = Some(format!("{entry} loads more than {MOST_LOADS} files"));
                break;
            } else if followed.insert(path.clone()) {
                let read = sources.read(&path);
                pending.extend(
                    read.iter()
                        .flat_map(|source| &source.loads)
                        .rev()
                        .map(|load| resolve(&path, load)),
                );
                let doubt = doubt(read);
                sources.doubt = sources.doubt.take().or(doubt);
            }
        }
        sources
    }

    /// The file that Pact calls `path`, read through the jail at first use.
    pub(super) fn read(&mut self, path: &str) -> &Result<Source, ToolError> {
        self.files.entry(path.to_owned()).or_insert_with(|| {
            let file = self.workspace.file(path, &[])?;
            let room = MOST_CHAIN_BYTES.saturating_sub(self.bytes) as u64;
            let text = file.read_text(MOST_SCRIPT_BYTES.min(room))?;
            self.bytes += text.len();
            Ok(Source::new(path, file.real_path()?, text))
        })
    }

    /// How results name the file that Pact calls `path`.
    pub(super) fn tidy(&mut self, path: &str) -> String {
        self.read(path)
            .as_ref()
            .map_or(path, |source| &source.path)
            .to_owned()
    }

    /// The files read so far, with Pact's name for each.
    pub(super) fn readable(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.files
            .iter()
            .filter_map(|(path, source)| Some((path.as_str(), source.as_ref().ok()?)))
    }

    /// Every folder and file name on the way to what a static script reads.
    pub(super) fn names(&self) -> Option<HashSet<&str>> {
        self.doubt
            .is_none()
            .then(|| self.files.keys().flat_map(|path| path.split('/')).collect())
    }

    /// A hash of all that a static script will read. Paths count, since their length moves gas.
    pub(super) fn fingerprint(&self) -> Option<[u8; 32]> {
        let mut hash = Sha256::new();
        for (path, source) in &self.files {
            hash.update(Sha256::digest(path));
            hash.update(Sha256::digest(&source.as_ref().ok()?.text));
        }
        self.doubt.is_none().then(|| hash.finalize().into())
    }
}

/// Pact joins the loading file's folder to the argument, and tidies nothing.
fn resolve(loader: &str, argument: &str) -> String {
    match loader.rsplit_once('/') {
        Some((folder, _)) if !argument.starts_with('/') => {
            format!("{}/{argument}", folder.trim_end_matches('/'))
        }
        _ => argument.to_owned(),
    }
}

fn doubt(read: &Result<Source, ToolError>) -> Option<String> {
    match read {
        // Pact will stop at these too, and say so.
        Err(error) if ["FILE_NOT_FOUND", "INVALID_ENCODING"].contains(&error.code) => None,
        Err(error) => Some(error.message.clone()),
        Ok(Source {
            path,
            other_load: Some(line),
            ..
        }) => Some(format!(
            "the `load` at {path}:{line} is not a top-level call on a string literal"
        )),
        Ok(Source {
            path,
            text,
            syntax_error: Some((at, problem)),
            ..
        }) if text.contains("load") => Some(format!(
            "{path}:{}:{} cannot be parsed ({problem})",
            at.line, at.column
        )),
        Ok(_) => None,
    }
}
