//! The words and punctuation of C, for what is done before and beside the grammar.

use hir_lite::facts::TextRange;
use hir_lite::syntax::Token;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'t> {
    pub(super) kind: LexemeKind,
    pub(super) text: &'t str,
    pub(super) start: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LexemeKind {
    Word,
    Literal,
    /// One character, or `::`, `->` or `##`.
    Punctuation,
    /// A whole line that starts with `#`, with its continuations.
    Directive,
}

impl<'t> Lexeme<'t> {
    /// What lies before the first lexeme and after the last.
    pub(super) const NONE: Lexeme<'static> =
        Lexeme { kind: LexemeKind::Punctuation, text: "", start: 0 };

    pub(super) fn is_word(self) -> bool {
        self.kind == LexemeKind::Word
    }

    pub(super) fn range(self) -> TextRange {
        TextRange { start: self.start, end: self.start + self.text.len() as u32 }
    }

    /// What follows the `#` of a directive.
    pub(super) fn contents(self) -> impl Iterator<Item = Lexeme<'t>> + Clone {
        Lexer { text: self.text, base: self.start, at: 1, line_start: None }
    }
}

impl<'t> From<Lexeme<'t>> for Token<'t> {
    fn from(lexeme: Lexeme<'t>) -> Token<'t> {
        Token { text: lexeme.text, range: lexeme.range() }
    }
}

/// Leaves out comments.
pub(super) fn lex(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let at = text.len() - text.trim_start_matches('\u{feff}').len();
    Lexer { text, base: 0, at, line_start: Some(true) }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

#[derive(Clone)]
struct Lexer<'t> {
    text: &'t str,
    /// The offset of `text` in its file.
    base: u32,
    at: usize,
    /// Whether a directive may start here; `None` inside one.
    line_start: Option<bool>,
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Lexeme<'t>;

    fn next(&mut self) -> Option<Lexeme<'t>> {
        loop {
            let rest = self.text.as_bytes().get(self.at..)?;
            let (kind, length) = match rest {
                [] => return None,
                [b'\n', ..] => {
                    self.line_start = self.line_start.map(|_| true);
                    (None, 1)
                }
                [..=b' ' | b'\\', ..] => (None, 1),
                [b'/', b'*' | b'/', ..] => (None, comment_length(rest)),
                [b'#', ..] if self.line_start == Some(true) => {
                    (Some(LexemeKind::Directive), directive_length(rest))
                }
                [b'"' | b'\'', ..] => (Some(LexemeKind::Literal), quoted_length(rest)),
                [b'0'..=b'9', ..] => {
                    let length = rest
                        .iter()
                        .take_while(|&&byte| is_word_byte(byte) || b".'".contains(&byte))
                        .count();
                    (Some(LexemeKind::Literal), length)
                }
                [first, ..] if is_word_byte(*first) => {
                    let (word, after) =
                        rest.split_at(rest.iter().take_while(|&&byte| is_word_byte(byte)).count());
                    match (word, after) {
                        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', ..]) => {
                            (Some(LexemeKind::Literal), word.len() + raw_string_length(after))
                        }
                        _ => (Some(LexemeKind::Word), word.len()),
                    }
                }
                [b':', b':', ..] | [b'-', b'>', ..] | [b'#', b'#', ..] => {
                    (Some(LexemeKind::Punctuation), 2)
                }
                _ => (Some(LexemeKind::Punctuation), 1),
            };
            let start = self.at;
            self.at += length;
            if let Some(kind) = kind {
                self.line_start = self.line_start.map(|_| false);
                return Some(Lexeme {
                    kind,
                    text: self.text.get(start..self.at)?,
                    start: self.base + start as u32,
                });
            }
        }
    }
}

fn comment_length(text: &[u8]) -> usize {
    let end = match text {
        [b'/', b'*', inside @ ..] => {
            memchr::memmem::find(inside, b"*/").map(|end| end + "/**/".len())
        }
        _ => memchr::memchr(b'\n', text),
    };
    end.unwrap_or(text.len())
}

/// An unclosed quote ends with its line: prose in `#error` has apostrophes.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match text.get(at..) {
            Some([b'\\', b'\r', b'\n', ..]) => 3,
            Some([b'\\', _, ..]) => 2,
            Some([b'\n', ..] | []) | None => return at,
            Some([quote, ..]) if text.first() == Some(quote) => return at + 1,
            Some(_) => 1,
        };
    }
}

/// `"tag( .. )tag"`
fn raw_string_length(text: &[u8]) -> usize {
    let tag = text
        .split(|byte| b"( \n".contains(byte))
        .next()
        .unwrap_or_default()
        .get(1..)
        .unwrap_or_default();
    let closing = [b")", tag, b"\""].concat();
    memchr::memmem::find(text, &closing).map_or(text.len(), |end| end + closing.len())
}

fn directive_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let Some(found) = memchr::memchr3(b'\n', b'/', b'"', rest) else { return text.len() };
        let (before, from) = rest.split_at(found);
        at += found;
        at += match from {
            [b'\n', ..] if !matches!(before, [.., b'\\'] | [.., b'\\', b'\r']) => return at,
            [b'/', b'*' | b'/', ..] => comment_length(from),
            [b'"', ..] if !before.ends_with(b"'") => quoted_length(from),
            _ => 1,
        };
    }
}
