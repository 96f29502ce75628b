//! Runs the rules over one file, and turns what they report into findings.

mod finding;
mod silence;
mod version;

use std::fmt::{self, Arguments, Write};

use crate::model::{Member, Node, Unit};
use crate::project::{Project, Source};
use crate::rules::{self, Rule};
use crate::syntax::Span;
pub use finding::{CallStep, Finding, Report, Severity, UnknownSeverity};
pub use version::{InvalidVersion, PactVersion};

const MAX_SNIPPET_CHARS: usize = 200;
const MAX_MESSAGE_BYTES: usize = 400;
const MAX_NAME_BYTES: usize = 200;

/// Scans one file with no other in sight. [`Project`] scans with context.
pub fn scan(source: &Source, version: PactVersion) -> Report {
    Project::new([source]).scan(source, version)
}

/// What a rule reads, and where it reports.
pub(crate) struct Scan<'m> {
    pub unit: &'m Unit<'m>,
    pub version: PactVersion,
    /// Whether any file of the project creates a table of this name.
    pub creates_table: &'m dyn Fn(&str) -> bool,
    rule: &'static Rule,
    findings: Vec<Finding>,
}

pub(crate) fn run(
    unit: &Unit,
    version: PactVersion,
    creates_table: &dyn Fn(&str) -> bool,
) -> Report {
    let mut findings = Vec::new();
    for rule in rules::rules() {
        let mut scan = Scan {
            unit,
            version,
            creates_table,
            rule,
            findings,
        };
        (rule.check)(&mut scan);
        findings = scan.findings;
    }
    drop_expected_failures(unit, &mut findings);
    findings.sort_by_cached_key(|it| (!it.is_syntax_error(), it.span.start, it.kind));
    findings.dedup_by(|a, b| (a.kind, a.span) == (b.kind, b.span));
    let allowed = silence::allowed(unit.source);
    let count = findings.len();
    findings.retain(|it| !(allowed.contains(&(it.line, it.kind)) && rules::can_silence(it.kind)));
    Report {
        silenced: count - findings.len(),
        findings,
    }
}

/// Code inside a script's `expect-failure` is meant to fail.
fn drop_expected_failures(unit: &Unit, findings: &mut Vec<Finding>) {
    let builtins = unit.group(crate::model::Group::Builtins);
    let mut tests: Vec<Span> = Vec::new();
    for test in builtins.filter(|node| node.expr().call_of("expect-failure").is_some()) {
        while tests.pop_if(|inner| test.span().contains(*inner)).is_some() {}
        tests.push(test.span());
    }
    findings.retain(|finding| {
        let before = tests.partition_point(|test| test.start < finding.span.start);
        let test = before.checked_sub(1).and_then(|index| tests.get(index));
        !(test.is_some_and(|test| test.contains(finding.span)) && rules::can_silence(finding.kind))
    });
}

/// A finding that a rule has just reported, and may still adjust.
pub(crate) struct Reported<'s>(&'s mut Finding);

impl Reported<'_> {
    pub fn severity(self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Sets the severity if `condition` holds.
    pub fn severity_if(self, condition: bool, severity: Severity) -> Self {
        if condition {
            self.severity(severity)
        } else {
            self
        }
    }

    pub fn fix(self, fix: &'static str) -> Self {
        self.0.fix = fix;
        self
    }

    pub fn path(self, path: &[Node]) -> Self {
        self.0.call_path = call_path(path);
        self
    }
}

impl Scan<'_> {
    pub fn report(&mut self, span: Span, message: Arguments) -> Reported<'_> {
        let source = self.unit.source;
        let position = source.lines().position(span.start);
        let line = source.lines().line_span(position.line);
        Reported(self.findings.push_mut(Finding {
            kind: self.rule.id,
            severity: self.rule.severity,
            line: position.line,
            column: position.column,
            snippet: snippet(source.syntax().source, line, span),
            message: clipped(message, MAX_MESSAGE_BYTES),
            fix: self.rule.fix,
            call_path: Vec::new(),
            span,
        }))
    }
}

/// The line, or of a long one the part from `span` on.
fn snippet(source: &str, line: Span, span: Span) -> String {
    let is_far = (span.start - line.start) as usize > MAX_SNIPPET_CHARS / 2;
    let text = Span {
        start: if is_far { span.start } else { line.start },
        ..line
    }
    .text(source);
    let text = text.trim_start();
    let end = match text.len() {
        ..=MAX_SNIPPET_CHARS => None,
        _ => text.char_indices().nth(MAX_SNIPPET_CHARS),
    };
    end.and_then(|(end, _)| text.get(..end))
        .unwrap_or(text)
        .trim_end()
        .to_owned()
}

/// Formats `text`, and stops at `limit` bytes: a name can be as long as the file.
pub(crate) fn clipped(text: Arguments, limit: usize) -> String {
    struct Bounded(String, usize);

    impl Write for Bounded {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let end = piece.floor_char_boundary(self.1 - self.0.len());
            self.0.push_str(piece.get(..end).unwrap_or_default());
            if end == piece.len() {
                Ok(())
            } else {
                Err(fmt::Error)
            }
        }
    }

    let mut out = Bounded(String::with_capacity(limit / 4), limit);
    if out.write_fmt(text).is_err() {
        out.0.push('…');
    }
    out.0
}

/// The name of `member` as `viewer` would write it.
pub(crate) fn qualified_name(member: Member, viewer: Member) -> String {
    match member.module().filter(|_| !member.is_beside(viewer)) {
        Some(module) => clipped(
            format_args!("{}.{}", module.name(), member.name()),
            MAX_NAME_BYTES,
        ),
        None => clipped(format_args!("{}", member.name()), MAX_NAME_BYTES),
    }
}

/// Empty unless `path` leaves the definition in which it starts.
fn call_path(path: &[Node]) -> Vec<CallStep> {
    let [first, _, ..] = path else {
        return Vec::new();
    };
    let step = |node: &Node| CallStep {
        function: qualified_name(node.owner(), first.owner()),
        file: (node.unit.file != first.unit.file).then(|| node.unit.source.path().to_owned()),
        line: node.unit.source.lines().line(node.span().start),
    };
    path.iter().map(step).collect()
}
