//! Runs a script from a driver, which makes Pact tell the whole truth about it.
//!
//! Alone, Pact drops its list of failures when the script crashes, and prints it where the script's
//! own output could be taken for it. The driver loads the script inside an `expect` named by a
//! nonce. That catches the crash, and its result marks where the script's output ends.

use std::{
    collections::HashSet,
    ffi::OsStr,
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use mcp_shared::{
    ToolError,
    jail::Jail,
    spawn::{Finished, Mirror, Scratch},
};

use super::{interpreter::Interpreter, literal, report::Report, sources::Sources, trace::Record};

/// With no folder in its name, so that the script's path reaches Pact as the user would give it.
pub(super) const DRIVER: &str = ".mcp-driver.repl";
/// The same without the `expect`, for the place and stack of a crash.
const BARE_DRIVER: &str = ".mcp-bare-driver.repl";

/// A script, and how to run it.
#[derive(Clone)]
pub(super) struct Job {
    pub(super) script: String,
    /// The script's text, when it is not a file of the workspace.
    pub(super) text: Option<String>,
    /// Forms to run first. Without any, the script starts from a state that is reset.
    pub(super) prelude: String,
    /// More files to lay over the workspace.
    pub(super) files: Vec<(String, String)>,
    pub(super) coverage: bool,
}

/// A finished job.
pub(super) struct Run {
    pub(super) report: Report,
    pub(super) records: Vec<Record>,
    pub(super) sources: Sources,
    pub(super) folder: Mirror,
}

/// What the driver's run printed, cut at the nonce.
pub(super) struct Parts<'a> {
    pub(super) trace: &'a str,
    /// Pact's list of failures, unless it stopped before printing one.
    pub(super) failures: Option<&'a str>,
    /// The message of the error that ended the script.
    pub(super) crash: Option<&'a str>,
}

impl Job {
    pub(super) fn new(script: &str) -> Self {
        Self {
            script: script.to_owned(),
            text: None,
            prelude: String::new(),
            files: Vec::new(),
            coverage: false,
        }
    }

    pub(super) async fn sources(&self, workspace: &Jail) -> Result<Sources, ToolError> {
        let (workspace, script, text) = (workspace.clone(), self.script.clone(), self.text.clone());
        mcp_shared::blocking(move || Ok(Sources::follow(&workspace, &script, text))).await
    }

    pub(super) async fn run(
        &self,
        interpreter: &Interpreter,
        mut sources: Sources,
        time: Duration,
    ) -> Result<Run, ToolError> {
        interpreter.admit(&sources)?;
        let nonce = nonce();
        let folder = self.lay_out(&nonce, &interpreter.workspace, &sources)?;
        let command = interpreter.command(&folder, time)?.flag("-t");
        let command = if self.coverage {
            command.flag("-c")
        } else {
            command
        };
        let finished = command.flag(DRIVER).run().await?;
        let bare: Option<Finished> = match Parts::of(&finished.stdout.text, &nonce).crash {
            Some(_) => Some(
                interpreter
                    .command(&folder, time.saturating_sub(finished.duration))?
                    .flag(BARE_DRIVER)
                    .run()
                    .await?,
            ),
            None => None,
        };
        let (script, heap) = (self.script.clone(), interpreter.settings.heap_megabytes);
        mcp_shared::blocking(move || {
            let parts = Parts::of(&finished.stdout.text, &nonce);
            let (report, records) = Report::read(
                &script,
                &finished,
                &parts,
                bare.as_ref(),
                (time, heap),
                &mut sources,
            );
            Ok(Run {
                report,
                records,
                sources,
                folder,
            })
        })
        .await
    }

    fn lay_out(
        &self,
        nonce: &str,
        workspace: &Jail,
        sources: &Sources,
    ) -> Result<Mirror, ToolError> {
        let Self {
            prelude, script, ..
        } = self;
        let load = format!("(load {} {})", literal::string(script)?, prelude.is_empty());
        let mut folder = Scratch::new()?;
        folder.write(
            DRIVER,
            format!("{prelude}\n(expect \"{nonce}\" () {load})\n"),
        )?;
        folder.write(BARE_DRIVER, format!("{prelude}\n{load}\n"))?;
        for (name, text) in self
            .text
            .iter()
            .map(|text| (script, text))
            .chain(self.files.iter().map(|(name, text)| (name, text)))
        {
            folder.write(name, text)?;
        }
        // Linking all of a large root for each script would cost more than running it.
        let names = sources.names().map(|names| {
            names
                .into_iter()
                .map(str::to_lowercase)
                .collect::<HashSet<_>>()
        });
        // In any case, for the file systems that ignore it.
        let wanted = |name: &OsStr| {
            names
                .as_ref()
                .is_none_or(|names| names.contains(&name.to_string_lossy().to_lowercase()))
        };
        folder.mirror(workspace.root(), wanted)
    }
}

impl<'a> Parts<'a> {
    fn of(stdout: &'a str, nonce: &str) -> Self {
        let line_start = |at: usize| stdout[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let passed = format!(":Trace: \"Expect: success {nonce}\"\n");
        let crashed = format!("FAILURE: {nonce} evaluation of actual failed with error message:\n");
        let (traced, listed) = (format!(":Trace: \"{crashed}"), format!(":{crashed}"));
        if let (Some(marker), Some(entry)) = (stdout.rfind(&traced), stdout.rfind(&listed)) {
            // The message comes twice: in the marker, in quotes, and as the list's last entry.
            let message = stdout[entry + listed.len()..]
                .strip_suffix('\n')
                .unwrap_or_default();
            let list = marker + traced.len() + message.len() + "\"\n".len();
            Self {
                trace: &stdout[..line_start(marker)],
                failures: stdout.get(list..line_start(entry)),
                crash: Some(message),
            }
        } else if let Some(marker) = stdout.rfind(&passed) {
            Self {
                trace: &stdout[..line_start(marker)],
                failures: Some(&stdout[marker + passed.len()..]),
                crash: None,
            }
        } else {
            Self {
                trace: stdout,
                failures: None,
                crash: None,
            }
        }
    }
}

/// The hasher's keys come from the system's randomness, and a script has no way to learn them.
fn nonce() -> String {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}
