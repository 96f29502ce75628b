//! The checks and set-up between the start of the process and the first call.

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use tokio::runtime::Runtime;
use tracing::Level;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use super::{Server, pipeline::Pipeline};
use crate::{ConfigError, Environment, Setting, audit::AuditLog};

/// The settings that every server has.
pub(super) const SETTINGS: &[Setting] = &[
    Setting {
        name: "AUDIT_DIR",
        description: "The folder of the audit log. Default: a folder in your home.",
    },
    Setting {
        name: "TOOLS_LOCKFILE",
        description: "Your own copy of the lock (from the `lock` command). The server starts only while its definitions match it.",
    },
];

const MOST_LOCK_BYTES: u64 = 16 << 20;

pub(super) type Configure<S> = fn(&Environment) -> Result<S, ConfigError>;

impl<S: Send + Sync + 'static> Server<S> {
    pub(super) fn start(
        self,
        environment: &Environment,
        configure: Configure<S>,
    ) -> Result<Arc<Pipeline<S>>, ConfigError> {
        self.check_tool_names()?;
        self.check_locks(environment)?;
        let state = configure(environment)?;
        let default_folder = self
            .audit_folder
            .map_or_else(|| format!(".{}", self.name), str::to_owned);
        let folder = environment.get("AUDIT_DIR").map(PathBuf::from);
        let folder = folder.or_else(|| Some(std::env::home_dir()?.join(default_folder)));
        let audit = AuditLog::new(self.name, folder);
        Ok(Arc::new(Pipeline::new(self, state, audit)))
    }

    fn check_tool_names(&self) -> Result<(), ConfigError> {
        let mut seen = std::collections::BTreeSet::new();
        let plain = |name: &str| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        let mut names = self.tools.iter().map(|tool| &*tool.definition.name);
        match names
            .find(|name| !((1..=64).contains(&name.len()) && plain(name) && seen.insert(*name)))
        {
            Some(name) => {
                let message = format!(
                    "tool {name:?} needs a name of its own, of 1 to 64 letters, digits, `_` or `-`"
                );
                Err(ConfigError::new("TOOL_NAME_INVALID", message))
            }
            None => Ok(()),
        }
    }

    fn check_locks(&self, environment: &Environment) -> Result<(), ConfigError> {
        let lock = self.lock();
        let advise = |advice: String| {
            move |error: ConfigError| {
                ConfigError::new(error.code, format!("{}; {advice}", error.message))
            }
        };
        if let Some(path) = environment.get("TOOLS_LOCKFILE") {
            let setting = environment.name("TOOLS_LOCKFILE");
            let advice = format!(
                "review what the `lock` command prints and save it as {path:?}, or unset {setting}"
            );
            read_lock(Path::new(path))
                .and_then(|text| lock.verify(&text))
                .map_err(advise(advice))?;
        }
        let advice =
            "save what the `lock` command prints as the built-in lock, and build again".to_owned();
        self.lock_text
            .map_or(Ok(()), |text| lock.verify(text).map_err(advise(advice)))
    }
}

fn read_lock(path: &Path) -> Result<String, ConfigError> {
    let read = || {
        if !path.metadata()?.is_file() {
            return Err(std::io::Error::other("it is not a regular file"));
        }
        std::io::read_to_string(std::fs::File::open(path)?.take(MOST_LOCK_BYTES))
    };
    read().map_err(|cause| {
        ConfigError::new(
            "LOCKFILE_READ_ERROR",
            format!("cannot read the lock: {cause}"),
        )
    })
}

/// The level is fixed and libraries are silent: rmcp logs whole requests, which may hold keys.
pub(super) fn log_to_stderr() {
    let ours = Targets::new().with_target("mcp_", Level::WARN);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let _ = tracing_subscriber::registry()
        .with(ours)
        .with(lines)
        .try_init();
}

pub(super) fn runtime() -> Result<Runtime, ConfigError> {
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores.clamp(2, 8))
        .thread_stack_size(8 << 20)
        .enable_all()
        .build()
        .map_err(|cause| ConfigError::new("START_FAILED", format!("cannot start threads: {cause}")))
}

/// Resolves when the process is asked to end. Listens from the moment it is called.
#[cfg(unix)]
pub fn termination() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ];
    let mut signals: Vec<_> = kinds
        .into_iter()
        .filter_map(|kind| signal(kind).ok())
        .collect();
    std::future::poll_fn(move |context| {
        let received = signals
            .iter_mut()
            .any(|signal| signal.poll_recv(context).is_ready());
        if received {
            std::task::Poll::Ready(())
        } else {
            std::task::Poll::Pending
        }
    })
}

/// Resolves when the process is asked to end.
#[cfg(not(unix))]
pub async fn termination() {
    let _ = tokio::signal::ctrl_c().await;
}
