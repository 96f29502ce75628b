//! One run of a program.

use std::{
    ffi::OsStr,
    io,
    os::{fd::OwnedFd, unix::net::UnixStream},
    path::Path,
    pin::pin,
    process::Stdio,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::time::timeout;

use super::{Captured, Sandbox, Scratch, capture::Capture, spawn_error};
use crate::ToolError;

/// How long an interrupted child may take to flush its output, and its streams to close.
const GRACE: Duration = Duration::from_millis(500);

/// A run being prepared. By default it has 60 seconds, and 1 MiB of each stream is kept.
#[derive(Debug)]
#[must_use]
pub struct Command {
    inner: tokio::process::Command,
    time_limit: Duration,
    most_bytes: usize,
}

/// A run that has ended.
#[derive(Debug, Clone)]
pub struct Finished {
    /// `None` when a signal or the time limit ended it.
    pub exit_code: Option<i32>,
    /// Whether the time limit ended it. The output so far is kept.
    pub timed_out: bool,
    /// Standard output.
    pub stdout: Captured,
    /// Standard error.
    pub stderr: Captured,
    /// From start to end.
    pub duration: Duration,
}

impl Command {
    pub(super) fn new(program: &Path, folder: &Path) -> Self {
        let mut inner = tokio::process::Command::new(program);
        inner
            .current_dir(folder)
            .env_clear()
            .stdin(Stdio::null())
            .process_group(0);
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: one system call, which is safe between fork and exec. It covers a server that is
        // killed before it can end its children.
        unsafe {
            inner.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(
                    Signal::KILL,
                ))?)
            });
        }
        Self {
            inner,
            time_limit: Duration::from_secs(60),
            most_bytes: 1 << 20,
        }
    }

    /// Adds an argument that the server's author wrote. A caller's text is never `'static`.
    pub fn flag(mut self, flag: &'static str) -> Self {
        self.inner.arg(flag);
        self
    }

    /// Adds a file's path as one argument that cannot be taken for an option.
    pub fn file(mut self, path: &str) -> Self {
        let plain = path.starts_with(|first: char| first.is_alphanumeric() || first == '/');
        self.inner.arg(if plain {
            path.to_owned()
        } else {
            format!("./{path}")
        });
        self
    }

    /// Gives the child one variable.
    pub fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.inner.env(name, value);
        self
    }

    /// Sets the time after which the child is interrupted, and half a second later killed.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Sets how much of each stream is kept: half from its start and half from its end.
    pub fn most_bytes(mut self, most_bytes: usize) -> Self {
        self.most_bytes = most_bytes;
        self
    }

    /// Confines the child to `sandbox`, with `scratch` as the one place where it may write.
    pub fn sandbox(mut self, sandbox: &Sandbox, scratch: &Scratch) -> Result<Self, ToolError> {
        sandbox
            .confine(&mut self.inner, scratch)
            .map_err(|cause| spawn_error("set up the sandbox", cause))?;
        Ok(self)
    }

    /// Runs the program to its end. Dropping the future kills it.
    pub async fn run(self) -> Result<Finished, ToolError> {
        let name = Path::new(self.inner.as_std().get_program())
            .file_name()
            .unwrap_or_default();
        let doing = format!("run {}", name.display());
        self.supervise()
            .await
            .map_err(|cause| spawn_error(&doing, cause))
    }

    async fn supervise(self) -> io::Result<Finished> {
        let Self {
            mut inner,
            time_limit,
            most_bytes,
        } = self;
        let started = Instant::now();
        let ((out, child_out), (err, child_err)) = (stream()?, stream()?);
        let mut child = inner.stdout(child_out).stderr(child_err).spawn()?;
        // The command holds the child's ends of the streams, which would never close.
        drop(inner);
        let group = Group(child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
        let (mut stdout, mut stderr) = (Capture::new(most_bytes), Capture::new(most_bytes));
        let ended = async {
            let status = timeout(time_limit, child.wait()).await.ok();
            if status.is_none() {
                // Unlike SIGTERM, an interrupt makes most runtimes flush their output.
                group.signal(Signal::INT);
                let _ = timeout(GRACE, child.wait()).await;
            }
            drop(group);
            child.wait().await?;
            status.transpose()
        };
        let status = {
            let mut ended = pin!(ended);
            let mut drained = pin!(async { tokio::join!(stdout.drain(out), stderr.drain(err)) });
            tokio::select! {
                _ = &mut drained => ended.await?,
                status = &mut ended => {
                    // A process that left the group may still hold the streams.
                    let _ = timeout(GRACE, drained).await;
                    status?
                }
            }
        };
        Ok(Finished {
            exit_code: status.and_then(|status| status.code()),
            timed_out: status.is_none(),
            stdout: stdout.finish(),
            stderr: stderr.finish(),
            duration: started.elapsed(),
        })
    }
}

/// A socket, not a pipe: a child can reopen a pipe as `/dev/stdout` and wait on it for ever.
fn stream() -> io::Result<(tokio::net::UnixStream, OwnedFd)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    Ok((ours.try_into()?, theirs.into()))
}

/// Kills a process group when dropped.
struct Group(Option<Pid>);

impl Group {
    fn signal(&self, signal: Signal) {
        // Fails only when the group is gone already.
        let _ = self.0.map(|leader| kill_process_group(leader, signal));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}
