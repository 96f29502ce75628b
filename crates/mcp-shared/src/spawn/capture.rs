//! Keeps the head and tail of a stream, in bounded memory.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

/// What a child wrote to one stream.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Captured {
    /// The output, with a mark where its middle was dropped.
    pub text: String,
    /// Whether anything was dropped.
    pub truncated: bool,
}

pub(super) struct Capture {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Capture {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self {
            half: most_bytes / 2,
            head: Vec::new(),
            tail: VecDeque::new(),
            dropped: 0,
        }
    }

    /// Reads to the end. Dropping the future loses nothing that was read.
    pub(super) async fn drain(&mut self, mut stream: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; 32 << 10];
        while let Ok(count @ 1..) = stream.read(&mut buffer).await {
            let chunk = buffer.split_at(count).0;
            let (head, tail) = chunk.split_at(count.min(self.half - self.head.len()));
            self.head.extend_from_slice(head);
            self.tail.extend(tail);
            let excess = self.tail.len().saturating_sub(self.half);
            self.tail.drain(..excess);
            self.dropped += excess;
        }
    }

    /// Decodes only now, since a character may be split across reads.
    pub(super) fn finish(mut self) -> Captured {
        if self.dropped > 0 {
            self.head
                .extend(format!("\n…[{} bytes left out]…\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        Captured {
            text: String::from_utf8_lossy(&self.head).into_owned(),
            truncated: self.dropped > 0,
        }
    }
}
