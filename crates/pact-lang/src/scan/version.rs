use std::fmt;
use std::str::FromStr;

/// The Pact 5 release that the code is meant for, which sets a few severities. The default is 5.4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PactVersion {
    minor: u16,
    patch: u16,
}

impl PactVersion {
    /// Allows row reads in `enforce`, and makes a module read-only when a reference re-enters it.
    pub(crate) const V5_3: Self = Self { minor: 3, patch: 0 };
    pub(crate) const V5_4: Self = Self { minor: 4, patch: 0 };
}

impl Default for PactVersion {
    fn default() -> Self {
        Self::V5_4
    }
}

/// Text that is no [`PactVersion`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a Pact version is 5.0 or later, written like 5.4 or 5.4.1")]
pub struct InvalidVersion;

impl FromStr for PactVersion {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rest = text.strip_prefix("5.").ok_or(InvalidVersion)?;
        let (minor, patch) = rest.split_once('.').unwrap_or((rest, "0"));
        let number = |part: &str| part.parse().map_err(|_| InvalidVersion);
        Ok(Self {
            minor: number(minor)?,
            patch: number(patch)?,
        })
    }
}

impl fmt::Display for PactVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.patch {
            0 => write!(f, "5.{}", self.minor),
            patch => write!(f, "5.{}.{patch}", self.minor),
        }
    }
}
