//! `pact_interface_diff`

use mcp_shared::{Call, Tool, ToolError};
use pact_lang::diff::Diff;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{input::Input, page::Page};
use crate::{
    Project,
    analysis::{diff, files},
};

const DESCRIPTION: &str = "Compare the interfaces of two versions of Pact source, to tell whether \
an upgrade is safe. Each side is a file or text, such as a deployed module's code. Layout, \
comments, docs and order mean nothing. Each removal and change says what differs and whom it \
breaks: callers, stored rows, running defpacts. A changed body alone is listed under \
`bodyChanged`, and is not breaking.";

pub(super) fn tool() -> Tool<Project> {
    Tool::blocking("pact_interface_diff", DESCRIPTION, run).read_only()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The old version's .pact file.
    before: Option<String>,
    /// The new version's .pact file.
    after: Option<String>,
    /// The old version's code, in place of `before`.
    before_source: Option<String>,
    /// The new version's code, in place of `after`.
    after_source: Option<String>,
    /// The most entries in each list. Default 200.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    /// How many entries of each list to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Compared {
    #[serde(flatten)]
    diff: Diff,
    /// The `offset` of the next page, if a list goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

fn run(project: &Project, arguments: Arguments, _: &Call) -> Result<Compared, ToolError> {
    let text = |path, (name, source)| match Input::one_of(path, (name, source))? {
        Input::Path(path) => diff::read_side(&project.workspace, &path),
        Input::Text(text) => files::within_limit(&format!("`{name}`"), text),
    };
    let before = text(
        ("before", arguments.before),
        ("beforeSource", arguments.before_source),
    )?;
    let after = text(
        ("after", arguments.after),
        ("afterSource", arguments.after_source),
    )?;
    let whole = diff::compare(&before, &after)?;
    let lengths = [
        whole.parse_warnings.len(),
        whole.removed.len(),
        whole.changed.len(),
        whole.body_changed.len(),
        whole.added.len(),
        whole.unchanged.len(),
    ];
    let longest = lengths.into_iter().max().unwrap_or_default();
    let page = Page::new(arguments.offset, arguments.limit.unwrap_or(200), longest);
    Ok(page.fit(lengths.iter().sum(), |page| Compared {
        diff: Diff {
            module_name: whole.module_name.clone(),
            parse_warnings: page.of(&whole.parse_warnings).to_vec(),
            removed: page.of(&whole.removed).to_vec(),
            changed: page.of(&whole.changed).to_vec(),
            body_changed: page.of(&whole.body_changed).to_vec(),
            added: page.of(&whole.added).to_vec(),
            unchanged: page.of(&whole.unchanged).to_vec(),
            ..whole
        },
        next_offset: page.next(),
    }))
}
