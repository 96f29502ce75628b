//! A definition without its body, on one line.

use std::fmt::{self, Display, Write};

use crate::scan::clipped;
use crate::syntax::{Def, DefKind, Governance, Module};

/// Longer names and values are cut, since a report repeats them.
const MOST_BYTES: usize = 160;

/// The start of `text`, with `…` for the rest, which is never formatted.
pub(crate) fn brief(text: impl Display) -> String {
    clipped(format_args!("{text}"), MOST_BYTES)
}

/// The capability's name, or the keyset's in quotes.
pub(crate) fn governance(module: &Module) -> Option<String> {
    Some(match module.governance? {
        Governance::Keyset(keyset) => keyset.to_string(),
        Governance::Capability(capability) => capability.text.to_owned(),
    })
}

/// `(defun pay:string (to:string) …)`, whatever the layout, comments and docs were.
pub(crate) fn heading(def: &Def) -> String {
    let mut text = format!("({} {}", def.keyword(), def.name.text);
    // Writing to a string cannot fail.
    let _ = write_rest(&mut text, def);
    text + ")"
}

fn write_rest(text: &mut String, def: &Def) -> fmt::Result {
    if let Some(signature) = def.signature() {
        if let Some(ty) = &signature.returns {
            write!(text, ":{ty}")?;
        }
        text.push_str(" (");
        for (index, param) in signature.params.iter().enumerate() {
            write!(text, "{}{param}", if index > 0 { " " } else { "" })?;
        }
        text.push(')');
    }
    match &def.kind {
        DefKind::Function { body, .. } | DefKind::Capability { body, .. } => {
            if let DefKind::Capability {
                meta: Some(meta), ..
            } = &def.kind
            {
                write!(text, " {meta}")?;
            }
            text.write_str(if body.is_empty() { "" } else { " …" })
        }
        DefKind::Pact { steps, .. } => steps.iter().try_for_each(|step| {
            text.write_str(match step.rollback {
                Some(_) => " (step-with-rollback …)",
                None => " (step …)",
            })
        }),
        DefKind::Const { ty, value } => {
            if let Some(ty) = ty {
                write!(text, ":{ty}")?;
            }
            write!(text, " {}", brief(value))
        }
        DefKind::Schema { fields } => fields.iter().try_for_each(|field| write!(text, " {field}")),
        DefKind::Table { schema } => write!(text, ":{{{schema}}}"),
    }
}
