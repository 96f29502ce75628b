//! Which functions and lines a set of scripts reached.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    time::Duration,
};

use mcp_shared::{ToolError, jail::JailedFile};
use pact_lang::syntax::{self, Def, Expr, LineIndex, Storage};

use super::{
    Batch, Report, Runner,
    batch::Progress,
    driver::{Job, Run},
    interpreter::Interpreter,
    literal, source,
};

/// Pact writes it beside the driver.
const LCOV: &str = "coverage/lcov.info";
const MOST_LCOV_BYTES: u64 = 64 << 20;
const STUBS: &str = ".mcp-stubs";

/// By file and module name.
#[derive(Default)]
pub(crate) struct Coverage(pub(crate) BTreeMap<(String, String), ModuleHits>);

#[derive(Default)]
pub(crate) struct ModuleHits {
    /// Calls of each function, capability and pact, by line and name.
    pub(crate) functions: BTreeMap<(u32, String), u64>,
    /// For each line on which an expression starts.
    pub(crate) lines: BTreeMap<u32, u64>,
}

impl Runner {
    pub(crate) async fn cover(
        &self,
        scripts: &[JailedFile],
        fail_fast: bool,
        progress: Progress<'_>,
    ) -> Result<(Batch<Report>, Coverage), ToolError> {
        let interpreter = &self.interpreter().await?;
        interpreter.require((5, 3), "an older one has no coverage")?;
        let cover =
            |script: JailedFile, time| async move { cover(interpreter, &script, time).await };
        let Batch {
            results,
            aborted,
            timed_out,
            duration,
        } = self
            .each(
                scripts,
                cover,
                |(report, _)| fail_fast && !report.passed(),
                progress,
            )
            .await?;
        let mut total = Coverage::default();
        let results = results.into_iter().map(|(report, coverage)| {
            total.merge(coverage);
            report
        });
        Ok((
            Batch {
                results: results.collect(),
                aborted,
                timed_out,
                duration,
            },
            total,
        ))
    }
}

async fn cover(
    interpreter: &Interpreter,
    script: &JailedFile,
    time: Duration,
) -> Result<(Report, Coverage), ToolError> {
    let (plain, workspace) = (Job::new(script.path()), &interpreter.workspace);
    let paths_of = |sources: &super::sources::Sources| {
        sources
            .readable()
            .map(|(path, _)| path.to_owned())
            .collect::<BTreeSet<_>>()
    };
    let sources = plain.sources(workspace).await?;
    let foreseen = paths_of(&sources);
    let mut run = with_stubs(&plain, &foreseen)?
        .run(interpreter, sources, time)
        .await?;
    let seen = paths_of(&run.sources);
    if seen != foreseen && run.report.concluded {
        // It loaded files by computed paths, which are known only now.
        let time = time.saturating_sub(run.report.duration);
        run = with_stubs(&plain, &seen)?
            .run(interpreter, plain.sources(workspace).await?, time)
            .await?;
    }
    mcp_shared::blocking(move || Ok((Coverage::read(&mut run)?, run)))
        .await
        .map(|(coverage, run)| (run.report, coverage))
}

/// Pact counts a file only if some `load` had its resolved path as the very argument. So the driver
/// first loads an empty file by each such path, from a folder of stubs.
fn with_stubs(job: &Job, paths: &BTreeSet<String>) -> Result<Job, ToolError> {
    let (mut files, mut prelude) = (vec![(LCOV.to_owned(), String::new())], String::new());
    for (number, path) in paths
        .iter()
        .enumerate()
        .filter(|(_, path)| !path.starts_with('/'))
    {
        // Deep enough for every `..`, and apart from the other stubs.
        let home = format!(
            "{STUBS}/{number}{}",
            "/up".repeat(path.matches("..").count())
        );
        let mut place: Vec<&str> = home.split('/').collect();
        for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
            if step == ".." {
                files.push((format!("{}/.keep", place.join("/")), String::new()));
                place.pop();
            } else {
                place.push(step);
            }
        }
        files.push((place.join("/"), String::new()));
        files.push((
            format!("{home}/.loader.repl"),
            format!("(load {})", literal::string(path)?),
        ));
        let _ = write!(prelude, "(load \"{home}/.loader.repl\")");
    }
    Ok(Job {
        prelude,
        files,
        coverage: true,
        ..job.clone()
    })
}

/// The lines on which one definition or top-level form ends and the next begins.
fn shared_lines(file: &syntax::File, index: &LineIndex) -> BTreeSet<u32> {
    let spans = file.items.iter().flat_map(|item| match item {
        syntax::Item::Module(module) => module.defs.iter().map(|def| def.span).collect(),
        other => vec![other.span()],
    });
    let ends = spans.clone().map(|span| index.line(span.end));
    let starts = spans.skip(1).map(|span| index.line(span.start));
    ends.zip(starts)
        .filter_map(|(end, start)| (end == start).then_some(end))
        .collect()
}

impl Coverage {
    /// In the LCOV format, with lines that start at 1.
    pub(crate) fn to_lcov(&self) -> String {
        let mut text = String::new();
        let modules: Vec<_> = self.0.iter().collect();
        for modules in modules.chunk_by(|(one, _), (other, _)| one.0 == other.0) {
            let (mut functions, mut lines) = (Vec::new(), BTreeMap::<u32, u64>::new());
            for ((_, module), hits) in modules {
                functions.extend(
                    hits.functions
                        .iter()
                        .map(|((line, name), calls)| (*line, format!("{module}.{name}"), *calls)),
                );
                lines.extend(&hits.lines);
            }
            let mut entry = |entry: String| text.extend([entry, "\n".into()]);
            entry(format!(
                "SF:{}",
                modules.first().map_or("", |((file, _), _)| file)
            ));
            functions
                .iter()
                .for_each(|(line, name, _)| entry(format!("FN:{line},{name}")));
            functions
                .iter()
                .for_each(|(_, name, calls)| entry(format!("FNDA:{calls},{name}")));
            entry(format!(
                "FNF:{}\nFNH:{}",
                functions.len(),
                functions.iter().filter(|(.., calls)| *calls > 0).count()
            ));
            lines
                .iter()
                .for_each(|(line, hits)| entry(format!("DA:{line},{hits}")));
            entry(format!(
                "LF:{}\nLH:{}\nend_of_record",
                lines.len(),
                lines.values().filter(|hits| **hits > 0).count()
            ));
        }
        text
    }

    /// Pact's report also has lines that no call can reach, such as a function's header, and counts
    /// from zero. Only what our parser sees as code is kept.
    fn read(run: &mut Run) -> Result<Self, ToolError> {
        let storage = Storage::default();
        let mut coverage = Self::default();
        for record in run
            .folder
            .read(LCOV, MOST_LCOV_BYTES)?
            .split("end_of_record\n")
        {
            let entries = |label: &'static str| {
                record
                    .lines()
                    .filter_map(move |line| line.strip_prefix(label)?.split_once(','))
            };
            let Some(path) = record.lines().find_map(|line| line.strip_prefix("SF:")) else {
                continue;
            };
            let Ok(source) = run.sources.read(path) else {
                continue;
            };
            let lines: BTreeMap<u32, u64> = entries("DA:")
                .filter_map(|(line, hits)| {
                    Some((line.parse::<u32>().ok()? + 1, hits.parse().ok()?))
                })
                .collect();
            let calls: BTreeMap<&str, u64> = entries("FNDA:")
                .filter_map(|(calls, name)| Some((name, calls.parse().ok()?)))
                .collect();
            let (file, index) = (
                syntax::parse(&source.text, source::dialect(path), &storage),
                LineIndex::new(&source.text),
            );
            let shared = shared_lines(&file, &index);
            let defs = file.modules().flat_map(|(_, module)| &module.defs);
            let defs: BTreeMap<(u32, &str), &Def> = defs
                .map(|def| ((index.line(def.span.start), def.name.text), def))
                .collect();
            for (line, hashed) in entries("FN:") {
                let (module, name) = hashed
                    .split(".{")
                    .next()
                    .and_then(|name| name.rsplit_once('.'))
                    .unwrap_or_default();
                let line = line.parse::<u32>().unwrap_or_default() + 1;
                let Some(def) = defs.get(&(line, name)) else {
                    continue;
                };
                let starts = def
                    .body()
                    .into_iter()
                    .flat_map(Expr::expressions)
                    .map(|expr| index.line(expr.span.start));
                let lines: BTreeMap<_, _> = starts
                    .filter_map(|line| Some((line, *lines.get(&line)?)))
                    .collect();
                // Loading a module again resets its counts of calls, but not those of its lines.
                let own_line_hit = lines
                    .iter()
                    .any(|(line, hits)| *hits > 0 && !shared.contains(line));
                let calls = calls
                    .get(hashed)
                    .copied()
                    .unwrap_or_default()
                    .max(own_line_hit.into());
                let hits = ModuleHits {
                    functions: [((line, name.to_owned()), calls)].into(),
                    lines,
                };
                coverage.merge(Self(
                    [((source.path.clone(), module.to_owned()), hits)].into(),
                ));
            }
        }
        Ok(coverage)
    }

    fn merge(&mut self, other: Self) {
        for (module, hits) in other.0 {
            let total = self.0.entry(module).or_default();
            for (function, calls) in hits.functions {
                *total.functions.entry(function).or_default() += calls;
            }
            for (line, count) in hits.lines {
                *total.lines.entry(line).or_default() += count;
            }
        }
    }
}
