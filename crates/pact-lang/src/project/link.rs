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
    let mut indexes = HashMap::default();
    let mut dependencies_of = |file: FileId| {
        let found = sources[file].needs.iter().filter_map(|&(name, current)| {
            let candidates = candidates.get(name.name)?;
            let index = indexes
                .entry((name, current))
                .or_insert_with(|| by_folder(candidates, name, current));
            let (_, nearest) = sources[file]
                .folder()
                .ancestors()
                .find_map(|above| index.get(above))?;
            nearest.map(|it: &Candidate| (name, it.file, it.module))
        });
        found.collect()
    };
    let mut dependencies = sources.ids().map(&mut dependencies_of).collect();
    cut_cycles(&mut dependencies);
    dependencies
}

/// For each folder, how far below it the nearest of the best-fitting candidates lies, and which it
/// is unless several tie. Walking up from a file then finds its nearest at once.
fn by_folder<'c, 'a>(
    candidates: &'c [Candidate<'a>],
    name: ModuleName,
    current: Option<&str>,
) -> HashMap<&'a Path, (usize, Option<&'c Candidate<'a>>)> {
    let fit_of = |candidate: &Candidate| fit(name, current, candidate.namespace);
    let best = candidates.iter().filter_map(fit_of).min();
    let mut index: HashMap<_, (usize, _)> = HashMap::default();
    for candidate in candidates
        .iter()
        .filter(|it| best.is_some() && fit_of(it) == best)
    {
        for (depth, above) in candidate.folder.ancestors().enumerate() {
            let nearest = index.entry(above).or_insert((usize::MAX, None));
            if depth <= nearest.0 {
                *nearest = (depth, (depth < nearest.0).then_some(candidate));
            }
        }
    }
    index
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
