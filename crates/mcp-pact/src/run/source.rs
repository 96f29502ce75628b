//! What the runner needs to know of one source file: what it loads, and what stands at each place.

use std::collections::HashMap;

use pact_lang::syntax::{
    self, Dialect, ErrorKind, Expr, ExprKind, Item, LineIndex, Position, Span, Storage,
};

use super::expectation::Kind;

pub(super) struct Source {
    /// Relative to the workspace, and tidy.
    pub(super) path: String,
    pub(super) text: String,
    /// The literals of the top-level `load` calls.
    pub(super) loads: Vec<String>,
    /// The line of a `load` that is not one of those.
    pub(super) other_load: Option<u32>,
    /// Whether a `load` may reset Pact's state, and with it the gas model.
    pub(super) resets: bool,
    pub(super) nested_expectations: usize,
    pub(super) syntax_error: Option<(Position, String)>,
    /// Whether that error is only a limit of our parser, which Pact does not share.
    pub(super) past_our_limits: bool,
    /// By where they start.
    sites: HashMap<(u32, u32), Site>,
}

/// A form or expression that Pact's output can point to.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Site {
    pub(super) end: Position,
    pub(super) top_level: bool,
    /// Whether it is at top level and holds `(env-gas N)` or the like.
    pub(super) sets_gas: bool,
    pub(super) role: Role,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Role {
    Expectation {
        kind: Kind,
        /// When it is a literal.
        description: Option<String>,
        /// The source of the second argument, for the failures in which Pact leaves it out.
        second_argument: String,
    },
    /// Its value, or what it prints, is `(env-gas)`.
    ReadsGas,
    Other,
}

impl Source {
    /// `loaded_as` decides the grammar, as it does for Pact.
    pub(super) fn new(loaded_as: &str, path: String, text: String) -> Self {
        let storage = Storage::default();
        let (file, lines) = (
            syntax::parse(&text, dialect(loaded_as), &storage),
            LineIndex::new(&text),
        );
        let mut sites = HashMap::new();
        let mut add = |span: Span, top_level, sets_gas, role| {
            let Position { line, column } = lines.position(span.start);
            sites.entry((line, column)).or_insert(Site {
                end: lines.position(span.end),
                top_level,
                sets_gas,
                role,
            });
        };
        let (mut loads, mut other_load, mut resets, mut nested_expectations) =
            (Vec::new(), None, false, 0);
        for item in &file.items {
            let form = if let Item::Expr(form) = item {
                Some(form)
            } else {
                None
            };
            add(
                item.span(),
                true,
                item.expressions().any(sets_gas),
                form.map_or(Role::Other, |form| role(form, true, &text)),
            );
            let literal = form.and_then(literal_load);
            let mut mentions = item
                .expressions()
                .filter(|expr| expr.as_bare_name() == Some("load"));
            other_load = other_load.or_else(|| {
                mentions
                    .nth(literal.iter().len())
                    .map(|name| lines.line(name.span.start))
            });
            loads.extend(literal);
            for expr in item.expressions() {
                resets |= resets_state(expr);
                if expr.span != item.span() {
                    nested_expectations += usize::from(Kind::of_call(expr).is_some());
                    add(expr.span, false, false, role(expr, false, &text));
                }
            }
        }
        let syntax_error = file
            .errors
            .first()
            .map(|error| (lines.position(error.span.start), error.message.clone()));
        let past_our_limits = file
            .errors
            .iter()
            .any(|error| error.kind == ErrorKind::Limit);
        Self {
            path,
            past_our_limits,
            text,
            loads,
            other_load,
            resets,
            nested_expectations,
            syntax_error,
            sites,
        }
    }

    pub(super) fn site(&self, start: Position) -> Option<&Site> {
        self.sites.get(&(start.line, start.column))
    }
}

/// Pact compares the extension exactly.
pub(super) fn dialect(path: &str) -> Dialect {
    if path.ends_with(".pact") {
        Dialect::Pact
    } else {
        Dialect::Repl
    }
}

fn literal_load(form: &Expr) -> Option<String> {
    Some(form.call_of("load")?.first()?.as_string()?.into_owned())
}

fn role(expr: &Expr, top_level: bool, text: &str) -> Role {
    if let Some((kind, arguments)) = Kind::of_call(expr) {
        let second_argument = arguments
            .get(1)
            .filter(|_| kind != Kind::ExpectFailure)
            .map_or("", |second_argument| second_argument.span.text(text));
        let description = arguments.first().and_then(Expr::as_string).map(Into::into);
        Role::Expectation {
            kind,
            description,
            second_argument: second_argument.to_owned(),
        }
    } else if (top_level || expr.call_of("print").is_some()) && reads_gas(expr) {
        Role::ReadsGas
    } else {
        Role::Other
    }
}

fn reads_gas(expr: &Expr) -> bool {
    let body = match &expr.kind {
        ExprKind::Let { body, .. } => Some(*body),
        _ => expr.call_of("do").or_else(|| expr.call_of("print")),
    };
    matches!(expr.call_of("env-gas"), Some([])) || body.and_then(<[_]>::last).is_some_and(reads_gas)
}

pub(super) fn resets_state(expr: &Expr) -> bool {
    matches!(expr.call_of("load"), Some([_, reset]) if !matches!(reset.kind, ExprKind::Bool(false)))
}

pub(super) fn sets_gas(expr: &Expr) -> bool {
    ["env-gas", "env-milligas", "env-set-milligas"]
        .iter()
        .any(|name| matches!(expr.call_of(name), Some([_])))
}
