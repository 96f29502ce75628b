//! Runs many scripts on all cores, and reports as if they had run in order.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::FuturesOrdered};
use mcp_shared::{ToolError, jail::JailedFile};

use super::{Report, RunError, Runner};

/// Told of each script as it ends: how many have, and which this is.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, &str) + Sync);

pub(crate) struct Batch<T> {
    /// Of the scripts that ran, in the order given.
    pub(crate) results: Vec<T>,
    /// Whether a failure left later scripts out.
    pub(crate) aborted: bool,
    /// Whether the batch's time ran out.
    pub(crate) timed_out: bool,
    pub(crate) duration: Duration,
}

impl Runner {
    pub(crate) async fn test_all(
        &self,
        scripts: &[JailedFile],
        fail_fast: bool,
        fresh: bool,
        progress: Progress<'_>,
    ) -> Result<Batch<Report>, ToolError> {
        self.interpreter().await?;
        let test = |script: JailedFile, time| async move {
            if !fresh && let Some(report) = self.recall(&script).await? {
                return Ok(report);
            }
            // One script that cannot run should not cost the results of the others.
            Ok(self
                .test_afresh(&script, time)
                .await
                .unwrap_or_else(|refusal| refused(&script, &refusal)))
        };
        self.each(
            scripts,
            test,
            |report| fail_fast && !report.passed(),
            progress,
        )
        .await
    }

    /// Calls `run` with each script and the time that it may take, up to the first that `stops`.
    pub(super) async fn each<T, F: Future<Output = Result<T, ToolError>>>(
        &self,
        scripts: &[JailedFile],
        run: impl Fn(JailedFile, Duration) -> F,
        stops: impl Fn(&T) -> bool,
        progress: Progress<'_>,
    ) -> Result<Batch<T>, ToolError> {
        let (started, ended) = (Instant::now(), AtomicUsize::new(0));
        let time_left = || self.settings.batch_time.saturating_sub(started.elapsed());
        // A batch queues for only as many cores as there are, so that other calls get their turn.
        let turns = super::free_cores();
        let mut running = FuturesOrdered::new();
        for script in scripts {
            running.push_back(async {
                let _turn = turns.acquire().await;
                let _core = tokio::time::timeout(time_left(), self.cores.acquire())
                    .await
                    .ok()?;
                let time = Some(time_left().min(self.settings.file_time))
                    .filter(|time| !time.is_zero())?;
                let result = run(script.clone(), time).await;
                progress(ended.fetch_add(1, Ordering::Relaxed) + 1, script.path());
                Some(result)
            });
        }
        let (mut results, mut aborted) = (Vec::new(), false);
        while let Some(Some(result)) = running.next().await {
            results.push(result?);
            if results.last().is_some_and(&stops) {
                aborted = results.len() < scripts.len();
                break;
            }
        }
        Ok(Batch {
            results,
            aborted,
            timed_out: time_left().is_zero(),
            duration: started.elapsed(),
        })
    }
}

fn refused(script: &JailedFile, refusal: &ToolError) -> Report {
    let file = script.path().to_owned();
    let message = format!("{}: {}", refusal.code, refusal.message);
    Report {
        stderr: format!("spawn-error: {message}"),
        error: Some(RunError::new(file.clone(), None, message)),
        file,
        ..Report::default()
    }
}
