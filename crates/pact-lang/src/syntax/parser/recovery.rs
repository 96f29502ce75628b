//! After an error: what to report, and where to carry on. Nothing here decides whether a file is
//! accepted.

use super::Parser;
use super::layout::{Layout, Place};
use crate::syntax::{Dialect, ErrorKind, SyntaxError, TokenKind as T};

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
        self.layout().place(index)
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
            let mut noted = self.errors.drain(attempt.errors..);
            let extra = noted
                .find(|it| it.kind == ErrorKind::LegacyLetExtraExpr)
                .map(|it| it.span);
            drop(noted);
            let first_error = extra.or((error.kind == ErrorKind::Unexpected).then_some(error.span));
            let open = self.span_at(self.layout().left_open(
                self.tokens,
                start..self.at,
                first_error,
            ));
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

    pub(super) fn report_unclosed_module(&mut self, start: usize) {
        let open = self.layout().left_open(self.tokens, start..self.at, None);
        self.unclosed(self.span_at(open)).record(&mut self.errors);
    }

    /// Whether the form at `start` ends with a `)` that is laid out as that of the form around it.
    fn is_closed_from_outside(&self, start: usize) -> bool {
        let open = self.place(start);
        let close = open.partner.map(|close| self.place(close as usize));
        close.is_some_and(|close| close.starts_line && close.indent < open.indent)
    }
}
