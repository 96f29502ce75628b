//! The last report of each static script, for as long as nothing that it depends on changes.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use mcp_shared::spawn::Program;

use super::{interpreter::Interpreter, report::Report, sources::Sources};

const MOST_BYTES: usize = 64 << 20;

/// All that decides a run: Pact has no clock and no randomness.
#[derive(PartialEq)]
pub(super) struct Key(Program, [u8; 32]);

impl Key {
    /// A wrapper script may start another Pact next time.
    pub(super) fn of(interpreter: &Interpreter, sources: &Sources) -> Option<Self> {
        let fingerprint = sources
            .fingerprint()
            .filter(|_| !interpreter.program.is_script())?;
        Some(Self(interpreter.program.clone(), fingerprint))
    }
}

#[derive(Default)]
pub(super) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_script: HashMap<String, (Key, Report)>,
    bytes: usize,
}

impl Cache {
    pub(super) fn knows(&self, script: &str) -> bool {
        self.entries().by_script.contains_key(script)
    }

    pub(super) fn get(&self, script: &str, key: &Key) -> Option<Report> {
        let entries = self.entries();
        let (_, report) = entries
            .by_script
            .get(script)
            .filter(|(known, _)| known == key)?;
        Some(Report {
            cached: true,
            ..report.clone()
        })
    }

    /// A run that was stopped, or has no key, only forgets the last one.
    pub(super) fn set(&self, script: &str, key: Option<Key>, report: &Report) {
        let mut entries = self.entries();
        entries.bytes -= entries
            .by_script
            .remove(script)
            .map_or(0, |(_, old)| size(&old));
        let located = report
            .error
            .as_ref()
            .is_none_or(|error| error.line.is_some());
        if let Some(key) = key.filter(|_| report.concluded && located) {
            if entries.bytes + size(report) > MOST_BYTES {
                *entries = Entries::default();
            }
            entries.bytes += size(report);
            entries
                .by_script
                .insert(script.to_owned(), (key, report.clone()));
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Roughly.
fn size(report: &Report) -> usize {
    let expectations = report
        .expectations
        .iter()
        .map(|one| 256 + one.description.len() + 2 * one.message.len());
    512 + report.stdout.len() + report.stderr.len() + expectations.sum::<usize>()
}
