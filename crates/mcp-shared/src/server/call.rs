//! What a running tool knows of its call.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use crate::ToolError;

/// One call in progress. The default is a call that nobody watches or cancels.
///
/// On cancellation an async tool is dropped where it waits. A blocking tool cannot be, so a long
/// one calls [`check`](Self::check) now and then.
#[derive(Debug, Clone, Default)]
pub struct Call {
    pub(super) cancellation: CancellationToken,
    pub(super) progress: Option<UnboundedSender<Progress>>,
    pub(super) committed: Arc<Mutex<Option<(&'static str, String)>>>,
}

#[derive(Debug)]
pub(super) struct Progress {
    pub(super) done: usize,
    pub(super) total: usize,
    pub(super) message: String,
}

impl Call {
    /// Tells a client that asked for it how far the work is. `done` should grow each time.
    pub fn progress(&self, done: usize, total: usize, message: &str) {
        if let Some(progress) = &self.progress {
            let _ = progress.send(Progress {
                done,
                total,
                message: super::outlet::message(message),
            });
        }
    }

    /// Says that the call is about to do what cannot be undone, such as submitting the transaction
    /// with this `id`. If it is then cancelled, stopped or panics, its error carries the latest id in
    /// `field` and is not retryable. The tool's own errors are left as it makes them.
    pub fn point_of_no_return(&self, field: &'static str, id: impl Into<String>) {
        *self
            .committed
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some((field, id.into()));
    }

    /// Adds what [`point_of_no_return`](Self::point_of_no_return) was told to an error that ended
    /// the tool from outside.
    pub(super) fn interrupted(&self, mut error: ToolError) -> ToolError {
        let Some((field, id)) = self
            .committed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
        else {
            return error;
        };
        error.retryable = false;
        error.with(field, id).hint(format!(
            "It may have taken effect. Look up `{field}` before you try again."
        ))
    }

    /// Fails once the call is cancelled.
    pub fn check(&self) -> Result<(), ToolError> {
        if self.cancellation.is_cancelled() {
            Err(ToolError::cancelled())
        } else {
            Ok(())
        }
    }
}
