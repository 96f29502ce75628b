//! What most rules use.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

pub(crate) use super::{Category, Rule};
pub(crate) use crate::model::{
    Action, ActionKind, Caps, Checks, Effect, Effects, Flow, Group, Member, Native, Node, Op,
    Origin, Target, Ty, Usage,
};
pub(crate) use crate::scan::{PactVersion, Scan, Severity};
pub(crate) use crate::syntax::{DefKind, ExprKind, Name, Span};

/// Reports a finding at a span, with a message as in `format!`.
macro_rules! report {
    ($scan:expr, $span:expr, $($message:tt)+) => {
        $scan.report($span, format_args!($($message)+))
    };
}
pub(crate) use report;

/// Displays as "`a`, `b` and `c`".
pub struct Names<I>(pub I);

impl<'a, I: Iterator<Item = &'a str> + Clone> Display for Names<I> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut names = self.0.clone().enumerate().peekable();
        while let Some((index, name)) = names.next() {
            let separator = match (index, names.peek()) {
                (0, _) => "",
                (_, None) => " and ",
                _ => ", ",
            };
            write!(f, "{separator}`{name}`")?;
        }
        Ok(())
    }
}

/// Displays an arity as "1 argument" or "2 or 3 arguments".
pub struct Arguments(pub RangeInclusive<usize>);

impl Display for Arguments {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (*self.0.start(), *self.0.end()) {
            (1, 1) => f.write_str("1 argument"),
            (least, most) if least == most => write!(f, "{least} arguments"),
            (least, usize::MAX) => write!(f, "{least} or more arguments"),
            (least, most) => write!(f, "{least} or {most} arguments"),
        }
    }
}
