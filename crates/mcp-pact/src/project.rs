//! What the tools share.

use mcp_shared::{ConfigError, Environment, jail::Jail};

use crate::run::Runner;

/// The Pact project that the server works on.
pub struct Project {
    /// The project's files.
    pub workspace: Jail,
    pub(crate) runner: Runner,
}

impl Project {
    /// Reads the settings.
    pub fn from_environment(environment: &Environment) -> Result<Self, ConfigError> {
        let workspace = Jail::from_setting(environment, "WORKSPACE_ROOT")?
            .ok_or_else(|| environment.missing("WORKSPACE_ROOT", "your project's folder"))?;
        let runner = Runner::new(workspace.clone(), environment)?;
        Ok(Self { workspace, runner })
    }
}
