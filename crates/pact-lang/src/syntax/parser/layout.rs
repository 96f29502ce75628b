//! Finds the parenthesis that was left open. Counting only shows that the outermost form is open;
//! indentation shows which one the author meant to close.

use std::ops::Range;

use crate::syntax::{Span, Token, TokenKind as T};

/// How the tokens pair up and where they stand on their lines.
pub(super) struct Layout {
    places: Vec<Place>,
    /// Whether every parenthesis has a partner.
    pub balanced: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// For a `(`, the index of its `)`.
    pub partner: Option<u32>,
    /// The indentation of the token's line.
    pub indent: u32,
    column: u32,
    pub starts_line: bool,
}

impl Layout {
    pub fn new(source: &str, tokens: &[Token]) -> Self {
        let mut places: Vec<Place> = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        let mut balanced = true;
        let (mut previous_end, mut indent, mut line_start) = (0, 0, 0);
        for (index, token) in tokens.iter().enumerate() {
            let gap = source
                .get(previous_end..token.span.start as usize)
                .unwrap_or_default();
            let starts_line = index == 0 || gap.contains('\n');
            if starts_line {
                line_start = token.span.start;
                let blanks = gap.rsplit('\n').next().unwrap_or_default().bytes();
                indent = blanks.fold(0u32, |width, blank| match blank {
                    b'\t' => width.saturating_add(4),
                    _ => width.saturating_add(u32::from(blank == b' ')),
                });
            }
            previous_end = token.span.end as usize;
            places.push(Place {
                partner: None,
                indent,
                column: indent.saturating_add(token.span.start - line_start),
                starts_line,
            });
            match token.kind {
                T::OpenParen => open.push(index),
                T::CloseParen => match open.pop().and_then(|opener| places.get_mut(opener)) {
                    Some(opener) => opener.partner = Some(index as u32),
                    None => balanced = false,
                },
                _ => {}
            }
        }
        Self {
            places,
            balanced: balanced && open.is_empty(),
        }
    }

    pub fn place(&self, index: usize) -> Place {
        self.places.get(index).copied().unwrap_or_default()
    }

    /// The `(` among the tokens of `form` that most likely lacks its partner.
    ///
    /// A `)` put in before some line moves each later line out by one level, if the form that the
    /// line stands in was open at that point. Each line votes on whether it would look better so,
    /// and the point with the most votes wins. The `)` belongs before any `first_error`.
    pub fn left_open(
        &self,
        tokens: &[Token],
        form: Range<usize>,
        first_error: Option<Span>,
    ) -> usize {
        let kind = |index: usize| tokens.get(index).map(|token| token.kind);
        // Each open bracket, with the number of lines before it.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut lines: Vec<Line> = Vec::new();
        for (index, token) in form
            .clone()
            .zip(tokens.get(form.clone()).unwrap_or_default())
        {
            if let Some(&(inner, first_line)) = open.last() {
                if kind(inner) == Some(T::OpenParen)
                    && matches!(token.kind, T::CloseBracket | T::CloseBrace)
                {
                    return inner;
                }
                if self.place(index).starts_line {
                    let outer = open.iter().rev().nth(1).map(|&(outer, _)| outer);
                    let vote = self.vote(index, token.kind.is_closer(), inner, outer);
                    lines.push(Line {
                        start: token.span.start,
                        inner,
                        vote,
                        starting: 0,
                    });
                    if let Some(first) = lines.get_mut(first_line) {
                        first.starting += vote;
                    }
                }
            }
            if token.kind.is_opener() {
                open.push((index, lines.len()));
            } else if token.kind.is_closer() {
                open.pop();
            }
        }
        let past_error =
            first_error.map(|error| lines.partition_point(|line| line.start < error.start));
        let candidates = past_error.and_then(|line| lines.get(..=line));
        // Unless an error on the way rules that out, a `)` that nothing votes for goes last.
        let mut most = if candidates.is_some() { i64::MIN } else { 1 };
        let mut blamed = open.pop().map_or(form.start, |(last, _)| last);
        let mut votes = 0;
        for line in candidates.unwrap_or(&lines) {
            votes += line.starting;
            if votes >= most && kind(line.inner) == Some(T::OpenParen) {
                (most, blamed) = (votes, line.inner);
            }
            votes -= line.vote;
        }
        blamed
    }

    /// How much better the line that starts at `index` looks in `outer` than in `inner`.
    fn vote(&self, index: usize, is_closer: bool, inner: usize, outer: Option<usize>) -> i64 {
        let (column, inner) = (self.place(index).column, self.place(inner));
        let Some(outer) = outer.map(|outer| self.place(outer)) else {
            // The line would fall out of the form altogether.
            return if is_closer { 0 } else { -i64::from(u32::MAX) };
        };
        let fit = |opener: Place| match is_closer {
            true => {
                i64::from(column == opener.column || column == opener.indent)
                    + i64::from(column >= opener.indent)
            }
            false => i64::from(column > opener.indent) + i64::from(column > opener.column),
        };
        fit(outer) - fit(inner) + i64::from(!is_closer && column == inner.column)
    }
}

/// A line inside a form that is not closed.
struct Line {
    start: u32,
    /// The bracket that it stands in.
    inner: usize,
    /// Its vote, for a `)` before any line from the first in `inner` up to itself.
    vote: i64,
    /// The sum of the votes that count from this line on.
    starting: i64,
}
