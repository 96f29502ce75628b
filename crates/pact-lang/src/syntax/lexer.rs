//! Source to tokens.
//!
//! Outside strings Pact's lexer sees only the low byte of each character, so U+0128 is an opening
//! parenthesis and U+010A ends a comment. This one does the same, to read the code that runs.

use super::{ErrorKind, Span, SyntaxError, Token, TokenKind, string};

/// What [`lex`] found, each list in source order.
#[derive(Debug, Default)]
pub struct Lexed {
    /// Everything but blanks and comments.
    pub tokens: Vec<Token>,
    /// Each comment from its `;` up to the character that ends it. A CR does not end one.
    pub comments: Vec<Span>,
    /// Each double-quoted string, with its quotes.
    pub strings: Vec<Span>,
    /// What Pact's lexer refuses.
    pub errors: Vec<SyntaxError>,
}

/// Splits `source` into tokens, and carries on after an error.
pub fn lex(source: &str) -> Lexed {
    let mut lexer = Lexer {
        source,
        is_ascii: source.is_ascii(),
        at: 0,
        out: Lexed::default(),
    };
    if u32::try_from(source.len()).is_err() {
        lexer.error(
            ErrorKind::Limit,
            Span::default(),
            "the source is larger than 4 GiB",
        );
        return lexer.out;
    }
    if source.starts_with(BYTE_ORDER_MARK) {
        lexer.at = BYTE_ORDER_MARK.len_utf8();
        let message = "the file starts with a byte-order mark, which Pact refuses";
        lexer.error(ErrorKind::ByteOrderMark, Span::new(0, lexer.at), message);
    }
    lexer.out.tokens.reserve(source.len() / 5);
    lexer.run();
    lexer.out
}

const BYTE_ORDER_MARK: char = '\u{feff}';

const BLANK: u8 = 1;
const LETTER: u8 = 2;
const DIGIT: u8 = 4;
const DASH: u8 = 8;
const SIGN: u8 = 16;
const MARK: u8 = 32;
const OTHER: u8 = 64;
const WORD: u8 = LETTER | DIGIT | DASH | SIGN;

const fn classify(byte: u8) -> u8 {
    match byte {
        b' ' | b'\t'..=b'\r' => BLANK,
        b'a'..=b'z' | b'A'..=b'Z' => LETTER,
        b'0'..=b'9' => DIGIT,
        b'-' | b'_' => DASH,
        b'%' | b'#' | b'+' | b'&' | b'$' | b'@' | b'<' | b'>' | b'=' | b'^' | b'?' | b'*'
        | b'!' | b'|' | b'/' | b'~' => SIGN,
        b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b'.' | b':' | b';' | b'"' | b'\'' => MARK,
        _ => OTHER,
    }
}

#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = classify(byte as u8);
        byte += 1;
    }
    classes
};

fn is(byte: u8, classes: u8) -> bool {
    CLASSES
        .get(usize::from(byte))
        .is_some_and(|class| class & classes != 0)
}

struct Lexer<'s> {
    source: &'s str,
    is_ascii: bool,
    at: usize,
    out: Lexed,
}

impl<'s> Lexer<'s> {
    fn run(&mut self) {
        loop {
            self.skip(BLANK);
            let start = self.at;
            let Some((byte, width)) = self.peek() else {
                return;
            };
            self.at += width;
            let kind = match byte {
                b'(' => TokenKind::OpenParen,
                b')' => TokenKind::CloseParen,
                b'[' => TokenKind::OpenBracket,
                b']' => TokenKind::CloseBracket,
                b'{' => TokenKind::OpenBrace,
                b'}' => TokenKind::CloseBrace,
                b',' => TokenKind::Comma,
                b'.' => TokenKind::Dot,
                b':' if self.eat(b'=') => TokenKind::ColonEquals,
                b':' if self.eat(b':') => TokenKind::DoubleColon,
                b':' => TokenKind::Colon,
                b'"' => self.string(start),
                b'\'' => self.symbol(start),
                b';' => {
                    self.comment(start);
                    continue;
                }
                _ if is(byte, DIGIT) => {
                    self.skip(DIGIT);
                    TokenKind::Number
                }
                _ if is(byte, WORD) => self.word(start, byte),
                _ => {
                    self.stray(start);
                    continue;
                }
            };
            self.out.tokens.push(Token {
                kind,
                span: Span::new(start, self.at),
            });
        }
    }

    /// The low byte of the next character, and its width in the source.
    #[inline]
    fn peek(&self) -> Option<(u8, usize)> {
        match *self.source.as_bytes().get(self.at)? {
            byte if byte.is_ascii() => Some((byte, 1)),
            _ => self.rest().chars().next().map(|c| (c as u8, c.len_utf8())),
        }
    }

    fn rest(&self) -> &'s str {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek().filter(|&(byte, _)| byte == wanted);
        self.at += found.map_or(0, |(_, width)| width);
        found.is_some()
    }

    #[inline]
    fn skip(&mut self, classes: u8) {
        let rest = self.source.as_bytes().get(self.at..).unwrap_or_default();
        let run = rest
            .iter()
            .take_while(|&&byte| is(byte, classes & !OTHER))
            .count();
        self.at += run;
        if classes == OTHER || rest.get(run).is_some_and(|byte| !byte.is_ascii()) {
            self.skip_characters(classes);
        }
    }

    #[cold]
    fn skip_characters(&mut self, classes: u8) {
        while let Some((byte, width)) = self.peek()
            && is(byte, classes)
        {
            self.at += width;
        }
    }

    fn word(&mut self, start: usize, first: u8) -> TokenKind {
        let after_first = self.at;
        if first == b'-' {
            self.skip(DIGIT);
        }
        let after_digits = self.at;
        self.skip(WORD);
        if after_digits > after_first && after_digits == self.at {
            return TokenKind::Number;
        }
        let word = self.source.get(start..self.at).unwrap_or_default();
        if self.is_ascii || word.is_ascii() {
            TokenKind::of_word(word.as_bytes())
        } else {
            TokenKind::of_word(&word.chars().map(|c| c as u8).collect::<Vec<_>>())
        }
    }

    fn symbol(&mut self, start: usize) -> TokenKind {
        if self.peek().is_some_and(|(byte, _)| is(byte, LETTER)) {
            self.skip(LETTER | DIGIT | DASH);
            return TokenKind::Symbol;
        }
        let message = "a `'` must be followed by a letter: write other text in double quotes";
        self.error(ErrorKind::Lexical, Span::new(start, self.at), message);
        TokenKind::Invalid
    }

    fn string(&mut self, start: usize) -> TokenKind {
        let extent = string::scan(self.source, Span::new(start, self.at));
        self.at = extent.end;
        self.out.strings.push(Span::new(start, self.at));
        if let Some((span, message)) = extent.fault {
            self.error(ErrorKind::Lexical, span, message);
        }
        if extent.closed {
            TokenKind::String
        } else {
            TokenKind::Invalid
        }
    }

    fn comment(&mut self, start: usize) {
        let rest = self.rest();
        let end = if self.is_ascii {
            rest.find('\n')
        } else {
            rest.find(|c| c as u8 == b'\n')
        };
        self.at += end.unwrap_or(rest.len());
        self.out.comments.push(Span::new(start, self.at));
    }

    /// Reports a run of characters that start no token, which then counts as a blank.
    fn stray(&mut self, start: usize) {
        self.skip(OTHER);
        let span = Span::new(start, self.at);
        let message = match span.text(self.source).chars().next().unwrap_or_default() {
            c if c.is_ascii_graphic() => format!("`{c}` is not allowed outside a string"),
            c => format!(
                "the character U+{:04X} is not allowed outside a string",
                u32::from(c)
            ),
        };
        self.error(ErrorKind::Lexical, span, message);
    }

    fn error(&mut self, kind: ErrorKind, span: Span, message: impl Into<String>) {
        SyntaxError::new(kind, span, message).record(&mut self.out.errors);
    }
}
