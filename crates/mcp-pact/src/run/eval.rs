//! Evaluates forms that are in no file, each followed by a gas probe.

use std::fmt::Write;

use mcp_shared::{ToolError, cap};
use pact_lang::syntax::{self, Dialect, LineIndex, Position, Storage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Report, RunError, Runner,
    driver::{Job, Run},
    gas, literal, source,
    trace::{Channel, Record},
};

const SCRIPT: &str = ".mcp-eval.repl";
/// Commits whatever a loaded script left open. Pact has no way to ask, and fails when nothing is,
/// so the commit is made where failing does no harm. That also undoes its clearing of module admin
/// and capabilities, which the empty transaction then does.
const CLOSE_TRANSACTION: &str =
    r#"(expect-failure "" (do (commit-tx) (enforce false ""))) (begin-tx) (commit-tx)"#;

/// A key that has signed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Signer {
    /// Any text, as in `env-sigs`.
    public_key: String,
    /// What the signature is scoped to. With none it is unscoped.
    #[serde(default)]
    capabilities: Vec<Capability>,
}

#[derive(Deserialize, JsonSchema)]
struct Capability {
    /// Such as `coin.TRANSFER`.
    name: String,
    /// Its arguments, written like `data`.
    #[serde(default)]
    args: Vec<Value>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Evaluated {
    /// Where the form starts in `code`.
    line: u32,
    /// The form, shortened.
    form: String,
    /// As Pact prints it.
    value: String,
    /// Under the table model. Null for a form that sets the gas, and after `(load FILE true)`.
    gas: Option<u64>,
}

/// What to load and set before the code runs.
pub(crate) struct Setup {
    pub(crate) load: Vec<String>,
    pub(crate) data: Option<Map<String, Value>>,
    pub(crate) signers: Vec<Signer>,
}

/// One top-level form of the code, and its lines in the script.
struct Form<'a> {
    text: &'a str,
    start: Position,
    first_line: u32,
    probe_line: u32,
    /// False when the form sets the counter, or the gas model is gone.
    measured: bool,
}

impl Runner {
    /// The results up to the first form that failed. In the report, places in the code have the
    /// file `code`.
    pub(crate) async fn eval(
        &self,
        code: &str,
        setup: &Setup,
    ) -> Result<(Vec<Evaluated>, Report), ToolError> {
        let storage = Storage::default();
        let mut script = self.setup_line(setup)?;
        let (parsed, lines) = (
            syntax::parse(code, Dialect::Repl, &storage),
            LineIndex::new(code),
        );
        if let Some(error) = parsed.errors.first() {
            let error = RunError::new(
                "code".into(),
                Some(lines.position(error.span.start)),
                error.message.clone(),
            );
            return Ok((
                Vec::new(),
                Report {
                    error: Some(error),
                    ..Report::default()
                },
            ));
        } else if parsed.items.is_empty() {
            return Err(ToolError::invalid_argument(
                "`code` holds no form to evaluate",
            ));
        }
        let (mut forms, mut probe_line) = (Vec::new(), 1);
        let mut counting = true;
        for item in &parsed.items {
            let span = item.span();
            let (text, first_line) = (span.text(code), probe_line + 1);
            probe_line = first_line + lines.line(span.end) - lines.line(span.start) + 1;
            let _ = write!(script, "\n{text}\n(env-milligas)");
            counting &= !item.expressions().any(source::resets_state);
            let measured = counting && !item.expressions().any(source::sets_gas);
            forms.push(Form {
                text,
                start: lines.position(span.start),
                first_line,
                probe_line,
                measured,
            });
        }
        let Run {
            mut report,
            records,
            ..
        } = self
            .run(&Job {
                text: Some(script),
                ..Job::new(SCRIPT)
            })
            .await
            .map_err(|mut refusal| {
                refusal.message = refusal.message.replace(SCRIPT, "code");
                refusal
            })?;
        relocate_all(&mut report, &forms);
        Ok((results(&forms, &records), report))
    }

    fn setup_line(
        &self,
        Setup {
            load,
            data,
            signers,
        }: &Setup,
    ) -> Result<String, ToolError> {
        let data = data
            .as_ref()
            .map(literal::object)
            .transpose()?
            .map(|data| format!("(env-data {data})"))
            .unwrap_or_default();
        // A capability can be named only once its module is loaded.
        let mut line = format!("{data} {}", signatures(signers, false)?);
        for path in load {
            let file = self.workspace.file(path, &["pact", "repl"])?;
            let load = format!("(load {})", literal::string(file.path())?);
            line += &if source::dialect(&file.path().to_lowercase()) == Dialect::Pact {
                format!(" (begin-tx) {load} (commit-tx)")
            } else {
                format!(" {load} {CLOSE_TRANSACTION}")
            };
        }
        Ok(format!(
            "{line} {} (env-gas 0) {data} (begin-tx) {} (env-gas 0)",
            gas::TABLE_MODEL,
            signatures(signers, true)?
        ))
    }
}

fn signatures(signers: &[Signer], scoped: bool) -> Result<String, ToolError> {
    let capability = |Capability { name, args }: &Capability| {
        Ok(format!(
            "({} {})",
            literal::name(name)?,
            args.iter()
                .map(literal::value)
                .collect::<Result<Vec<_>, _>>()?
                .join(" ")
        ))
    };
    let signer = |signer: &Signer| {
        let capabilities = signer
            .capabilities
            .iter()
            .filter(|_| scoped)
            .map(capability)
            .collect::<Result<Vec<_>, ToolError>>()?;
        Ok(format!(
            r#"{{"key": {}, "caps": [{}]}}"#,
            literal::string(&signer.public_key)?,
            capabilities.join(" ")
        ))
    };
    let listed = signers
        .iter()
        .map(signer)
        .collect::<Result<Vec<_>, ToolError>>()?;
    Ok(if listed.is_empty() {
        String::new()
    } else {
        format!("(env-sigs [{}])", listed.join(" "))
    })
}

fn results(forms: &[Form], records: &[Record]) -> Vec<Evaluated> {
    let own = records.iter().filter(|record| {
        record.file == SCRIPT && record.channel == Channel::Value && record.start.column == 1
    });
    let by_line: std::collections::HashMap<u32, &Record> =
        own.map(|record| (record.start.line, record)).collect();
    let mut milligas = Some(0);
    let evaluated = forms.iter().map_while(|form| {
        let after = by_line.get(&form.probe_line)?.text.parse::<u64>().ok();
        let spent =
            std::mem::replace(&mut milligas, after).and_then(|before| after?.checked_sub(before));
        Some(Evaluated {
            line: form.start.line,
            form: cap::shorten(form.text, 120).into_owned(),
            // Pact prints nothing for unit.
            value: by_line
                .get(&form.first_line)
                .map_or("()", |record| &record.text)
                .to_owned(),
            gas: spent
                .filter(|_| form.measured)
                .map(|spent| spent.div_ceil(1000)),
        })
    });
    evaluated.collect()
}

fn relocate_all(report: &mut Report, forms: &[Form]) {
    let relocate = |file: &mut String, line: &mut u32, column: &mut u32| {
        if file != SCRIPT {
            return;
        }
        match forms
            .get(forms.partition_point(|form| form.probe_line < *line))
            .filter(|form| form.first_line <= *line)
        {
            Some(form) => {
                *column += if *line == form.first_line {
                    form.start.column - 1
                } else {
                    0
                };
                (*file, *line) = ("code".into(), *line - form.first_line + form.start.line);
            }
            None => (*file, *line, *column) = ("setup".into(), 1, 1),
        }
    };
    for expectation in &mut report.expectations {
        relocate(&mut expectation.file, &mut expectation.line, &mut 1);
    }
    if let Some(RunError {
        file,
        line,
        column,
        stack,
        ..
    }) = &mut report.error
    {
        match (line, column) {
            (Some(line), Some(column)) => relocate(file, line, column),
            _ => *file = "code".into(),
        }
        for frame in stack {
            relocate(&mut frame.file, &mut frame.line, &mut frame.column);
        }
    }
}
