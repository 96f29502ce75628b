//! Runs scripts on the real `pact` program, and reads what it printed.

mod batch;
mod cache;
pub(crate) mod coverage;
mod diagnostic;
mod driver;
pub(crate) mod eval;
mod expectation;
pub(crate) mod gas;
mod interpreter;
mod literal;
mod report;
mod settings;
mod source;
mod sources;
mod trace;

use std::{sync::Arc, time::Duration};

use mcp_shared::{
    Check, ConfigError, Environment, ToolError,
    jail::{Jail, JailedFile},
};
use tokio::sync::{Mutex, Semaphore};

pub(crate) use self::{
    batch::Batch,
    diagnostic::RunError,
    expectation::{Expectation, Outcome},
    report::{Counts, Report},
    settings::SETTINGS,
};
use self::{cache::Cache, driver::Job, interpreter::Interpreter, settings::Settings};

/// The most scripts in one call, once folders are expanded.
const MOST_SCRIPTS: usize = 2000;

/// Runs the scripts of one workspace, at most one on each core.
pub(crate) struct Runner {
    workspace: Jail,
    settings: Arc<Settings>,
    interpreter: Mutex<Option<Arc<Interpreter>>>,
    cores: Semaphore,
    cache: Cache,
}

impl Runner {
    pub(crate) fn new(workspace: Jail, environment: &Environment) -> Result<Self, ConfigError> {
        Ok(Self {
            workspace,
            settings: Arc::new(Settings::read(environment)?),
            interpreter: Mutex::default(),
            cores: free_cores(),
            cache: Cache::default(),
        })
    }

    /// Finds one script.
    pub(crate) fn script(&self, path: &str) -> Result<JailedFile, ToolError> {
        self.workspace.file(path, &["repl"])
    }

    /// Finds the scripts that files and folders name, in the order given.
    pub(crate) async fn scripts(&self, paths: Vec<String>) -> Result<Vec<JailedFile>, ToolError> {
        let workspace = self.workspace.clone();
        mcp_shared::blocking(move || {
            let mut scripts = Vec::new();
            for path in paths {
                let found = workspace.files(&path, &["repl"])?;
                if found.is_empty() {
                    let hint =
                        "Hidden files, and those that .gitignore lists, run only when named.";
                    return Err(ToolError::new(
                        "FILE_NOT_FOUND",
                        format!("{path:?} holds no .repl file"),
                    )
                    .hint(hint));
                }
                scripts.extend(found);
                if scripts.len() > MOST_SCRIPTS {
                    return Err(ToolError::new(
                        "TOO_MANY_FILES",
                        format!("one call runs at most {MOST_SCRIPTS} scripts"),
                    ));
                }
            }
            Ok(scripts)
        })
        .await
    }

    /// Runs a test script, unless nothing that it loads has changed and `fresh` is not set.
    pub(crate) async fn test(&self, script: &JailedFile, fresh: bool) -> Result<Report, ToolError> {
        // A remembered answer should not wait for a core.
        if !fresh && let Some(report) = self.recall(script).await? {
            return Ok(report);
        }
        let _core = self.cores.acquire().await;
        self.test_afresh(script, self.settings.file_time).await
    }

    pub(crate) async fn checks(&self) -> Vec<Check> {
        match self.interpreter().await {
            Ok(interpreter) => interpreter.checks(),
            Err(error) => vec![Check::failed(
                "pact",
                error.message,
                error.hint.unwrap_or_default(),
            )],
        }
    }

    async fn recall(&self, script: &JailedFile) -> Result<Option<Report>, ToolError> {
        if !self.cache.knows(script.path()) {
            return Ok(None);
        }
        let sources = Job::new(script.path()).sources(&self.workspace).await?;
        let key = cache::Key::of(&*self.interpreter().await?, &sources);
        Ok(key.and_then(|key| self.cache.get(script.path(), &key)))
    }

    async fn test_afresh(&self, script: &JailedFile, time: Duration) -> Result<Report, ToolError> {
        let (interpreter, job) = (self.interpreter().await?, Job::new(script.path()));
        let sources = job.sources(&self.workspace).await?;
        let key = cache::Key::of(&interpreter, &sources);
        let report = job.run(&interpreter, sources, time).await?.report;
        // A file that changed during the run may have been read in either state.
        let unchanged = key.is_some()
            && key == cache::Key::of(&interpreter, &job.sources(&self.workspace).await?);
        self.cache
            .set(script.path(), key.filter(|_| unchanged), &report);
        Ok(report)
    }

    /// Runs a job once a core is free.
    async fn run(&self, job: &Job) -> Result<driver::Run, ToolError> {
        let (interpreter, _core) = (self.interpreter().await?, self.cores.acquire().await);
        job.run(
            &interpreter,
            job.sources(&self.workspace).await?,
            self.settings.file_time,
        )
        .await
    }

    /// Looks again on each call, so that installing or changing `pact` needs no restart.
    async fn interpreter(&self) -> Result<Arc<Interpreter>, ToolError> {
        let program = self.settings.program()?;
        let mut known = self.interpreter.lock().await;
        match &*known {
            Some(interpreter) if interpreter.program == program && !program.is_script() => {
                Ok(interpreter.clone())
            }
            _ => {
                let interpreter =
                    Interpreter::check(program, self.workspace.clone(), self.settings.clone())
                        .await?;
                Ok(known.insert(Arc::new(interpreter)).clone())
            }
        }
    }
}

fn free_cores() -> Semaphore {
    Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from))
}
