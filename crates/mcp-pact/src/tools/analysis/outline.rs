//! `pact_outline`

use mcp_shared::{Call, Tool, ToolError};
use pact_lang::{
    format::comment_overruns,
    outline::{Members, ModuleOutline},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{input::Input, page::Page};
use crate::{
    Project,
    analysis::{
        context::{Parsed, with_parsed},
        parallel,
    },
};

const DESCRIPTION: &str = "Outline a Pact file or project without reading its code: modules, \
dependencies, tables, schemas, capabilities and signatures, and for each function the tables that \
it writes, the capabilities that it acquires or requires and the guards that it checks, through \
its callees too. For a large project start with `brief`.";

const MOST_PROBLEMS: usize = 20;

pub(super) fn tool() -> Tool<Project> {
    Tool::blocking("pact_outline", DESCRIPTION, run).read_only()
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A .pact or .repl file, or a folder of .pact files; `.` is the workspace.
    file: Option<String>,
    /// Unsaved Pact code, in place of `file`.
    source: Option<String>,
    /// Leave out the definitions, and list only the modules and their dependencies.
    #[serde(default)]
    brief: bool,
    /// The most modules to list. Default 10, or 100 when brief.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    /// How many modules to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Outline {
    /// Counts everything, whatever the page.
    summary: Summary,
    /// Why the outline may lack something: the first fault of up to 20 broken files.
    problems: Vec<String>,
    /// Modules and interfaces, by file and line.
    modules: Vec<Located>,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Summary {
    files: usize,
    /// Those that cannot be read, or have a syntax error.
    broken_files: usize,
    modules: usize,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Located {
    file: String,
    #[serde(flatten)]
    outline: ModuleOutline,
}

fn run(project: &Project, arguments: Arguments, call: &Call) -> Result<Outline, ToolError> {
    let input = Input::one_of(("file", arguments.file), ("source", arguments.source))?;
    let usual_limit = if arguments.brief { 100 } else { 10 };
    let limit = arguments.limit.unwrap_or(usual_limit);
    with_parsed(&project.workspace, input.into(), call, |parsed| {
        let modules: Vec<_> = (parsed.sources.iter())
            .flat_map(|source| source.syntax().modules().map(move |it| (source, it)))
            .collect();
        let page = Page::new(arguments.offset, limit, modules.len());
        let outlines =
            parallel::each(page.of(&modules), call, |&(source, (namespace, module))| {
                let mut outline = ModuleOutline::without_members(source, namespace, module);
                if !arguments.brief {
                    outline.members = Some(Members::new(parsed.project, source, module));
                }
                let file = source.path().to_owned();
                Ok(Located { file, outline })
            })?;
        let problems = problems(&parsed);
        let summary = Summary {
            files: parsed.sources.len() + parsed.unreadable.len(),
            broken_files: problems.len(),
            modules: modules.len(),
        };
        let entries = modules.iter().map(|(_, (_, it))| 1 + it.defs.len()).sum();
        Ok(page.fit(entries, |page| Outline {
            summary,
            problems: problems.iter().take(MOST_PROBLEMS).cloned().collect(),
            modules: outlines
                .iter()
                .take(page.of(&modules).len())
                .cloned()
                .collect(),
            next_offset: page.next(),
        }))
    })
}

fn problems(parsed: &Parsed) -> Vec<String> {
    let unreadable = parsed.unreadable.iter().map(|it| it.message.clone());
    let syntax = parsed.sources.iter().filter_map(|source| {
        let error = source.syntax().errors.first().cloned();
        let error = error.or_else(|| comment_overruns(source.syntax()).next())?;
        let line = source.lines().line(error.span.start);
        Some(format!("{}:{line}: {error}", source.path()))
    });
    unreadable.chain(syntax).collect()
}
