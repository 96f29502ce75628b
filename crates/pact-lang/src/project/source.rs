//! One parsed file, with the modules that it defines and those that it lacks.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::{Fit, fit};
use crate::syntax::{
    self, DefKind, Dialect, ExprKind, File, Item, LineIndex, ModuleName, Name, Storage,
};

/// A parsed file that a [`Project`](super::Project) can be made of.
#[derive(Debug)]
pub struct Source<'a> {
    path: String,
    file: File<'a>,
    lines: LineIndex,
    /// Each with the namespace in which it is first named.
    pub(super) needs: Vec<(ModuleName<'a>, Option<&'a str>)>,
}

impl<'a> Source<'a> {
    /// Parses `text`, as a script if `path` ends in `.repl`. The path is never opened: it tells
    /// which files are near each other, and names the file in call paths.
    pub fn parse(path: impl Into<String>, text: &'a str, storage: &'a Storage) -> Self {
        let path = path.into();
        let is_script = Path::new(&path)
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("repl"));
        let dialect = if is_script {
            Dialect::Repl
        } else {
            Dialect::Pact
        };
        let file = syntax::parse(text, dialect, storage);
        Self {
            path,
            needs: needs(&file),
            file,
            lines: LineIndex::new(text),
        }
    }

    /// The path that it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its syntax tree and errors.
    pub fn syntax(&self) -> &File<'a> {
        &self.file
    }

    /// Its lines and columns.
    pub fn lines(&self) -> &LineIndex {
        &self.lines
    }

    /// The modules and interfaces that it defines. The namespace is `None` unless the file enters
    /// one by a literal name.
    pub fn defines(&self) -> impl Iterator<Item = ModuleName<'a>> {
        self.file.modules().map(|(namespace, it)| ModuleName {
            namespace,
            name: it.name.text,
        })
    }

    /// The modules and interfaces that it takes something from but does not define, as written.
    /// Any file that defines one with the same [`name`](ModuleName::name) may be useful context.
    pub fn needs(&self) -> impl Iterator<Item = ModuleName<'a>> {
        self.needs.iter().map(|&(name, _)| name)
    }

    pub(super) fn folder(&self) -> &Path {
        Path::new(&self.path).parent().unwrap_or(Path::new(""))
    }
}

fn needs<'a>(file: &File<'a>) -> Vec<(ModuleName<'a>, Option<&'a str>)> {
    let mut defined = HashMap::default();
    let mut seen = HashSet::default();
    let mut needs = Vec::new();
    for (namespace, item) in file.items_in_namespaces() {
        let mut current = None;
        if let Item::Module(module) = item {
            defined.insert(module.name.text, namespace);
            current = Some(module.name.text);
        }
        named_modules(item, |name| {
            let is_defined = match defined
                .get(name.name)
                .and_then(|&it| fit(name, namespace, it))
            {
                Some(Fit::Possible) => current != Some(name.name),
                fit => fit.is_some(),
            };
            if !is_defined && seen.insert(name) {
                needs.push((name, namespace));
            }
        });
    }
    needs
}

fn named_modules<'a>(item: &Item<'a>, mut found: impl FnMut(ModuleName<'a>)) {
    match item {
        Item::Use(import) => found(import.module),
        Item::Module(module) => {
            module.uses.iter().for_each(|import| found(import.module));
            module.implements.iter().for_each(|it| found(it.interface));
            for def in &module.defs {
                if let DefKind::Table {
                    schema: Name::Qualified { module, .. },
                } = def.kind
                {
                    found(module);
                }
            }
        }
        Item::Def(_) | Item::Expr(_) => {}
    }
    for expr in item.expressions() {
        if let ExprKind::Name(Name::Qualified { module, .. }) = expr.kind {
            found(module);
        }
    }
}
