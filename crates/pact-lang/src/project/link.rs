//! Which file supplies each module that another lacks.

use std::path::Path;

use foldhash::HashMap;

use super::Source;
use crate::model::{Arena, FileId, ModuleId, components};
use crate::syntax::ModuleName;

/// The longest chain of files that is followed. What lies beyond counts as unseen.
const MAX_CHAIN: usize = 64;

/// How well a module's namespace fits the name by which it is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// One of the namespaces is computed, or set outside the file.
    Possible,
}

/// Whether `name`, written in the namespace `current`, can mean a module of that name in `defined`.
pub fn fit(name: ModuleName, current: Option<&str>, defined: Option<&str>) -> Option<Fit> {
    match (name.namespace, defined) {
        (None, None) => Some(Fit::Exact),
        (Some(_), None) => Some(Fit::Possible),
        (written, defined) if written.or(current) == defined => Some(Fit::Exact),
        (None, Some(_)) if current.is_none() => Some(Fit::Possible),
        _ => None,
    }
}

/// A name that a file lacks, and the module that it stands for.
pub type Dependency<'a> = (ModuleName<'a>, FileId, ModuleId);

struct Candidate<'a> {
    file: FileId,
    module: ModuleId,
    namespace: Option<&'a str>,
    folder: &'a Path,
}

/// The dependencies of each file. They form no cycle.
pub fn link<'a>(sources: &Arena<FileId, &'a Source<'a>>) -> Arena<FileId, Vec<Dependency<'a>>> {
    let mut candidates: HashMap<&str, Vec<Candidate>> = HashMap::default();
    for file in sources.ids() {
        for (index, ModuleName { namespace, name }) in sources[file].defines().enumerate() {
            let same_name = candidates.entry(name).or_default();
            // A file that defines a module twice upgrades it.
            same_name.pop_if(|earlier| earlier.file == file && earlier.namespace == namespace);
            let folder = sources[file].folder();
            same_name.push(Candidate {
                file,
                module: index.into(),
                namespace,
                folder,
            });
        }
    }
    let mut chosen = HashMap::default();
    let mut dependencies_of = |file: FileId| {
        let folder = sources[file].folder();
        let found = sources[file].needs.iter().filter_map(|&(name, current)| {
            let candidates = candidates.get(name.name)?;
            let key = (folder.as_os_str(), name, current);
            let best = chosen
                .entry(key)
                .or_insert_with(|| nearest(candidates, folder, name, current));
            best.map(|best: &Candidate| (name, best.file, best.module))
        });
        found.collect()
    };
    let mut dependencies = sources.ids().map(&mut dependencies_of).collect();
    cut_cycles(&mut dependencies);
    dependencies
}

/// The one candidate that fits best and, among those, is the fewest folders away.
fn nearest<'c, 'a>(
    candidates: &'c [Candidate<'a>],
    folder: &Path,
    name: ModuleName,
    current: Option<&str>,
) -> Option<&'c Candidate<'a>> {
    let mut ranked: Vec<_> = candidates
        .iter()
        .filter_map(|it| {
            Some((
                (
                    fit(name, current, it.namespace)?,
                    distance(folder, it.folder),
                ),
                it,
            ))
        })
        .collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    match *ranked {
        [(best, _), (second, _), ..] if best == second => None,
        [(_, candidate), ..] => Some(candidate),
        [] => None,
    }
}

/// The folders up from `from`, then the folders down to `to`.
fn distance(from: &Path, to: &Path) -> (usize, usize) {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    (
        from.components().count() - shared,
        to.components().count() - shared,
    )
}

fn cut_cycles(dependencies: &mut Arena<FileId, Vec<Dependency>>) {
    let mut groups = Vec::new();
    components(
        dependencies.len(),
        |file| {
            dependencies[file.into()]
                .iter()
                .map(|&(_, file, _)| file.into())
        },
        |group| groups.push(group.to_vec()),
    );
    // Files of one group have no height yet when their edges are looked at, which cuts those.
    let mut heights: Arena<FileId, Option<usize>> = dependencies.ids().map(|_| None).collect();
    for group in groups {
        let files = || group.iter().map(|&file| FileId::from(file));
        for file in files() {
            dependencies[file].retain(|&(_, to, _)| heights[to].is_some_and(|it| it < MAX_CHAIN));
        }
        for file in files() {
            let below = dependencies[file]
                .iter()
                .filter_map(|&(_, to, _)| heights[to])
                .max();
            heights[file] = Some(below.map_or(0, |height| height + 1));
        }
    }
}
