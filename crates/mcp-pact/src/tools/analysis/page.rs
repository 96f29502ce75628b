//! One part of a long list.

use mcp_shared::cap;
use serde::Serialize;

/// So few entries are rarely near the cap, and measuring them would cost more than finding them.
const UNMEASURED_ENTRIES: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Page {
    offset: usize,
    limit: usize,
    length: usize,
}

impl Page {
    /// A page of lists of which the longest has `length`.
    pub(super) fn new(offset: Option<usize>, limit: usize, length: usize) -> Self {
        let offset = offset.unwrap_or_default();
        Self {
            offset,
            limit: limit.min(length.saturating_sub(offset)),
            length,
        }
    }

    pub(super) fn of<T>(self, list: &[T]) -> &[T] {
        let rest = list.get(self.offset..).unwrap_or_default();
        rest.get(..self.limit).unwrap_or(rest)
    }

    /// Where the next page starts, if there is one.
    pub(super) fn next(self) -> Option<usize> {
        Some(self.offset + self.limit).filter(|&next| next < self.length)
    }

    /// The result that `build` makes of this page, or of a shorter one if the cap would cut it:
    /// the next page would then skip what was cut. `entries` counts what the whole lists hold.
    pub(super) fn fit<R: Serialize>(mut self, entries: usize, build: impl Fn(Self) -> R) -> R {
        loop {
            let result = build(self);
            if entries <= UNMEASURED_ENTRIES || self.limit <= 1 || cap::fits(&result) {
                return result;
            }
            self.limit /= 2;
        }
    }
}
