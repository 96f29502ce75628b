//! The hashes of the lock and the audit log.

use serde::{Serialize, Serializer};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// SHA-256, in hex.
pub(crate) fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// The compact JSON of `value`, with every object's keys sorted and the top-level fields in
/// `left_out` dropped.
pub(crate) fn canonical(value: &Value, left_out: &[&str]) -> String {
    serde_json::to_string(&Sorted { value, left_out }).unwrap_or_default()
}

struct Sorted<'a> {
    value: &'a Value,
    left_out: &'a [&'a str],
}

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = |value| Sorted {
            value,
            left_out: &[],
        };
        match self.value {
            Value::Array(items) => serializer.collect_seq(items.iter().map(whole)),
            Value::Object(fields) => {
                let mut kept: Vec<_> = fields
                    .iter()
                    .filter(|(key, _)| !self.left_out.contains(&key.as_str()))
                    .collect();
                kept.sort_unstable_by_key(|&(key, _)| key);
                serializer.collect_map(kept.into_iter().map(|(key, value)| (key, whole(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
