//! A tool: one function whose types give its schemas.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use rmcp::model::{self, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Call, arguments, schema};
use crate::ToolError;

type Run<S> =
    dyn Fn(Arc<S>, Value, Call) -> BoxFuture<'static, Result<Value, ToolError>> + Send + Sync;

/// A tool of a server whose shared state is `S`.
///
/// Its arguments and result are structs, and the doc comments of their fields are what the model
/// reads. Until told otherwise it is annotated as destructive, not idempotent and closed-world.
#[must_use]
pub struct Tool<S> {
    pub(super) definition: model::Tool,
    pub(super) secret_arguments: &'static [&'static str],
    pub(super) is_error: fn(&Value) -> bool,
    pub(super) run: Box<Run<S>>,
}

impl<S: Send + Sync + 'static> Tool<S> {
    /// A tool that waits on other things. `name` has only letters, digits, `_` and `-`.
    pub fn new<A, R, F>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(Arc<S>, A, Call) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        let input = Arc::new(schema::input::<A>());
        let annotations = ToolAnnotations::new()
            .read_only(false)
            .destructive(true)
            .idempotent(false)
            .open_world(false);
        let definition = model::Tool::new(name, description, input.clone())
            .with_raw_output_schema(Arc::new(schema::output::<R>()))
            .with_annotations(annotations);
        let run = Box::new(move |state, arguments, call| {
            let running =
                arguments::parse(arguments, &input).map(|arguments| run(state, arguments, call));
            async move { serde_json::to_value(running?.await?).map_err(ToolError::internal) }
                .boxed()
        });
        Self {
            definition,
            secret_arguments: &[],
            is_error: |_| false,
            run,
        }
    }

    /// A tool that computes or reads files. It runs on a thread of its own.
    pub fn blocking<A, R>(
        name: &'static str,
        description: &'static str,
        run: fn(&S, A, &Call) -> Result<R, ToolError>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + Send + 'static,
        R: Serialize + JsonSchema + Send + 'static,
    {
        Self::new(name, description, move |state: Arc<S>, arguments, call| {
            blocking(move || run(&state, arguments, &call))
        })
    }

    /// Annotates a tool that changes nothing, and so is also idempotent and not destructive.
    pub fn read_only(self) -> Self {
        self.annotate(|hints| hints.read_only(true))
            .additive()
            .idempotent()
    }

    /// Annotates a tool that destroys and spends nothing.
    pub fn additive(self) -> Self {
        self.annotate(|hints| hints.destructive(false))
    }

    /// Annotates a tool that has no further effect when called again.
    pub fn idempotent(self) -> Self {
        self.annotate(|hints| hints.idempotent(true))
    }

    /// Annotates a tool that talks to other systems.
    pub fn open_world(self) -> Self {
        self.annotate(|hints| hints.open_world(true))
    }

    /// Names the arguments that stay out of the audit log's hash.
    pub fn secret_arguments(mut self, names: &'static [&'static str]) -> Self {
        self.secret_arguments = names;
        self
    }

    /// Sets `isError` on an ordinary result, such as a failed test. `test` sees the result's JSON
    /// before it is sanitized or capped.
    pub fn is_error_when(mut self, test: fn(&Value) -> bool) -> Self {
        self.is_error = test;
        self
    }

    fn annotate(mut self, change: fn(ToolAnnotations) -> ToolAnnotations) -> Self {
        self.definition.annotations = self.definition.annotations.map(change);
        self
    }
}

/// Runs computation or file reading from an async tool without holding up other calls.
pub async fn blocking<R: Send + 'static>(
    work: impl FnOnce() -> Result<R, ToolError> + Send + 'static,
) -> Result<R, ToolError> {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|_| Err(super::pipeline::panicked()))
}
