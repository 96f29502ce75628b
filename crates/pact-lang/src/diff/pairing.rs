//! Matches the things of one version with those of the other.

use std::{collections::HashMap, hash::Hash};

pub(super) struct Paired<T> {
    pub(super) both: Vec<(T, T)>,
    pub(super) only_before: Vec<T>,
    pub(super) only_after: Vec<T>,
}

/// Pairs things with equal keys, in source order where several share one.
pub(super) fn pair_by<T, K: Hash + Eq>(
    before: Vec<T>,
    after: Vec<T>,
    key: impl Fn(&T) -> K,
) -> Paired<T> {
    let mut places: HashMap<K, Vec<usize>> = HashMap::with_capacity(before.len());
    for (place, old) in before.iter().enumerate().rev() {
        places.entry(key(old)).or_default().push(place);
    }
    let mut waiting: Vec<Option<T>> = before.into_iter().map(Some).collect();
    let (mut both, mut only_after) = (Vec::new(), Vec::new());
    for new in after {
        let place = places.get_mut(&key(&new)).and_then(Vec::pop);
        match place.and_then(|place| waiting.get_mut(place)?.take()) {
            Some(old) => both.push((old, new)),
            None => only_after.push(new),
        }
    }
    Paired {
        both,
        only_before: waiting.into_iter().flatten().collect(),
        only_after,
    }
}

impl<T> Paired<T> {
    /// Pairs what is left by a looser key.
    pub(super) fn or_by<K: Hash + Eq>(mut self, key: impl Fn(&T) -> K) -> Self {
        let mut rest = pair_by(self.only_before, self.only_after, key);
        self.both.append(&mut rest.both);
        rest.both = self.both;
        rest
    }
}
