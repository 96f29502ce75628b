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
use pact_lang::{
    Project, Source,
    syntax::{TokenKind, lex},
};

use super::{
    files::{self, PACT, UNSAVED, Unreadable},
    parallel,
};

/// The most source that one call holds parsed.
const MOST_BYTES: usize = 256 << 20;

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
    let budget = Budget::default();
    let (mut texts, mut unreadable) = (Vec::new(), Vec::new());
    match target {
        Target::Text(text) => texts.push((UNSAVED.into(), files::within_limit("`source`", text)?)),
        Target::Paths(paths) => {
            let found = files::find(workspace, &paths, PACT)?;
            let read = parallel::each(&found, call, |found| budget.spend(|| found.read()))?;
            for (found, text) in found.iter().zip(read) {
                match text {
                    Ok(text) => texts.push((found.file.path().to_owned(), text)),
                    Err(fault) => unreadable.push(fault),
                }
            }
        }
    }
    let sources = parallel::each(&texts, call, |(path, text)| Ok(Source::parse(path, text)))?;
    let others = match sources.iter().any(|source| source.needs().next().is_some()) {
        true => Other::beside(&sources, workspace, call)?,
        false => Vec::new(),
    };
    let context = needed_by(&sources, &others, &budget, call)?;
    work(Parsed {
        sources: &sources,
        project: &Project::new(sources.iter().chain(&context)),
        unreadable,
    })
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
            let text = budget.spend(|| Ok(files::read(&other.file)))?;
            let text = other.text.get_or_init(|| text.unwrap_or_default());
            Ok(Source::parse(other.file.path(), text))
        })?;
        wanted = wanted_by(&parsed);
        context.extend(parsed);
    }
    Ok(context)
}

/// The name after each `module` and `interface` token, which is quicker to find than to parse a
/// file that is then not needed.
fn may_define(text: &str) -> Vec<String> {
    let tokens = lex(text).tokens;
    let names = tokens.array_windows().filter(|[keyword, name]| {
        matches!(keyword.kind, TokenKind::Module | TokenKind::Interface)
            && name.kind == TokenKind::Ident
    });
    names
        .map(|[_, name]| name.span.text(text).to_owned())
        .collect()
}

/// Counts the text that a call keeps.
#[derive(Default)]
struct Budget(AtomicUsize);

impl Budget {
    fn spend<E>(
        &self,
        read: impl FnOnce() -> Result<Result<String, E>, ToolError>,
    ) -> Result<Result<String, E>, ToolError> {
        if self.0.load(Ordering::Relaxed) > MOST_BYTES {
            let message = format!("the files to analyse hold more than {MOST_BYTES} bytes");
            return Err(ToolError::new("TOO_MANY_FILES", message)
                .hint("Name a smaller folder, or list the rest in .gitignore."));
        }
        let text = read()?;
        let bytes = text.as_ref().map_or(0, String::len);
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Ok(text)
    }
}
