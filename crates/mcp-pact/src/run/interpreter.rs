//! A `pact` program that is known to start, and how it is confined.

use std::{sync::Arc, time::Duration};

use mcp_shared::{
    Check, ToolError,
    jail::Jail,
    spawn::{Command, Program, Sandbox, Scratch},
};

use super::{
    settings::{HOW_TO_GET_PACT, Settings},
    sources::Sources,
};

/// Of each stream. The trace of the coin contract's suite takes 0.3 MB.
const MOST_OUTPUT_BYTES: usize = 32 << 20;
/// Tunes GHC's runtime for a run that ends soon: a nursery that stays in the processor's cache, no
/// major collection below 64 MB, and no clock, whose next tick the exit would wait for.
const SHORT_RUN: &str = "-A2m -O64m -V0";
/// Without a UTF-8 locale Pact fails on any byte beyond ASCII.
const LOCALE: &str = if cfg!(target_os = "macos") {
    "en_US.UTF-8"
} else {
    "C.UTF-8"
};

pub(super) struct Interpreter {
    pub(super) program: Program,
    pub(super) workspace: Jail,
    pub(super) settings: Arc<Settings>,
    /// Major and minor.
    version: (u32, u32),
    /// Or the reason why there is none.
    sandbox: Result<Sandbox, String>,
}

impl Interpreter {
    pub(super) async fn check(
        program: Program,
        workspace: Jail,
        settings: Arc<Settings>,
    ) -> Result<Self, ToolError> {
        let sandbox = if settings.sandbox {
            Sandbox::new(&program, workspace.root(), &settings.read_paths)
        } else {
            Err("PACT_COMMUNITY_PACT_SANDBOX is false".into())
        };
        let mut interpreter = Self {
            program,
            workspace,
            settings,
            version: (0, 0),
            sandbox,
        };
        interpreter.version = interpreter.ask_version().await?;
        interpreter.require(
            (5, 1),
            "an older one reports success when an expectation fails",
        )?;
        Ok(interpreter)
    }

    pub(super) fn require(&self, least: (u32, u32), reason: &str) -> Result<(), ToolError> {
        let ((major, minor), (least_major, least_minor)) = (self.version, least);
        if self.version >= least {
            return Ok(());
        }
        let message = format!(
            "this is Pact {major}.{minor}, and {least_major}.{least_minor} or later is needed: {reason}"
        );
        Err(ToolError::new("PACT_TOO_OLD", message).hint(HOW_TO_GET_PACT))
    }

    /// Without a sandbox, only a script whose every `load` is known to stay inside may run.
    pub(super) fn admit(&self, sources: &Sources) -> Result<(), ToolError> {
        let (Err(unconfined), Some(doubt)) = (&self.sandbox, &sources.doubt) else {
            return Ok(());
        };
        let message = format!("{doubt}; only static scripts run here, because {unconfined}");
        Err(ToolError::new("SCRIPT_NOT_STATIC", message).hint("Make every `load` a top-level call on a string literal that stays inside the workspace."))
    }

    /// A run in `scratch`, with no arguments yet.
    pub(super) fn command(&self, scratch: &Scratch, time: Duration) -> Result<Command, ToolError> {
        let command = self
            .program
            .command(scratch.path())
            .env("LANG", LOCALE)
            .env(
                "GHCRTS",
                format!("{SHORT_RUN} -M{}m", self.settings.heap_megabytes),
            )
            .env("PATH", &self.settings.search_path)
            .env("HOME", &self.settings.home)
            .time_limit(time)
            .most_bytes(MOST_OUTPUT_BYTES);
        match &self.sandbox {
            Ok(sandbox) => command.sandbox(sandbox, scratch),
            Err(_) => Ok(command),
        }
    }

    pub(super) fn checks(&self) -> Vec<Check> {
        let (major, minor) = self.version;
        let sandbox = match &self.sandbox {
            Ok(_) => "the kernel confines scripts to the workspace".into(),
            Err(reason) => format!("none, because {reason}; only static scripts will run"),
        };
        vec![
            Check::passed(
                "pact",
                format!(
                    "version {major}.{minor} at {}",
                    self.program.path().display()
                ),
            ),
            Check::passed("sandbox", sandbox),
        ]
    }

    async fn ask_version(&self) -> Result<(u32, u32), ToolError> {
        let scratch = Scratch::new()?;
        let said = match self
            .command(&scratch, Duration::from_secs(20))?
            .flag("--version")
            .run()
            .await
        {
            Ok(finished) => finished.stdout.text + &finished.stderr.text,
            Err(failure) => failure.message,
        };
        let version = said.split_once("pact version ").and_then(|(_, rest)| {
            let mut numbers = rest.split(|c: char| !c.is_ascii_digit()).map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        });
        version.ok_or_else(|| {
            let hint = if self.sandbox.is_ok() {
                "It runs in a sandbox. If it is a wrapper, list the program that it starts, and any file that it reads, in PACT_COMMUNITY_PACT_READ_PATHS."
            } else {
                HOW_TO_GET_PACT
            };
            ToolError::new("SPAWN_ERROR", format!("`pact --version` gave no version: {:?}", said.trim())).hint(hint)
        })
    }
}
