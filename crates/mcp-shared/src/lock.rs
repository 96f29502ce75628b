//! `tools.lock.json`: every definition that a model will read, whole, with its SHA-256.
//!
//! A changed description then shows in review, and an operator who pins a copy is told of any
//! change that an upgrade brings. The lock covers definitions, not behaviour: it does not protect
//! against a binary that was altered to skip the check, nor cover the text of resources.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use crate::{ConfigError, digest::sha256};

/// Version 1 is the npm servers' format, whose hashes no other program can reproduce.
const VERSION: u64 = 2;

/// The definitions of one server.
#[derive(Debug)]
pub struct Lock(Contents<Box<RawValue>>);

/// With each definition as a `D`: its compact text, or a value that can be compared.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<D> {
    version: u64,
    server: String,
    /// By kind, then by name.
    definitions: BTreeMap<String, BTreeMap<String, Entry<D>>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<D> {
    sha256: String,
    definition: D,
}

impl Lock {
    /// An empty lock for the named server.
    pub fn new(server: &str) -> Self {
        Self(Contents {
            version: VERSION,
            server: server.to_owned(),
            definitions: BTreeMap::new(),
        })
    }

    /// Adds the definition of one thing of a `kind` such as `tool` or `prompt`.
    pub fn add(&mut self, kind: &str, name: &str, definition: impl Serialize) {
        let definition = serde_json::value::to_raw_value(&definition).unwrap_or_default();
        let entry = Entry {
            sha256: sha256(definition.get()),
            definition,
        };
        let entries = self.0.definitions.entry(kind.to_owned()).or_default();
        entries.insert(name.to_owned(), entry);
    }

    /// The text of the lock file.
    pub fn to_text(&self) -> String {
        let contents: Value = serde_json::from_str(&self.compact()).unwrap_or_default();
        format!("{contents:#}\n")
    }

    /// Compares these definitions with a lock file's text, and names the first that differs.
    /// Layout and line endings mean nothing.
    pub fn verify(&self, text: &str) -> Result<(), ConfigError> {
        let compact = self.compact();
        // This is on the way to every start, so nothing is parsed until something differs.
        if without_layout(text).eq(compact.bytes()) {
            return Ok(());
        }
        Contents::parse(&compact)?.compare(&Contents::parse(text)?)
    }

    fn compact(&self) -> String {
        serde_json::to_string(&self.0).unwrap_or_default()
    }
}

/// The bytes of `json`, less the white space outside its strings.
fn without_layout(json: &str) -> impl Iterator<Item = u8> {
    let (mut in_string, mut escaped) = (false, false);
    json.bytes().filter(move |&byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        in_string || !byte.is_ascii_whitespace()
    })
}

impl Contents<Value> {
    fn compare(&self, locked: &Self) -> Result<(), ConfigError> {
        if locked.server != self.server {
            let message = format!("the lock is for {:?}, not {:?}", locked.server, self.server);
            return Err(ConfigError::new("LOCKFILE_SERVER_NOT_FOUND", message));
        }
        for (kind, name, entry) in self.entries() {
            let (code, problem) = match locked.entry(kind, name) {
                None => ("TOOL_NOT_LOCKED", "is not in the lock"),
                Some(other) if other != entry => ("TOOL_SCHEMA_DRIFT", "differs from the lock"),
                Some(_) => continue,
            };
            return Err(ConfigError::new(code, format!("{kind} {name} {problem}")));
        }
        match locked
            .entries()
            .find(|(kind, name, _)| self.entry(kind, name).is_none())
        {
            Some((kind, name, _)) => {
                let message = format!("{kind} {name} is in the lock but not in the server");
                Err(ConfigError::new("LOCKFILE_EXTRA_TOOL", message))
            }
            None => Ok(()),
        }
    }

    fn parse(text: &str) -> Result<Self, ConfigError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let invalid = |cause: String| ConfigError::new("LOCKFILE_INVALID_FORMAT", cause);
        let not_a_lock = |cause| invalid(format!("the file is not a lock ({cause})"));
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Versioned>(text)
            .map_err(not_a_lock)?
            .version
        {
            VERSION => serde_json::from_str(text).map_err(not_a_lock),
            other => Err(invalid(format!(
                "the lock has version {other}, not {VERSION}"
            ))),
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &str, &Entry<Value>)> {
        self.definitions.iter().flat_map(|(kind, entries)| {
            entries
                .iter()
                .map(move |(name, entry)| (kind.as_str(), name.as_str(), entry))
        })
    }

    fn entry(&self, kind: &str, name: &str) -> Option<&Entry<Value>> {
        self.definitions.get(kind)?.get(name)
    }
}
