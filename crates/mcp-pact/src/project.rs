//! What the tools share.

use mcp_shared::{ConfigError, Environment, jail::Jail};

/// The Pact project that the server works on.
pub struct Project {
    /// The project's files.
    pub workspace: Jail,
}

impl Project {
    /// Reads the settings.
    pub fn from_environment(environment: &Environment) -> Result<Self, ConfigError> {
        let workspace = Jail::from_setting(environment, "WORKSPACE_ROOT")?
            .ok_or_else(|| environment.missing("WORKSPACE_ROOT", "your project's folder"))?;
        Ok(Self { workspace })
    }
}
