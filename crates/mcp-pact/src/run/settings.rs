//! The operator's choices for running `pact`.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use mcp_shared::{ConfigError, Environment, ToolError, spawn::Program};

/// Each setting's name and description.
pub(crate) const SETTINGS: [(&str, &str); 6] = [
    (
        "PACT_BIN",
        "The Pact 5 program, by path or by name on PATH. Default: `pact`.",
    ),
    (
        "PACT_FILE_TIMEOUT",
        "Seconds that one script may run. Default: 60.",
    ),
    (
        "PACT_BATCH_TIMEOUT",
        "Seconds that a batch of scripts may run. Default: 300.",
    ),
    (
        "PACT_HEAP_MB",
        "Megabytes of heap that one script may use. Default: 1024.",
    ),
    (
        "PACT_READ_PATHS",
        "More files or folders, separated by `:`, that `pact` and its scripts may read and run. For a wrapper script, name the program that it starts.",
    ),
    (
        "PACT_SANDBOX",
        "`false` runs `pact` without the kernel's sandbox, and then only static scripts. Default: `true`.",
    ),
];

pub(super) const HOW_TO_GET_PACT: &str = "Install Pact 5.4 from https://github.com/kadena-io/pact-5/releases, and put it on PATH or set PACT_COMMUNITY_PACT_BIN to its path. Scan, diff, outline and format checks work without it.";

pub(super) struct Settings {
    program: String,
    pub(super) search_path: String,
    pub(super) home: String,
    pub(super) file_time: Duration,
    pub(super) batch_time: Duration,
    pub(super) heap_megabytes: u32,
    pub(super) read_paths: Vec<PathBuf>,
    pub(super) sandbox: bool,
}

impl Settings {
    pub(super) fn read(environment: &Environment) -> Result<Self, ConfigError> {
        let number = |setting, default| {
            let given = environment.parse::<NonZeroU32>(setting, "a whole number above zero")?;
            Ok(given.map_or(default, NonZeroU32::get))
        };
        let seconds = |setting, default| {
            number(setting, default).map(|seconds| Duration::from_secs(seconds.into()))
        };
        let read_paths: Vec<PathBuf> = environment
            .get("PACT_READ_PATHS")
            .into_iter()
            .flat_map(std::env::split_paths)
            .collect();
        if let Some(path) = read_paths
            .iter()
            .find(|path| !path.is_absolute() || path.parent().is_none())
        {
            let setting = environment.name("PACT_READ_PATHS");
            return Err(ConfigError::invalid(format!(
                "{setting} holds {path:?}; list absolute paths other than `/`"
            )));
        }
        Ok(Self {
            program: environment.get("PACT_BIN").unwrap_or("pact").to_owned(),
            search_path: environment.system("PATH").unwrap_or_default().to_owned(),
            home: environment.system("HOME").unwrap_or_default().to_owned(),
            file_time: seconds("PACT_FILE_TIMEOUT", 60)?,
            batch_time: seconds("PACT_BATCH_TIMEOUT", 300)?,
            heap_megabytes: number("PACT_HEAP_MB", 1024)?,
            read_paths,
            sandbox: environment
                .parse("PACT_SANDBOX", "`true` or `false`")?
                .unwrap_or(true),
        })
    }

    pub(super) fn program(&self) -> Result<Program, ToolError> {
        Program::find(&self.program, Some(&self.search_path)).ok_or_else(|| {
            ToolError::new(
                "PACT_NOT_FOUND",
                format!("no executable {:?} was found", self.program),
            )
            .hint(HOW_TO_GET_PACT)
        })
    }
}
