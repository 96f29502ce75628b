//! Writes the generated pages of the manual: each server's tool reference, and the rules.

use std::{fmt::Write, fs};

use anyhow::Result;
use serde_json::Value;

use crate::workspace::{Server, root};

/// What follows this line in a server's page is generated.
const MARK: &str = "<!-- `cargo xtask docs` writes the rest of this page. -->";
/// The sanitizer and the cap add these to any result; limits.md describes them once.
const COMMON_FIELDS: [&str; 2] = ["omitted", "sanitized"];

pub fn write() -> Result<()> {
    for (path, text) in stale_pages()? {
        fs::write(root().join(&path), text)?;
        println!("wrote {path}");
    }
    Ok(())
}

fn stale_pages() -> Result<Vec<(String, String)>> {
    let read = |path: &str| fs::read_to_string(root().join(path));
    let mut pages = vec![("docs/rules.md".to_owned(), pact_lang::rule_reference())];
    for server in Server::ALL {
        let path = format!("docs/{}.md", server.name());
        let lock = serde_json::from_str(&read(&format!(
            "tools-locks/{}/tools.lock.json",
            server.name()
        ))?)?;
        let page = read(&path)?;
        let written = page.split(MARK).next().unwrap_or_default().trim_end();
        pages.push((path, format!("{written}\n\n{MARK}\n{}", reference(&lock)?)));
    }
    pages.retain(|(path, text)| read(path).ok().as_ref() != Some(text));
    Ok(pages)
}

fn reference(lock: &Value) -> Result<String> {
    let definitions = |kind| {
        entries(&lock["definitions"][kind]).map(|(name, entry)| (name, &entry["definition"]))
    };
    let mut page = "\n## Tool reference\n\nThe whole schemas are in the server's lock, and `tools --json` prints them.\n".to_owned();
    for (name, tool) in definitions("tool") {
        let hint = |name| tool["annotations"][name] == true;
        let effect = match (hint("readOnlyHint"), hint("destructiveHint")) {
            (true, _) => " *Read-only.*",
            (_, true) => " *Can spend or change state.*",
            _ => "",
        };
        writeln!(
            page,
            "\n### `{name}`\n\n{}{effect}\n",
            text(&tool["description"])
        )?;
        let rows = argument_rows(&tool["inputSchema"], "");
        if !rows.is_empty() {
            writeln!(page, "| Argument | Type | Meaning |\n|---|---|---|\n{rows}")?;
        }
        let fields = entries(&tool["outputSchema"]["properties"]).map(|(name, _)| name);
        let fields: Vec<_> = fields
            .filter(|name| !COMMON_FIELDS.contains(name))
            .map(|name| format!("`{name}`"))
            .collect();
        writeln!(page, "Result: {}.", fields.join(", "))?;
    }
    for (kind, heading, description) in [
        ("resource", "Resources", "/description"),
        ("prompt", "Prompts", "/listed/description"),
    ] {
        let items = definitions(kind).map(|(name, item)| {
            format!(
                "- `{name}`: {}\n",
                item.pointer(description).map_or("", text)
            )
        });
        let items: String = items.collect();
        if !items.is_empty() {
            write!(page, "\n## {heading}\n\n{items}")?;
        }
    }
    Ok(page)
}

fn argument_rows(schema: &Value, prefix: &str) -> String {
    let required = |name| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.iter().any(|required| required == name))
    };
    let rows = entries(&schema["properties"]).map(|(name, field)| {
        let need = if required(name) { ", required" } else { "" };
        let meaning = text(&field["description"]).replace('|', "\\|");
        let inner = argument_rows(field, &format!("{prefix}{name}."))
            + &argument_rows(&field["items"], &format!("{prefix}{name}[]."));
        format!(
            "| `{prefix}{name}` | {}{need} | {meaning} |\n{inner}",
            type_name(field)
        )
    });
    rows.collect()
}

fn type_name(schema: &Value) -> String {
    let name = match (schema["type"].as_str(), schema["enum"].as_array()) {
        (_, Some(values)) => values
            .iter()
            .map(|value| format!("`{}`", text(value)))
            .collect::<Vec<_>>()
            .join(" or "),
        (Some("array"), _) => format!("list of {}", type_name(&schema["items"])),
        (name, _) => name.unwrap_or("any JSON").to_owned(),
    };
    let most = ["maximum", "maxItems"]
        .iter()
        .find_map(|bound| schema.get(bound))
        .map(|most| format!(" (at most {most})"));
    let default = schema
        .get("default")
        .filter(|default| default.is_number() || default.is_string() || **default == true);
    name + &most.unwrap_or_default()
        + &default
            .map(|default| format!(", default `{default}`"))
            .unwrap_or_default()
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str(), value))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use crate::workspace::root;

    #[test]
    fn the_generated_pages_are_current() {
        let stale: Vec<_> = super::stale_pages()
            .unwrap()
            .into_iter()
            .map(|(path, _)| path)
            .collect();
        assert!(
            stale.is_empty(),
            "{stale:?} are stale: run `cargo xtask docs`"
        );
    }

    #[test]
    fn every_test_that_the_security_page_names_exists() {
        fn sources(folder: &Path) -> String {
            let paths = fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            let text = |path: &Path| match path.extension() {
                Some(extension) if extension == "rs" => fs::read_to_string(path).unwrap(),
                _ => sources(path),
            };
            paths.map(|path| text(&path)).collect()
        }
        let (code, page) = (
            sources(&root().join("crates")),
            fs::read_to_string(root().join("SECURITY.md")).unwrap(),
        );
        let last_cells = page
            .lines()
            .filter_map(|line| line.strip_suffix("` |")?.rsplit("| `").next());
        let names: Vec<_> = last_cells.flat_map(|cell| cell.split("`, `")).collect();
        let missing: Vec<_> = names
            .iter()
            .filter(|name| !code.contains(&format!("fn {name}(")))
            .collect();
        assert!(
            names.len() > 40 && missing.is_empty(),
            "no such tests: {missing:?}"
        );
    }
}
