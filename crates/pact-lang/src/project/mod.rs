//! Files that may use each other's modules.

mod link;
mod source;

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use crate::model::{Arena, Effect, FileId, Link, Unit};
use crate::scan::{self, PactVersion, Report};
use crate::syntax::{Def, Expr, ExprKind, Item, Name};
pub(crate) use link::{Fit, fit};
pub use source::Source;

/// A set of parsed files, each of which is context for the others.
///
/// A name resolves in its own file first, then in the file of the nearest folder that defines its
/// module. When two are equally near, the module counts as unseen, and rules say nothing that
/// depends on it. A file that others need is analysed once, and any number of threads can share
/// the project.
///
/// ```
/// use pact_lang::{PactVersion, Project, Source, syntax::Storage};
///
/// let storage = Storage::default();
/// let sources = [
///     Source::parse("app.pact", "(module app 'admin (defun f () (maths.twice 1 2)))", &storage),
///     Source::parse("lib/maths.pact", "(module maths 'admin (defun twice (n) (* 2 n)))", &storage),
/// ];
/// let project = Project::new(&sources);
/// let report = project.scan(&sources[0], PactVersion::default());
/// assert_eq!(report.findings[0].kind, "TOO_MANY_ARGS");
/// ```
pub struct Project<'a> {
    sources: Arena<FileId, &'a Source<'a>>,
    /// By the address of the source.
    files: HashMap<usize, FileId>,
    dependencies: Arena<FileId, Vec<link::Dependency<'a>>>,
    /// The files whose analysis another needs.
    imported: HashSet<FileId>,
    units: Arena<FileId, OnceLock<Arc<Unit<'a>>>>,
    created_tables: OnceLock<HashSet<&'a str>>,
}

/// One thing that a definition does, itself or through its callees.
#[derive(Clone, Debug)]
pub struct Reached<'p> {
    /// What it does.
    pub effect: Effect,
    /// The call that does it, such as `(update accounts ...)`. It may be in another file.
    pub expr: &'p Expr<'p>,
    /// The table or capability, as `module.name` if it is another module's. `None` for other
    /// effects, and when it is computed.
    pub target: Option<String>,
}

fn address(source: &Source) -> usize {
    std::ptr::from_ref(source).addr()
}

impl<'a> Project<'a> {
    /// Works out which file supplies which module. Nothing is analysed yet.
    pub fn new(sources: impl IntoIterator<Item = &'a Source<'a>>) -> Self {
        let sources: Arena<FileId, _> = sources.into_iter().collect();
        let dependencies = link::link(&sources);
        let links = dependencies.ids().flat_map(|file| &dependencies[file]);
        Self {
            imported: links.map(|&(_, file, _)| file).collect(),
            files: sources
                .ids()
                .map(|file| (address(sources[file]), file))
                .collect(),
            dependencies,
            units: sources.ids().map(|_| OnceLock::new()).collect(),
            created_tables: OnceLock::new(),
            sources,
        }
    }

    /// Runs every rule on `source`. One that is not part of the project is scanned on its own.
    pub fn scan(&self, source: &Source, version: PactVersion) -> Report {
        let run = |unit: &Unit| scan::run(unit, version, &|table| self.creates_table(table));
        match self.files.get(&address(source)) {
            Some(&file) if self.imported.contains(&file) => run(self.unit(file)),
            // Not kept, so that a folder's scan holds few analyses at a time.
            Some(&file) => run(&self.analyse(file)),
            None => Project::new([source]).scan(source, version),
        }
    }

    /// What `def`, a definition in `source`, reaches, in the order of evaluation: one entry for each
    /// effect on each table or capability and for each guard check, up to 64, and always the first
    /// of each effect. Empty if `source` is not part of the project.
    pub fn reach(&self, source: &Source, def: &Def) -> Vec<Reached<'_>> {
        let Some(member) = self.unit_for(source).and_then(|unit| unit.member_for(def)) else {
            return Vec::new();
        };
        let reached = member.trails().map(|trail| {
            let subject = trail
                .site
                .child(0)
                .map(|subject| subject.value())
                .filter(|_| {
                    use Effect::{Enforce, GuardCheck, ModuleReferenceCall, UnseenCall};
                    !matches!(
                        trail.effect(),
                        GuardCheck | Enforce | ModuleReferenceCall | UnseenCall
                    )
                });
            let target = subject.and_then(|subject| match subject.member() {
                Some(target) => Some(scan::qualified_name(target, member)),
                None if subject.variable().is_some() && !subject.is_call() => None,
                None => subject.name().map(|name| name.to_string()),
            });
            Reached {
                effect: trail.effect(),
                expr: trail.site.expr(),
                target,
            }
        });
        reached.collect()
    }

    fn unit_for(&self, source: &Source) -> Option<&Unit<'a>> {
        self.files
            .get(&address(source))
            .map(|&file| &**self.unit(file))
    }

    fn unit(&self, file: FileId) -> &Arc<Unit<'a>> {
        self.units[file].get_or_init(|| Arc::new(self.analyse(file)))
    }

    fn analyse(&self, file: FileId) -> Unit<'a> {
        let mut imports = Arena::with_capacity(self.dependencies[file].len());
        let links = self.dependencies[file].iter().map(|&(name, other, id)| {
            let import = Some(imports.push(Arc::clone(self.unit(other))));
            (name, Link { import, id })
        });
        let links = links.collect();
        Unit::new(self.sources[file], file, imports, &links)
    }

    /// Whether any file has a `create-table` for a table of this name.
    fn creates_table(&self, table: &str) -> bool {
        let tables = self.created_tables.get_or_init(|| {
            let items = self
                .sources
                .ids()
                .flat_map(|file| &self.sources[file].syntax().items);
            items
                .filter(|item| matches!(item, Item::Expr(_)))
                .flat_map(Item::expressions)
                .filter_map(|expr| match expr.call_of("create-table")?.first()?.kind {
                    ExprKind::Name(name @ (Name::Bare(_) | Name::Qualified { .. })) => {
                        Some(name.member())
                    }
                    _ => None,
                })
                .collect()
        });
        tables.contains(table)
    }
}
