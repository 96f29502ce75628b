//! The verdict on one script.

use std::time::Duration;

use mcp_shared::{cap, spawn::Finished};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    diagnostic::{self, RunError},
    driver::{DRIVER, Parts},
    expectation::{Expectation, Outcome},
    gas,
    sources::Sources,
    trace::{self, Channel, Record},
};

/// The Haskell runtime's exit code.
const HEAP_EXHAUSTED: i32 = 251;

#[derive(Debug, Clone, Default)]
pub(crate) struct Report {
    pub(crate) file: String,
    /// Pact's own, which alone decides the verdict.
    pub(crate) exit_code: Option<i32>,
    /// Whether Pact came to a verdict of its own, and was not stopped.
    pub(crate) concluded: bool,
    pub(crate) timed_out: bool,
    pub(crate) counts: Counts,
    pub(crate) error: Option<RunError>,
    /// Failures first.
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) warning: Option<String>,
    pub(crate) gas_used: Option<u64>,
    /// What `pact FILE` would print.
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) truncated: bool,
    pub(crate) duration: Duration,
    pub(crate) cached: bool,
}

/// Of expectations.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub(crate) struct Counts {
    /// Top-level ones only; `warning` says when there are others.
    pub(crate) passed: usize,
    pub(crate) failed: usize,
}

impl Report {
    pub(crate) fn passed(&self) -> bool {
        self.exit_code == Some(0)
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &Expectation> {
        self.expectations.iter().take(self.counts.failed)
    }

    /// Keeps the head and tail of both streams.
    pub(crate) fn shorten_output(&mut self, most_bytes: usize) {
        for stream in [&mut self.stdout, &mut self.stderr] {
            if stream.len() > most_bytes {
                *stream = cap::shorten(stream, most_bytes).into_owned();
                self.truncated = true;
            }
        }
    }

    pub(crate) fn drop_passes(&mut self) {
        self.expectations.truncate(self.counts.failed);
    }

    /// `bare` is the second run, after a crash.
    pub(super) fn read(
        script: &str,
        finished: &Finished,
        parts: &Parts,
        bare: Option<&Finished>,
        limits: (Duration, u32),
        sources: &mut Sources,
    ) -> (Self, Vec<Record>) {
        let records = trace::trace(parts.trace, sources);
        let traced = records
            .iter()
            .filter_map(|record| Expectation::traced(record, sources));
        let (passes, mut failures): (Vec<_>, Vec<_>) =
            traced.partition(|expectation| expectation.result == Outcome::Pass);
        if let Some(list) = parts.failures {
            let entries = trace::failures(list, &records, sources);
            failures = entries
                .iter()
                .map(|entry| Expectation::failed(entry, &entry.text, sources))
                .collect();
        }
        let prints = || {
            records
                .iter()
                .filter(|record| record.channel == Channel::Print)
        };
        let ending = parts.failures.filter(|_| parts.crash.is_none());
        let mut report = Self {
            file: script.to_owned(),
            exit_code: finished.exit_code,
            concluded: parts.failures.is_some() && finished.exit_code.is_some(),
            timed_out: finished.timed_out,
            counts: Counts {
                passed: passes.len(),
                failed: failures.len(),
            },
            expectations: failures.into_iter().chain(passes).collect(),
            gas_used: prints().flat_map(gas::readings).next().map(|(_, gas)| gas),
            stdout: prints()
                .flat_map(|record| [record.text.as_str(), "\n"])
                .chain(ending)
                .collect(),
            stderr: bare.unwrap_or(finished).stderr.text.clone(),
            truncated: finished.stdout.truncated || finished.stderr.truncated,
            duration: finished.duration + bare.map_or(Duration::ZERO, |bare| bare.duration),
            ..Self::default()
        };
        if let Some(message) = parts.crash {
            report.explain_crash(message, bare.is_some_and(|bare| bare.timed_out), sources);
        } else if !report.concluded && !report.passed() {
            report.explain_stop(&records, limits, sources);
        }
        report.warning = report.caveat(sources);
        (report, records)
    }

    fn explain_crash(&mut self, message: &str, out_of_time: bool, sources: &mut Sources) {
        let why = if out_of_time {
            " (no time was left for the second run, which finds the place)"
        } else {
            ""
        };
        let unplaced = || RunError::new(self.file.clone(), None, format!("{message}{why}"));
        self.error =
            Some(RunError::from_diagnostic(&self.stderr, sources).unwrap_or_else(unplaced));
    }

    /// Pact ended without a verdict: it was stopped, or could not open a file.
    fn explain_stop(
        &mut self,
        records: &[Record],
        (time, heap): (Duration, u32),
        sources: &mut Sources,
    ) {
        let mut place = None;
        let message = if self.timed_out {
            format!(
                "timed out after {:.0} s; PACT_COMMUNITY_PACT_FILE_TIMEOUT and PACT_COMMUNITY_PACT_BATCH_TIMEOUT set the limits",
                time.as_secs_f64()
            )
        } else if self.exit_code == Some(HEAP_EXHAUSTED) {
            format!(
                "ran out of its {heap} MB of heap, as a file that loads itself does; PACT_COMMUNITY_PACT_HEAP_MB sets the limit"
            )
        } else if let Some(message) = diagnostic::unreadable_file(&self.stderr, sources) {
            place = records.last().filter(|record| record.file != DRIVER);
            self.stderr = format!("{message}\n");
            message
        } else {
            format!("pact ended without a verdict: {}", self.stderr.trim())
        };
        let file = place.map_or_else(|| self.file.clone(), |record| sources.tidy(&record.file));
        self.error = Some(RunError::new(
            file,
            place.map(|record| record.start),
            message,
        ));
    }

    fn caveat(&self, sources: &Sources) -> Option<String> {
        let files: std::collections::BTreeMap<_, _> = sources
            .readable()
            .map(|(_, source)| (&source.path, source.nested_expectations))
            .collect();
        let nested: usize = files.values().sum();
        if self.truncated {
            Some("The script printed too much to keep, so some passes may be uncounted.".into())
        } else if nested > 0 && !self.concluded {
            Some(format!(
                "{nested} expectation(s) stand inside other forms. Pact stopped before it listed their results, so some may have failed."
            ))
        } else if nested > 0 {
            Some(format!(
                "{nested} expectation(s) stand inside other forms. Their failures are listed; their passes go uncounted."
            ))
        } else {
            (self.expectations.is_empty() && self.passed()).then(|| {
                "The script has no expectation, so it shows only that the code loads and runs."
                    .into()
            })
        }
    }
}
