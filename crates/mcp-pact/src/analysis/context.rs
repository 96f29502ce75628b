//! Parses what a call names, with the other files of the workspace that it depends on.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use mcp_shared::{
    Call, ToolError,
    jail::{Jail, JailedFile},
};
use memchr::memmem;
use pact_lang::{
    Project, Source,
    syntax::{Storage, TokenKind, lex},
};
use rayon::prelude::*;

use super::{
    files::{self, PACT, UNSAVED, Unreadable},
    parallel,
};

/// The most source that one call holds. Parsed and analysed, it takes some 10 times as much.
const MOST_BYTES: usize = 128 << 20;

/// What to analyse.
pub(crate) enum Target {
    /// Files, and folders of `.pact` files.
    Paths(Vec<String>),
    /// Text that counts as lying in the root of the workspace.
    Text(String),
}

/// The parsed target.
pub(crate) struct Parsed<'a> {
    pub(crate) sources: &'a [Source<'a>],
    /// Those sources and their context.
    pub(crate) project: &'a Project<'a>,
    pub(crate) unreadable: Vec<Unreadable>,
}

/// Gives `work` the parsed target. No other file is read unless the target names a module that it
/// does not define.
pub(crate) fn with_parsed<R>(
    workspace: &Jail,
    target: Target,
    call: &Call,
    work: impl FnOnce(Parsed) -> Result<R, ToolError>,
) -> Result<R, ToolError> {
    let storage = Storage::default();
    let budget = Budget::default();
    let (mut texts, mut unreadable) = (Vec::new(), Vec::new());
    match target {
        Target::Text(text) => texts.push((UNSAVED.into(), files::within_limit("`source`", text)?)),
        Target::Paths(paths) => {
            let found = files::find(workspace, &paths, PACT)?;
            let read = parallel::each(&found, call, |found| {
                // Once it is spent, the other files are not read.
                budget.spend(0)?;
                let text = found.read()?;
                budget.spend(text.as_ref().map_or(0, String::len))?;
                Ok(text)
            })?;
            for (found, text) in found.iter().zip(read) {
                match text {
                    Ok(text) => texts.push((found.file.path().to_owned(), text)),
                    Err(fault) => unreadable.push(fault),
                }
            }
        }
    }
    let sources = parallel::each(&texts, call, |(path, text)| {
        Ok(Source::parse(path, text, &storage))
    })?;
    let others = match sources.iter().any(|source| source.needs().next().is_some()) {
        true => Other::beside(&sources, workspace, call)?,
        false => Vec::new(),
    };
    let context = needed_by(&sources, &others, &storage, &budget, call)?;
    let result = work(Parsed {
        sources: &sources,
        project: &Project::new(sources.iter().chain(&context)),
        unreadable,
    });
    // Freeing many trees is real work too.
    sources.into_par_iter().for_each(drop);
    result
}

/// A file that is not part of the target.
struct Other {
    file: JailedFile,
    may_define: Vec<String>,
    /// Kept only once the file is needed.
    text: OnceLock<String>,
}

impl Other {
    fn beside(target: &[Source], workspace: &Jail, call: &Call) -> Result<Vec<Self>, ToolError> {
        let taken: HashSet<&str> = target.iter().map(Source::path).collect();
        // Context is a help: where it cannot be listed or read, its modules count as unseen.
        let mut files = workspace.files(".", PACT).unwrap_or_default();
        files.retain(|file| !taken.contains(file.path()));
        parallel::each(&files, call, |file| {
            Ok(Self {
                file: file.clone(),
                may_define: may_define(&files::read(file).unwrap_or_default()),
                text: OnceLock::new(),
            })
        })
    }
}

/// Parses each file that may define a module that is needed, and then those that it needs.
fn needed_by<'a>(
    target: &[Source<'a>],
    others: &'a [Other],
    storage: &'a Storage,
    budget: &Budget,
    call: &Call,
) -> Result<Vec<Source<'a>>, ToolError> {
    let mut definers: HashMap<&str, Vec<&Other>> = HashMap::new();
    for other in others {
        for name in &other.may_define {
            definers.entry(name).or_default().push(other);
        }
    }
    let mut taken = HashSet::new();
    let mut wanted_by = |sources: &[Source<'a>]| -> Vec<&'a Other> {
        let needs = sources.iter().flat_map(Source::needs);
        let wanted = needs.filter_map(|it| definers.remove(it.name)).flatten();
        wanted.filter(|it| taken.insert(it.file.path())).collect()
    };
    let (mut context, mut wanted) = (Vec::new(), wanted_by(target));
    while !wanted.is_empty() {
        let parsed = parallel::each(&wanted, call, |&other| {
            let text = files::read(&other.file).unwrap_or_default();
            budget.spend(text.len())?;
            let text = other.text.get_or_init(|| text);
            Ok(Source::parse(other.file.path(), text, storage))
        })?;
        wanted = wanted_by(&parsed);
        context.extend(parsed);
    }
    Ok(context)
}

/// The word after each `module` and `interface` in `text`: the names that it defines, and some
/// from its comments. That is far quicker than parsing a file that is then not needed.
fn may_define(text: &str) -> Vec<String> {
    let ends_name = |c: char| c.is_whitespace() || "()'\";".contains(c);
    let mut names = Vec::new();
    for keyword in ["module", "interface"] {
        for at in memmem::find_iter(text.as_bytes(), keyword) {
            let rest = &text[at + keyword.len()..];
            let word = rest.trim_start();
            if word.starts_with(';') {
                // Only the lexer knows what follows a comment.
                return defined_names(text);
            } else if word.len() < rest.len() {
                names.extend(word.split(ends_name).next().map(str::to_owned));
            }
        }
    }
    names
}

fn defined_names(text: &str) -> Vec<String> {
    let tokens = lex(text).tokens;
    let is_keyword = |kind| matches!(kind, TokenKind::Module | TokenKind::Interface);
    let pairs = tokens.array_windows().filter(|[it, _]| is_keyword(it.kind));
    pairs
        .map(|[_, name]| name.span.text(text).to_owned())
        .collect()
}

/// Counts the text that a call keeps.
#[derive(Default)]
struct Budget(AtomicUsize);

impl Budget {
    fn spend(&self, bytes: usize) -> Result<(), ToolError> {
        if self.0.fetch_add(bytes, Ordering::Relaxed) + bytes <= MOST_BYTES {
            return Ok(());
        }
        let message = format!("the files to analyse hold more than {MOST_BYTES} bytes");
        Err(ToolError::new("TOO_MANY_FILES", message)
            .hint("Name a smaller folder, or list the rest in .gitignore."))
    }
}
