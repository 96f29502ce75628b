//! Finds the gas probes of a script.

use mcp_shared::{ToolError, jail::JailedFile};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Report, Runner,
    driver::{Job, Run},
    source::Role,
    trace::Record,
};

/// Pact counts nothing without a limit, and the count runs on across transactions. So the limit is
/// out of reach, and each probe is compared with the caller's.
pub(super) const TABLE_MODEL: &str = r#"(env-gasmodel "table") (env-gaslimit 1000000000000)"#;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Measurement {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    pub(crate) gas: u64,
    /// The probe's line in `file`.
    line_number: u32,
    file: String,
    /// Whether it is above `gasLimit`.
    pub(crate) over_limit: bool,
}

pub(crate) struct Estimate {
    pub(crate) report: Report,
    pub(crate) measurements: Vec<Measurement>,
    pub(crate) hit_own_limit: bool,
    pub(crate) warnings: Vec<String>,
}

impl Runner {
    pub(crate) async fn estimate_gas(
        &self,
        script: &JailedFile,
        limit: u64,
    ) -> Result<Estimate, ToolError> {
        let job = Job {
            prelude: TABLE_MODEL.into(),
            ..Job::new(script.path())
        };
        let Run {
            report,
            records,
            mut sources,
            ..
        } = self.run(&job).await?;
        let mut measurements = Vec::new();
        for record in &records {
            measurements.extend(readings(record).map(|(label, gas)| Measurement {
                label: label.map(Into::into),
                gas,
                line_number: record.start.line,
                file: sources.tidy(&record.file),
                over_limit: gas > limit,
            }));
        }
        let problems = report.error.iter().map(|error| &error.message);
        let hit_own_limit = problems
            .chain(report.failures().map(|failure| &failure.message))
            .any(|message| is_out_of_gas(message));
        let over = measurements
            .iter()
            .filter(|measurement| measurement.over_limit)
            .count();
        let warnings = [
            (hit_own_limit, "The script hit the limit that it sets with `env-gaslimit`, so the code that was cut short costs more than any probe shows.".into()),
            (report.error.is_some() && !hit_own_limit, "The script stopped early; see `error`.".into()),
            (report.counts.failed > 0, format!("{} expectation(s) failed under the table gas model.", report.counts.failed)),
            (measurements.is_empty() && report.error.is_none(), "No gas probe was found. Put `(env-gas 0)` before the code to measure and `(env-gas)` after it, at top level.".into()),
            (over > 0, format!("{over} probe(s) are above the gas limit of {limit}.")),
            (is_cumulative(&records), "A probe has no `(env-gas 0)` of its own, so it also counts what ran before it.".into()),
            (sources.readable().any(|(_, source)| source.resets), "`(load FILE true)` drops the gas model, so later probes are right only if the script sets it again.".into()),
        ];
        let warnings = warnings
            .into_iter()
            .filter_map(|(applies, warning)| applies.then_some(warning))
            .collect();
        Ok(Estimate {
            report,
            measurements,
            hit_own_limit,
            warnings,
        })
    }
}

/// Pact's words are `Gas limit "5"exceeded: 6`.
fn is_out_of_gas(message: &str) -> bool {
    let after_limit = message
        .split_once("Gas limit \"")
        .and_then(|(_, rest)| rest.split_once('"'));
    after_limit.is_some_and(|(_, rest)| rest.trim_start().starts_with("exceeded"))
}

/// The label and figure of `(env-gas)`, or of each line of a text that is a probe.
pub(super) fn readings(record: &Record) -> impl Iterator<Item = (Option<&str>, u64)> {
    let bare = record
        .text
        .parse()
        .ok()
        .filter(|_| role(record) == Some(&Role::ReadsGas));
    let text = record
        .string()
        .filter(|_| !matches!(role(record), Some(Role::Expectation { .. })));
    bare.map(|gas| (None, gas))
        .into_iter()
        .chain(text.unwrap_or_default().lines().filter_map(reading))
}

/// Reads `Gas: N`, `label: Gas: N` or `gas-probe: label = N`.
fn reading(line: &str) -> Option<(Option<&str>, u64)> {
    let (label, figure) = match line.strip_prefix("gas-probe: ") {
        Some(probe) => probe.rsplit_once(" = ")?,
        None => line
            .strip_prefix("Gas: ")
            .map(|figure| ("", figure))
            .or_else(|| line.rsplit_once(": Gas: "))?,
    };
    Some((
        Some(label).filter(|label| !label.is_empty()),
        figure.trim().parse().ok()?,
    ))
}

fn role(record: &Record) -> Option<&Role> {
    record.site.as_ref().map(|site| &site.role)
}

/// Whether a top-level probe has had no reset since the last. One inside a form may have a reset
/// beside it that leaves no record.
fn is_cumulative(records: &[Record]) -> bool {
    let mut reset = false;
    let mut top_level = records
        .iter()
        .filter_map(|record| Some((record, record.site.as_ref().filter(|site| site.top_level)?)));
    top_level.any(|(record, site)| {
        reset |= site.sets_gas;
        readings(record).next().is_some() && !std::mem::take(&mut reset)
    })
}
