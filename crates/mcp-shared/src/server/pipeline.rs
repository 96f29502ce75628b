//! The one path of every call, over any transport.

use std::{
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use serde_json::{Map, Value};
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    Call, Server, Tool,
    outlet::{self, Outcome, Reply},
};
use crate::{
    ToolError,
    audit::{self, AuditLog},
};

const MOST_RUNNING_CALLS: usize = 64;
const LONGEST_WAIT_TO_RUN: Duration = Duration::from_secs(60);

/// A started server.
pub(super) struct Pipeline<S> {
    pub(super) server: Server<S>,
    pub(super) state: Arc<S>,
    pub(super) audit: AuditLog,
    places: Semaphore,
    calls: TaskTracker,
    stopping: CancellationToken,
}

impl<S: Send + Sync + 'static> Pipeline<S> {
    pub(super) fn new(server: Server<S>, state: S, audit: AuditLog) -> Self {
        let places = Semaphore::new(MOST_RUNNING_CALLS);
        Self {
            server,
            state: Arc::new(state),
            audit,
            places,
            calls: TaskTracker::new(),
            stopping: CancellationToken::new(),
        }
    }

    pub(super) async fn call_tool(&self, name: &str, arguments: Value, call: Call) -> Reply {
        let (started, _tracked) = (Instant::now(), self.calls.token());
        let tool = self.find(name);
        let hash = audit::input_hash(
            &arguments,
            tool.as_ref().map_or(&[], |tool| tool.secret_arguments),
        );
        let name = tool.as_ref().map_or(name, |tool| &tool.definition.name);
        let running = AssertUnwindSafe(async { self.run(tool?, arguments, call.clone()).await });
        let outcome = tokio::select! {
            biased;
            () = call.cancellation.cancelled() => Err(ToolError::cancelled()),
            () = self.stopping.cancelled() => Err(ToolError::cancelled()),
            outcome = running.catch_unwind() => outcome.map_err(|_| panicked()),
        };
        let outcome = outcome.unwrap_or_else(|error| Err(call.interrupted(error)));
        // Tells the tool's blocking work, which cannot be dropped, that nobody waits for it.
        call.cancellation.cancel();
        self.finish(name, &hash, started, outcome)
    }

    /// The text of a resource and its MIME type.
    pub(super) fn read_resource(&self, uri: &str) -> (Reply, Option<String>) {
        let started = Instant::now();
        let found = self
            .server
            .resources
            .iter()
            .find_map(|resource| Some((resource.read(uri)?, resource)));
        let mime_type = found
            .as_ref()
            .and_then(|(_, resource)| resource.definition.mime_type.clone());
        let missing =
            || ToolError::new("UNKNOWN_RESOURCE", format!("there is no resource {uri:?}"));
        let outcome = found
            .map(|(text, _)| Outcome::Text(text))
            .ok_or_else(missing);
        (
            self.finish(
                "resources/read",
                &audit::input_hash(&uri.into(), &[]),
                started,
                outcome,
            ),
            mime_type,
        )
    }

    pub(super) fn get_prompt(&self, name: &str, arguments: Map<String, Value>) -> Reply {
        let started = Instant::now();
        let prompt = self
            .server
            .prompts
            .iter()
            .find(|prompt| prompt.definition.name == name);
        let missing = || ToolError::new("UNKNOWN_PROMPT", format!("there is no prompt {name:?}"));
        let outcome = prompt
            .ok_or_else(missing)
            .and_then(|prompt| prompt.fill(&arguments))
            .map(Outcome::Text);
        self.finish(
            "prompts/get",
            &audit::input_hash(&arguments.into(), &[]),
            started,
            outcome,
        )
    }

    /// Cancels the running calls, and waits until each has ended its children and been audited.
    pub(super) async fn stop(&self) {
        self.stopping.cancel();
        self.calls.close();
        let _ = tokio::time::timeout(Duration::from_secs(2), self.calls.wait()).await;
    }

    /// The one way out.
    fn finish(
        &self,
        name: &str,
        hash: &str,
        started: Instant,
        outcome: Result<Outcome, ToolError>,
    ) -> Reply {
        let reply = outlet::release(outcome.unwrap_or_else(Outcome::Failure));
        self.audit
            .record(name, hash, reply.status, started.elapsed());
        reply
    }

    /// `family.tool` is another spelling of `family_tool`.
    fn find(&self, name: &str) -> Result<&Tool<S>, ToolError> {
        let (tools, wanted) = (&self.server.tools, name.replace('.', "_"));
        tools
            .iter()
            .find(|tool| tool.definition.name == wanted)
            .ok_or_else(|| {
                let names: Vec<&str> = tools.iter().map(|tool| &*tool.definition.name).collect();
                ToolError::new("UNKNOWN_TOOL", format!("there is no tool {name:?}"))
                    .hint(format!("The tools are {}.", names.join(", ")))
            })
    }

    async fn run(
        &self,
        tool: &Tool<S>,
        arguments: Value,
        call: Call,
    ) -> Result<Outcome, ToolError> {
        let _place = tokio::time::timeout(LONGEST_WAIT_TO_RUN, self.places.acquire())
            .await
            .map_err(|_| {
                ToolError::new(
                    "SERVER_BUSY",
                    format!("{MOST_RUNNING_CALLS} other calls are still running"),
                )
                .retryable()
            })?;
        let value = (tool.run)(self.state.clone(), arguments, call).await?;
        Ok(Outcome::Result {
            is_error: (tool.is_error)(&value),
            value,
        })
    }
}

pub(super) fn panicked() -> ToolError {
    ToolError::internal("the tool panicked, which is a bug; the server's stderr says where")
}
