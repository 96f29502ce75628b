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
        let measure = |record: &Record| {
            let (label, gas) = reading(record)?;
            Some(Measurement {
                label: label.map(Into::into),
                gas,
                line_number: record.start.line,
                file: sources.tidy(&record.file),
                over_limit: gas > limit,
            })
        };
        let measurements: Vec<_> = records.iter().filter_map(measure).collect();
        let hit_own_limit = report
            .error
            .as_ref()
            .is_some_and(|error| error.message.starts_with("Gas limit"));
        let over = measurements
            .iter()
            .filter(|measurement| measurement.over_limit)
            .count();
        let warnings = [
            (hit_own_limit, "The script hit the limit that it sets with `env-gaslimit`, and stopped there.".into()),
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

/// The label and figure of `(env-gas)`, `Gas: N`, `label: Gas: N` or `gas-probe: label = N`.
pub(super) fn reading(record: &Record) -> Option<(Option<&str>, u64)> {
    let (label, figure) = match (role(record), record.string()) {
        (Some(Role::ReadsGas), None) => (None, record.text.as_str()),
        (Some(Role::Expectation { .. }), _) | (_, None) => return None,
        (_, Some(text)) => match (text.strip_prefix("gas-probe: "), text.strip_prefix("Gas: ")) {
            (Some(probe), _) => probe
                .rsplit_once(" = ")
                .map(|(label, figure)| (Some(label), figure))?,
            (_, Some(figure)) => (None, figure),
            _ => text
                .rsplit_once(": Gas: ")
                .map(|(label, figure)| (Some(label), figure))?,
        },
    };
    Some((label, figure.trim().parse().ok()?))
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
        reading(record).is_some() && !std::mem::take(&mut reset)
    })
}
