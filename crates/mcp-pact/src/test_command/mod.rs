//! `mcp-pact test`: the run tools, for a terminal or CI.

mod junit;

use std::{
    fmt::Write as _,
    io::Write as _,
    path::{Path, PathBuf},
    process::ExitCode,
};

use indicatif::{ProgressBar, ProgressStyle};
use mcp_shared::{Environment, jail::Jail, sanitize};

use crate::run::{Batch, Report, Runner, coverage::Coverage};

type Misuse = Box<dyn std::error::Error>;

/// Run .repl scripts on real Pact; exits 0 when all pass, 1 when one fails and 2 on misuse
#[derive(clap::Parser)]
#[command(name = "test")]
pub(crate) struct Test {
    /// Scripts, or folders of them, under the current folder
    #[arg(default_value = ".")]
    paths: Vec<String>,
    /// Stop at the first script that fails
    #[arg(long)]
    fail_fast: bool,
    /// Print each module's coverage
    #[arg(long)]
    coverage: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the coverage as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
}

pub(crate) fn run(test: Test, environment: &Environment) -> ExitCode {
    let interruptible = async {
        tokio::select! {
            passed = test.run(environment) => passed,
            () = mcp_shared::termination() => Err("interrupted".into()),
        }
    };
    match tokio::runtime::Handle::current().block_on(interruptible) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(misuse) => {
            let hint = misuse
                .downcast_ref::<mcp_shared::ToolError>()
                .and_then(|error| error.hint.as_ref());
            let text = format!(
                "error: {misuse}{}",
                hint.map(|hint| format!("\nhelp: {hint}"))
                    .unwrap_or_default()
            );
            let _ = writeln!(std::io::stderr(), "{}", sanitize::text(&text));
            ExitCode::from(2)
        }
    }
}

impl Test {
    async fn run(&self, environment: &Environment) -> Result<bool, Misuse> {
        let workspace = Jail::from_setting(environment, "WORKSPACE_ROOT")?
            .map_or_else(|| Jail::open("."), Ok)?;
        let runner = Runner::new(workspace, environment)?;
        let scripts = runner.scripts(self.paths.clone()).await?;
        let bar = ProgressBar::new(scripts.len() as u64).with_style(ProgressStyle::with_template(
            "{bar:30} {pos}/{len} {wide_msg}",
        )?);
        bar.tick();
        let progress = |done: usize, file: &str| {
            bar.set_position(done as u64);
            bar.set_message(sanitize::text(file).into_owned());
        };
        let (batch, coverage) = if self.coverage || self.lcov.is_some() {
            runner.cover(&scripts, self.fail_fast, &progress).await?
        } else {
            (
                runner
                    .test_all(&scripts, self.fail_fast, true, &progress)
                    .await?,
                Coverage::default(),
            )
        };
        bar.finish_and_clear();
        let _ = std::io::stdout()
            .write_all(sanitize::text(&account(&batch, &coverage, scripts.len())).as_bytes());
        if let Some(path) = &self.junit {
            save(path, &junit::xml(&batch)?)?;
        }
        if let Some(path) = &self.lcov {
            save(path, &sanitize::text(&coverage.to_lcov()))?;
        }
        Ok(batch.results.len() == scripts.len() && batch.results.iter().all(Report::passed))
    }
}

fn account(batch: &Batch<Report>, coverage: &Coverage, total: usize) -> String {
    let mut text = String::new();
    for report in &batch.results {
        let (verdict, counts) = (if report.passed() { "ok  " } else { "FAIL" }, report.counts);
        let _ = writeln!(
            text,
            "{verdict}  {}  ({} passed, {} failed, {:.2} s)",
            report.file,
            counts.passed,
            counts.failed,
            report.duration.as_secs_f64()
        );
        let problems = report
            .failures()
            .map(|failure| format!("{}:{}: {}", failure.file, failure.line, failure.message));
        let stack = report
            .error
            .iter()
            .flat_map(|error| &error.stack)
            .map(|frame| format!("  in {} at {}:{}", frame.call, frame.file, frame.line));
        let notes = report
            .warning
            .iter()
            .map(|warning| format!("note: {warning}"));
        for line in problems
            .chain(report.error.iter().map(ToString::to_string))
            .chain(stack)
            .chain(notes)
        {
            let _ = writeln!(text, "      {}", line.replace('\n', "\n        "));
        }
    }
    for ((file, module), hits) in &coverage.0 {
        let reached = |hits: &mut dyn Iterator<Item = &u64>| hits.filter(|hits| **hits > 0).count();
        let (functions, lines) = (
            reached(&mut hits.functions.values()),
            reached(&mut hits.lines.values()),
        );
        let _ = writeln!(
            text,
            "{module} ({file}): {functions}/{} functions, {lines}/{} lines",
            hits.functions.len(),
            hits.lines.len()
        );
        for ((line, name), _) in hits.functions.iter().filter(|(_, calls)| **calls == 0) {
            let _ = writeln!(text, "      {file}:{line}: {name} is never called");
        }
    }
    let passed = batch
        .results
        .iter()
        .filter(|report| report.passed())
        .count();
    let (failed, skipped) = (batch.results.len() - passed, total - batch.results.len());
    let ending = if batch.timed_out {
        "; the batch ran out of time"
    } else {
        ""
    };
    text + &format!(
        "\nscripts: {passed} passed, {failed} failed, {skipped} skipped, in {:.2} s{ending}\n",
        batch.duration.as_secs_f64()
    )
}

#[allow(
    clippy::disallowed_methods,
    reason = "a person chose the path, and no tool comes here"
)]
fn save(path: &Path, text: &str) -> Result<(), String> {
    std::fs::write(path, text).map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}
