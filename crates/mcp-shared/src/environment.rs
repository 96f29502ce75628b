//! The environment allowlist: a server sees the variables that it documents, and no others.
//!
//! Removing a variable hides it from libraries and children. It does not hide it from whoever can
//! read the process's memory or, on Linux, `/proc/PID/environ`.

use std::{collections::BTreeMap, ffi::OsString, fmt::Display, str::FromStr};

use crate::{ConfigError, Secret};

/// Variables of the system that every server keeps.
pub const SYSTEM_VARIABLES: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "LANG",
    "LC_ALL",
    "TZ",
    "PWD",
    "TMPDIR",
    "TERM",
    "NO_COLOR",
    "NODE_ENV",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "NO_PROXY",
    "no_proxy",
];

/// The settings of the HTTP transport, which have the same names in every server.
pub(crate) const HTTP_SETTINGS: &[Setting] = &[
    Setting {
        name: "MCP_HTTP_TOKEN",
        description: "The bearer token that every request must carry. Required with `--http`.",
    },
    Setting {
        name: "MCP_HTTP_ALLOWED_HOSTS",
        description: "More `Host` values to accept, separated by commas, such as a load balancer's name.",
    },
    Setting {
        name: "MCP_HTTP_RATE",
        description: "The most HTTP requests to accept in a second. Default: 1000.",
    },
];

/// One documented variable of a server.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// The name without the server's prefix, such as `WORKSPACE_ROOT`.
    pub name: &'static str,
    /// What it means, and its default.
    pub description: &'static str,
}

/// The documented variables, read once at start. Their values are never printed by `Debug`.
#[derive(Debug, Clone)]
pub struct Environment {
    prefix: &'static str,
    values: BTreeMap<String, Secret>,
}

impl Environment {
    /// Keeps the system variables and `<prefix>_<setting>` out of `variables`. An empty value
    /// counts as unset.
    pub fn new(
        prefix: &'static str,
        settings: &[Setting],
        variables: impl IntoIterator<Item = (OsString, OsString)>,
    ) -> Result<Self, ConfigError> {
        let mut values = BTreeMap::new();
        for (name, value) in variables {
            let name = name.to_string_lossy().into_owned();
            let own = name
                .strip_prefix(prefix)
                .and_then(|rest| rest.strip_prefix('_'));
            let documented = match own {
                Some(own) => settings.iter().any(|setting| setting.name == own),
                None => SYSTEM_VARIABLES.contains(&name.as_str()),
            };
            let documented = documented || HTTP_SETTINGS.iter().any(|http| http.name == name);
            if documented && !value.is_empty() {
                let value = value
                    .into_string()
                    .map_err(|_| ConfigError::invalid(format!("{name} is not UTF-8 text")))?;
                values.insert(name, value.into());
            } else if own.is_some() && !documented {
                tracing::warn!(
                    "ignoring {}: not a setting of this server",
                    name.escape_debug()
                );
            }
        }
        Ok(Self { prefix, values })
    }

    /// Reads the process's environment, then removes from it all but the [`SYSTEM_VARIABLES`].
    /// The server's own settings, which may be secret, live on only in the returned value.
    ///
    /// # Safety
    ///
    /// No other thread may be running.
    #[allow(unsafe_code)]
    pub unsafe fn take(prefix: &'static str, settings: &[Setting]) -> Result<Self, ConfigError> {
        let environment = Self::new(prefix, settings, std::env::vars_os())?;
        for (name, _) in std::env::vars_os() {
            let kept = SYSTEM_VARIABLES.iter().any(|kept| name == *kept);
            // `remove_var` panics on a name with `=`, which no program can look up anyway.
            if !kept && !name.as_encoded_bytes().contains(&b'=') {
                // SAFETY: the caller promises that this is the only thread.
                unsafe { std::env::remove_var(name) };
            }
        }
        Ok(environment)
    }

    /// The full name of a setting, for messages.
    pub fn name(&self, setting: &str) -> String {
        format!("{}_{setting}", self.prefix)
    }

    /// The value of a setting.
    pub fn get(&self, setting: &str) -> Option<&str> {
        self.values.get(&self.name(setting)).map(Secret::expose)
    }

    /// The value of a setting that holds a key or a token.
    pub fn secret(&self, setting: &str) -> Option<Secret> {
        self.values.get(&self.name(setting)).cloned()
    }

    /// The refusal for a required setting that is unset. `wanted` ends the sentence "set it to ...".
    pub fn missing(&self, setting: &str, wanted: &str) -> ConfigError {
        let message = format!("{} is not set; set it to {wanted}", self.name(setting));
        ConfigError::new("CONFIG_MISSING", message)
    }

    /// The parsed value of a setting. `wanted` ends the sentence "set it to ...".
    pub fn parse<T>(&self, setting: &str, wanted: &str) -> Result<Option<T>, ConfigError>
    where
        T: FromStr<Err: Display>,
    {
        self.get(setting)
            .map(|text| text.trim().parse())
            .transpose()
            .map_err(|cause| {
                ConfigError::invalid(format!(
                    "{}: {cause}; set it to {wanted}",
                    self.name(setting)
                ))
            })
    }

    /// The value of a variable without the prefix, such as one of the [`SYSTEM_VARIABLES`].
    pub fn system(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(Secret::expose)
    }
}
