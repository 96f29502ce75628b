//! The tools that read Pact source without running it.

mod catalogue;
mod commands;
mod diff;
mod format;
mod limits;
mod outline;
mod scan;
mod scan_folders;

use std::path::{Path, PathBuf};

use serde_json::Value;

/// A module `m` with these members, the first of them on line 2.
fn module(members: &str) -> String {
    format!("(module m 'admin\n{members})\n")
}

/// The values of `fields` in each object of `list`, joined by blanks.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |item: &Value| {
        fields
            .iter()
            .map(|&it| text(&item[it]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

fn example_project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/pact")
}
