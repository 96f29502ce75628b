//! Compares the interfaces of two versions of a file, to tell whether an upgrade is safe.
//!
//! It compares structure: layout, comments, docs and the order of definitions mean nothing.

mod definitions;
mod modules;
mod names;
mod pairing;
mod report;
mod schemas;
mod version;

use crate::syntax::File;

pub use self::report::{BodyChange, Change, Counts, Diff, Effect, Party, Removal, Sides, Symbol};
use self::{modules::Differ, pairing::pair_by, version::Version};

/// What an upgrade from `before` to `after` changes. Each list is sorted by kind and name, but
/// `changed` by name.
pub fn diff(before: &File, after: &File) -> Diff {
    let (before, after) = (Version::new("before", before), Version::new("after", after));
    let mut differ = Differ::new(&before, &after);

    let mut units = pair_by(before.units.clone(), after.units.clone(), |it| it.key())
        .or_by(|it| it.module.name.text);
    if let ([_], [_]) = (&units.only_before[..], &units.only_after[..]) {
        // Most likely a new name, and then the members are still worth comparing.
        units = units.or_by(|it| it.module.is_interface());
    }
    for unit in units.only_before {
        differ.remove_unit(unit);
    }
    for unit in units.only_after {
        differ.add_unit(unit);
    }
    for (old, new) in units.both {
        differ.compare_units(old, new);
    }

    let mut diff = differ.diff;
    diff.module_name = Sides {
        before: before.main_name(),
        after: after.main_name(),
    };
    diff.conclude();
    diff
}

impl Diff {
    fn conclude(&mut self) {
        fn order(symbol: &Symbol) -> (&str, &str, u32) {
            (symbol.kind, &symbol.name, symbol.line)
        }
        let by_kind = |a: &Symbol, b: &Symbol| order(a).cmp(&order(b));
        self.added.sort_by(by_kind);
        self.unchanged.sort_by(by_kind);
        self.removed.sort_by(|a, b| by_kind(&a.symbol, &b.symbol));
        self.body_changed
            .sort_by(|a, b| by_kind(&a.symbol, &b.symbol));
        self.changed.sort_by(|a, b| a.name.cmp(&b.name));
        self.breaking_change = !self.removed.is_empty() || !self.changed.is_empty();
        self.summary = Counts {
            removed: self.removed.len(),
            changed: self.changed.len(),
            body_changed: self.body_changed.len(),
            added: self.added.len(),
            unchanged: self.unchanged.len(),
        };
    }
}
