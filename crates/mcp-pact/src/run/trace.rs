//! Splits Pact's output into records, each starting `file:line:column-line:column:`.
//!
//! Texts span lines unescaped, so one can imitate the start of a record. A start counts only when
//! the source really has an expression at that place.

use std::collections::BTreeSet;

use pact_lang::syntax::Position;

use super::{source::Site, sources::Sources};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    /// The value of a top-level form, or a note of Pact's.
    Value,
    Print,
    /// An entry of the list that Pact prints at the end.
    Failure,
}

#[derive(Debug)]
pub(super) struct Record {
    pub(super) channel: Channel,
    /// As Pact spells it.
    pub(super) file: String,
    pub(super) start: Position,
    /// What stands at exactly that place, if the file could be read.
    pub(super) site: Option<Site>,
    pub(super) text: String,
}

impl Record {
    /// The text of a string value, without the quotes that Pact adds.
    pub(super) fn string(&self) -> Option<&str> {
        self.text.strip_prefix('"')?.strip_suffix('"')
    }

    /// The argument of the `load` that this record announces.
    pub(super) fn loading(&self) -> Option<&str> {
        self.string()
            .filter(|_| self.channel == Channel::Value)?
            .strip_prefix("Loading ")?
            .strip_suffix("...")
    }

    fn loaded_name(&self) -> Option<String> {
        self.loading().map(|path| file_name(path).to_owned())
    }
}

/// The prints and values of a run under `-t`.
pub(super) fn trace(text: &str, sources: &mut Sources) -> Vec<Record> {
    split(
        text,
        &[(":Trace: ", Channel::Value), (":Print: ", Channel::Print)],
        &[],
        sources,
    )
}

/// Pact's list of failed expectations, which followed `trace`.
pub(super) fn failures(text: &str, trace: &[Record], sources: &mut Sources) -> Vec<Record> {
    split(text, &[(":FAILURE: ", Channel::Failure)], trace, sources)
}

fn split(
    text: &str,
    labels: &[(&str, Channel)],
    earlier: &[Record],
    sources: &mut Sources,
) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    let mut loaded: BTreeSet<String> = earlier.iter().filter_map(Record::loaded_name).collect();
    for line in text.split_terminator('\n') {
        let claimed = labels
            .iter()
            .filter_map(|&(label, channel)| claim(line, label, channel));
        let record = claimed
            .min_by_key(|(record, _)| record.file.len())
            .and_then(|(mut record, end)| {
                let genuine = match sources.read(&record.file) {
                    Ok(source) if source.syntax_error.is_none() => {
                        let site = source.site(record.start);
                        record.site = site.filter(|site| site.end == end).cloned();
                        // Pact's idea of where a literal ends may not be ours; a failure is at a call.
                        record.site.is_some()
                            || site.is_some() && record.channel != Channel::Failure
                    }
                    // The kernel lets Pact read a few files that the jail does not.
                    _ => loaded.contains(file_name(&record.file)),
                };
                (genuine || records.is_empty()).then_some(record)
            });
        match (record, records.last_mut()) {
            (Some(record), _) => {
                loaded.extend(record.loaded_name());
                records.push(record);
            }
            (None, Some(last)) => last.text.extend(["\n", line]),
            (None, None) => {}
        }
    }
    records
}

/// The record that `line` seems to start, and where its expression ends.
fn claim(line: &str, label: &str, channel: Channel) -> Option<(Record, Position)> {
    let (head, text) = line.split_once(label)?;
    let (file, start, end) = place(head)?;
    Some((
        Record {
            channel,
            file: file.to_owned(),
            start,
            site: None,
            text: text.to_owned(),
        },
        end,
    ))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Reads `file:line:column-line:column`, which Pact counts from zero.
pub(super) fn place(text: &str) -> Option<(&str, Position, Position)> {
    fn position(text: &str, before_line: char) -> Option<(&str, Position)> {
        let (rest, column) = text.rsplit_once(':')?;
        let (rest, line) = rest.rsplit_once(before_line)?;
        let from_one = |number: &str| number.parse::<u32>().ok()?.checked_add(1);
        Some((
            rest,
            Position {
                line: from_one(line)?,
                column: from_one(column)?,
            },
        ))
    }
    let (rest, end) = position(text, '-')?;
    let (file, start) = position(rest, ':')?;
    Some((file, start, end))
}
