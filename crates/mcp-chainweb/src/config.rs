//! The profiles, and the settings that choose a node.

use std::time::Duration;

use mcp_shared::{
    ConfigError, Environment, Server,
    jail::Jail,
    net::{self, Allowlist, Url},
};

const MODE: &str = "CHAINWEB_MODE";
const PROFILE: &str = "CHAINWEB_PROFILE";
const BASE_URL: &str = "CHAINWEB_BASE_URL";
const NETWORK_ID: &str = "CHAINWEB_NETWORK_ID";
const TIMEOUT_MS: &str = "CHAINWEB_TIMEOUT_MS";
const WORKSPACE_ROOT: &str = "WORKSPACE_ROOT";
const TEST_ORIGINS: &str = "TEST_ALLOW_ORIGINS";

const SETTINGS: &[(&str, &str)] = &[
    (
        MODE,
        "devnet, testnet06 or mainnet. Required, and must equal the profile.",
    ),
    (
        PROFILE,
        "devnet, testnet06 or mainnet. Default: devnet. The other two are read-only.",
    ),
    (
        BASE_URL,
        "The node, at one of the profile's origins. Default: the first of them.",
    ),
    (
        NETWORK_ID,
        "The id that the node must report. Devnet allows development (default) and recap-development.",
    ),
    (
        TIMEOUT_MS,
        "The time limit of a call, from 100 to 600000. Default: 30000.",
    ),
    (
        WORKSPACE_ROOT,
        "Optional, since no tool reads files. `/` is refused.",
    ),
    (
        TEST_ORIGINS,
        "More loopback origins, comma-separated. Ignored unless NODE_ENV is `test`.",
    ),
];

/// Declares the settings, and those that a client's configuration needs.
pub fn document<S: Send + Sync + 'static>(server: Server<S>) -> Server<S> {
    SETTINGS
        .iter()
        .fold(server, |server, (name, text)| server.setting(name, text))
        .copy_to_config(MODE, Some("devnet"))
        .copy_to_config(PROFILE, Some("devnet"))
        .copy_to_config(BASE_URL, None)
        .copy_to_config(NETWORK_ID, None)
}

const PROFILE_NAMES: &str = "devnet, testnet06 or mainnet";
const PORT_ADVICE: &str = "A devnet listens on port 8080 (its proxy) or 1848 (the node): map that to \
    localhost:8081, as with `docker run -p 8081:8080`";

/// A network that the server may talk to. The first of each list is the default.
pub struct Profile {
    pub name: &'static str,
    pub network_ids: &'static [&'static str],
    pub writable: bool,
    origins: &'static [&'static str],
}

static PROFILES: [Profile; 3] = [
    Profile {
        name: "devnet",
        network_ids: &["development", "recap-development"],
        writable: true,
        origins: &[
            "http://localhost:8081",
            "http://localhost:8082",
            "http://localhost:8083",
        ],
    },
    Profile {
        name: "testnet06",
        network_ids: &["testnet06"],
        writable: false,
        origins: &["https://api.testnet.chainweb-community.org"],
    },
    Profile {
        name: "mainnet",
        network_ids: &["mainnet01"],
        writable: false,
        origins: &["https://api.chainweb-community.org"],
    },
];

impl Profile {
    /// What to try when no node answers.
    pub fn connection_advice(&self) -> String {
        if self.writable {
            format!("Start the devnet. {PORT_ADVICE}.")
        } else {
            "Check this machine's connection and HTTPS_PROXY, or try again later.".into()
        }
    }
}

pub struct Config {
    pub profile: &'static Profile,
    pub network_id: &'static str,
    pub base_url: Url,
    pub allowlist: Allowlist,
    pub time_limit: Duration,
}

impl Config {
    pub fn read(environment: &Environment) -> Result<Self, ConfigError> {
        let profile = profile(environment)?;
        Jail::from_setting(environment, WORKSPACE_ROOT)?;
        let allowlist = allowlist(environment, profile)?;
        Ok(Self {
            profile,
            network_id: network_id(environment, profile)?,
            base_url: base_url(environment, profile, &allowlist)?,
            allowlist,
            time_limit: time_limit(environment)?,
        })
    }
}

fn profile(environment: &Environment) -> Result<&'static Profile, ConfigError> {
    let named = |setting, name: &str| {
        let found = PROFILES.iter().find(|profile| profile.name == name.trim());
        found.ok_or_else(|| {
            refuse(
                environment,
                setting,
                format!("is {name:?}; set it to {PROFILE_NAMES}"),
            )
        })
    };
    let mode = environment
        .get(MODE)
        .ok_or_else(|| environment.missing(MODE, PROFILE_NAMES))?;
    let mode = named(MODE, mode)?;
    let profile = named(PROFILE, environment.get(PROFILE).unwrap_or("devnet"))?;
    if mode.name != profile.name {
        let problem = format!(
            "is {}, but the profile is {}; set {} to the same",
            mode.name,
            profile.name,
            environment.name(PROFILE)
        );
        return Err(refuse(environment, MODE, problem));
    }
    Ok(profile)
}

fn network_id(environment: &Environment, profile: &Profile) -> Result<&'static str, ConfigError> {
    let given = environment.get(NETWORK_ID).map(str::trim);
    let mut allowed = profile.network_ids.iter().copied();
    allowed
        .find(|&id| given.is_none_or(|given| given == id))
        .ok_or_else(|| {
            let allowed = profile.network_ids.join(" or ");
            refuse(
                environment,
                NETWORK_ID,
                format!("must be {allowed} under the {} profile", profile.name),
            )
        })
}

fn allowlist(environment: &Environment, profile: &Profile) -> Result<Allowlist, ConfigError> {
    let mut origins: Vec<Url> = profile
        .origins
        .iter()
        .flat_map(|origin| Url::parse(origin))
        .collect();
    let in_tests = environment.system("NODE_ENV") == Some("test");
    let extra = environment.get(TEST_ORIGINS).filter(|_| in_tests);
    for origin in extra.iter().flat_map(|list| list.split(',')) {
        let origin = net::parse_origin(origin).ok().filter(net::is_loopback);
        let problem = "takes only loopback origins, such as http://127.0.0.1:4000";
        origins.push(origin.ok_or_else(|| refuse(environment, TEST_ORIGINS, problem.into()))?);
    }
    Ok(origins.iter().fold(Allowlist::default(), Allowlist::origin))
}

fn base_url(
    environment: &Environment,
    profile: &Profile,
    allowlist: &Allowlist,
) -> Result<Url, ConfigError> {
    let origins = profile.origins.join(" or ");
    let text = environment
        .get(BASE_URL)
        .or(profile.origins.first().copied());
    let url = Url::parse(text.unwrap_or_default()).map_err(|cause| {
        refuse(
            environment,
            BASE_URL,
            format!("is not a URL ({cause}); set it to {origins}"),
        )
    })?;
    if let Err(cause) = allowlist.check(&url) {
        let mut message = format!(
            "{}: {cause}; the {} profile allows {origins}",
            environment.name(BASE_URL),
            profile.name
        );
        if profile.writable {
            message = format!("{message}. {PORT_ADVICE}");
        }
        return Err(ConfigError::new("BASE_URL_NOT_ALLOWED", message));
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(refuse(
            environment,
            BASE_URL,
            "may have a path, but no `?` or `#` part".into(),
        ));
    }
    Ok(url)
}

fn time_limit(environment: &Environment) -> Result<Duration, ConfigError> {
    let wanted = "milliseconds, from 100 to 600000";
    match environment.parse(TIMEOUT_MS, wanted)?.unwrap_or(30_000) {
        limit @ 100..=600_000 => Ok(Duration::from_millis(limit)),
        _ => Err(refuse(environment, TIMEOUT_MS, format!("must be {wanted}"))),
    }
}

fn refuse(environment: &Environment, setting: &str, problem: String) -> ConfigError {
    ConfigError::invalid(format!("{} {problem}", environment.name(setting)))
}
