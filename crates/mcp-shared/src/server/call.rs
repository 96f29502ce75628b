//! What a running tool knows of its call.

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

    /// Fails once the call is cancelled.
    pub fn check(&self) -> Result<(), ToolError> {
        if self.cancellation.is_cancelled() {
            Err(ToolError::cancelled())
        } else {
            Ok(())
        }
    }
}
