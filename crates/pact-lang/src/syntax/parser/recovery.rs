//! After an error: which bracket is to blame, and where to carry on.
//!
//! Counting brackets only shows that the outermost form is open. Indentation shows which one the
//! author meant to close. Nothing here decides whether a file is accepted.

use super::Parser;
use crate::syntax::{Dialect, ErrorKind, SyntaxError, Token, TokenKind as T};

/// How the tokens pair up and where they stand on their lines.
pub(super) struct Layout {
    places: Vec<Place>,
    /// Whether every parenthesis has a partner.
    balanced: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// For a `(`, the index of its `)`.
    partner: Option<u32>,
    /// The indentation of the token's line.
    indent: u32,
    starts_line: bool,
}

impl Layout {
    fn new(source: &str, tokens: &[Token]) -> Self {
        let mut places: Vec<Place> = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        let mut balanced = true;
        let (mut previous_end, mut indent) = (0, 0);
        for (index, token) in tokens.iter().enumerate() {
            let gap = source
                .get(previous_end..token.span.start as usize)
                .unwrap_or_default();
            let starts_line = index == 0 || gap.contains('\n');
            if starts_line {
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
}

/// Where the parser stood before it tried a form.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    start: usize,
    errors: usize,
}

impl Parser<'_, '_> {
    pub(super) fn attempt(&self) -> Attempt {
        Attempt {
            start: self.at,
            errors: self.errors.len(),
        }
    }

    fn layout(&self) -> &Layout {
        self.layout
            .get_or_init(|| Layout::new(self.source, self.tokens))
    }

    fn place(&self, index: usize) -> Place {
        self.layout().places.get(index).copied().unwrap_or_default()
    }

    /// Spares a second run to the end of the file for each of many unclosed forms.
    pub(super) fn is_known_to_be_unclosed(&self, index: usize) -> bool {
        self.layout.get().is_some()
            && self.kind_at(index) == T::OpenParen
            && self.place(index).partner.is_none()
    }

    /// Whether the token at `index` starts a line no deeper than the line of `other`.
    fn is_outdented(&self, index: usize, other: usize) -> bool {
        let place = self.place(index);
        place.starts_line && place.indent <= self.place(other).indent
    }

    pub(super) fn is_next_item(&self, failed: usize, index: usize) -> bool {
        self.place(failed).partner.is_none()
            && self.kind_at(index) == T::OpenParen
            && self.is_outdented(index, failed)
    }

    pub(super) fn is_next_member(&self, _failed: usize, index: usize) -> bool {
        let keyword = self.form_at(index);
        !self.layout().balanced && (keyword.starts_member() || keyword.starts_module())
    }

    /// Reports the form that failed, and moves past its `)` or to where `is_next` says that
    /// another form starts.
    pub(super) fn recover(
        &mut self,
        attempt: Attempt,
        error: SyntaxError,
        is_next: fn(&Self, usize, usize) -> bool,
    ) {
        let start = attempt.start;
        if self.kind_at(start) != T::OpenParen {
            error.record(&mut self.errors);
            self.at = self.at.max(start + 1);
            while !matches!(self.peek(), T::OpenParen | T::End) {
                self.at += 1;
            }
            return;
        }
        let close = self.place(start).partner.map(|close| close as usize);
        let limit = close.unwrap_or(self.tokens.len());
        let next = (start + 1..limit).find(|&index| is_next(self, start, index));
        self.at = next.or(close.map(|close| close + 1)).unwrap_or(limit);
        if (start..self.at).any(|index| self.kind_at(index) == T::Invalid) {
            // The lexer has reported the cause, and may have swallowed brackets with it.
            self.errors.truncate(attempt.errors);
        } else if error.kind == ErrorKind::Limit || (next.is_none() && self.layout().balanced) {
            error.record(&mut self.errors);
        } else if next.is_some() || close.is_none() || self.is_closed_from_outside(start) {
            self.errors.truncate(attempt.errors);
            let open = self.span_at(self.left_open(start, self.at));
            self.unclosed(open).record(&mut self.errors);
        } else {
            error.record(&mut self.errors);
        }
    }

    /// Reports text in a module that is no member, and moves to the next one or the module's end.
    pub(super) fn skip_to_member(&mut self, attempt: Attempt, error: SyntaxError) {
        error.record(&mut self.errors);
        self.at = attempt.start;
        loop {
            let keyword = self.form_at(self.at);
            if matches!(self.peek(), T::CloseParen | T::End)
                || keyword.starts_member()
                || keyword.starts_module()
            {
                return;
            }
            let close = self
                .place(self.at)
                .partner
                .filter(|_| self.layout().balanced);
            self.at = close.map_or(self.at, |close| close as usize) + 1;
        }
    }

    /// Whether the `)` that comes next leaves members of the module at `start` outside it.
    pub(super) fn closes_too_early(&self, start: usize) -> bool {
        let next = self.form_at(self.at + 1);
        let may_stand_alone = next == T::Use
            || (self.dialect == Dialect::Repl && matches!(next, T::Defun | T::Defconst));
        let failed_before = self.layout.get().is_some();
        if next.starts_member() && !may_stand_alone {
            !self.layout().balanced
        } else {
            failed_before
                && !self.layout().balanced
                && self.kind_at(self.at + 1) != T::End
                && self.place(self.at + 1).indent > self.place(start).indent
        }
    }

    /// Whether what comes next cannot belong to the module at `start`, whose `)` is missing.
    pub(super) fn is_past_module(&self, start: usize) -> bool {
        let keyword = self.form_at(self.at);
        self.peek() == T::End
            || keyword.starts_module()
            || (!keyword.starts_member()
                && self.place(start).partner.is_none()
                && self.is_outdented(self.at, start))
    }

    pub(super) fn report_unclosed_module(&mut self, start: usize, last_member: Option<usize>) {
        let open = match last_member {
            Some(member) if self.is_closed_from_outside(member) => self.left_open(member, self.at),
            _ => start,
        };
        self.unclosed(self.span_at(open)).record(&mut self.errors);
    }

    /// Whether the form at `start` ends with a `)` that is laid out as that of the form around it.
    fn is_closed_from_outside(&self, start: usize) -> bool {
        let open = self.place(start);
        let close = open.partner.map(|close| self.place(close as usize));
        close.is_some_and(|close| close.starts_line && close.indent < open.indent)
    }

    /// The bracket among the tokens `start..end` that most likely lacks its partner: the first
    /// whose contents go on at or left of its own indentation.
    fn left_open(&self, start: usize, end: usize) -> usize {
        let mut open: Vec<usize> = Vec::new();
        for index in start..end {
            let kind = self.kind_at(index);
            if let Some(&top) = open.last()
                && self.kind_at(top) == T::OpenParen
            {
                let closed_by_another = matches!(kind, T::CloseBracket | T::CloseBrace);
                let outdented = !kind.is_closer() && self.is_outdented(index, top);
                if closed_by_another || (outdented && !self.is_closed_in_line(top, end)) {
                    return top;
                }
            }
            if kind.is_opener() {
                open.push(index);
            } else if kind.is_closer() {
                open.pop();
            }
        }
        open.pop().unwrap_or(start)
    }

    /// Whether the `(` at `index` has a `)` right below it, before the token `end`.
    fn is_closed_in_line(&self, index: usize, end: usize) -> bool {
        let open = self.place(index);
        open.partner.is_some_and(|close| {
            let place = self.place(close as usize);
            (close as usize) < end && place.starts_line && place.indent == open.indent
        })
    }
}
