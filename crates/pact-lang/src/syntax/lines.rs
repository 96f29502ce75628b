use super::Span;

/// A place in the source, as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Starts at 1. Only a line feed ends a line, as in Pact.
    pub line: u32,
    /// Starts at 1 and counts characters, not bytes.
    pub column: u32,
}

/// Turns byte offsets into lines and columns, in logarithmic time however long the line is.
#[derive(Clone, Debug)]
pub struct LineIndex {
    line_starts: Vec<u32>,
    /// The offsets of the bytes that continue a character, which take up no column.
    continuations: Vec<u32>,
    len: u32,
}

impl LineIndex {
    /// Indexes `source`.
    pub fn new(source: &str) -> Self {
        let bytes = source.as_bytes();
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', bytes).map(|at| at as u32 + 1));
        let continuations = if source.is_ascii() {
            Vec::new()
        } else {
            (0..bytes.len())
                .filter(|&at| !source.is_char_boundary(at))
                .map(|at| at as u32)
                .collect()
        };
        Self {
            line_starts,
            continuations,
            len: bytes.len() as u32,
        }
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let start = self.line_span(line).start;
        let before = |offset| self.continuations.partition_point(|&at| at < offset) as u32;
        Position {
            line,
            column: offset - start - (before(offset) - before(start)) + 1,
        }
    }

    /// The line of a byte offset, starting at 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of a line, without its line feed; empty past the last line.
    pub fn line_span(&self, line: u32) -> Span {
        let start = self.line_starts.get((line as usize).saturating_sub(1));
        let next = self.line_starts.get(line.max(1) as usize);
        Span {
            start: start.copied().unwrap_or(self.len),
            end: next.map_or(self.len, |at| at - 1),
        }
    }
}
