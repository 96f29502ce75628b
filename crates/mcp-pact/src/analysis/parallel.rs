//! Works through many files on every core.

use std::sync::{Mutex, PoisonError};

use mcp_shared::{Call, ToolError};
use rayon::prelude::*;

const FILES_PER_NOTE: usize = 100;

/// `work` on each of `files`, in their order, until the call is cancelled.
pub(crate) fn each<'f, F: Sync, R: Send>(
    files: &'f [F],
    call: &Call,
    work: impl Fn(&'f F) -> Result<R, ToolError> + Sync,
) -> Result<Vec<R>, ToolError> {
    let checked = |file| call.check().and_then(|()| work(file));
    // Collected whole, so that the first fault in order is the one that is reported.
    let results: Vec<_> = files.par_iter().map(checked).collect();
    results.into_iter().collect()
}

/// Like [`each`], and tells the client how far it is.
pub(crate) fn each_with_progress<'f, F: Sync, R: Send>(
    files: &'f [F],
    call: &Call,
    work: impl Fn(&'f F) -> Result<R, ToolError> + Sync,
) -> Result<Vec<R>, ToolError> {
    let done = Mutex::new(0_usize);
    each(files, call, |file| {
        let result = work(file);
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        if done.is_multiple_of(FILES_PER_NOTE) {
            call.progress(*done, files.len(), "files");
        }
        result
    })
}
