//! Cutting up a [`Token`] like a string, for text that no grammar has parsed.

use super::Token;
use crate::facts::TextRange;

impl<'a> Token<'a> {
    pub fn split_at(self, offset: usize) -> (Token<'a>, Token<'a>) {
        let (before, after) = self.text.split_at_checked(offset).unwrap_or((self.text, ""));
        let middle = self.range.start + before.len() as u32;
        (
            Token { text: before, range: TextRange { end: middle, ..self.range } },
            Token { text: after, range: TextRange { start: middle, ..self.range } },
        )
    }

    pub fn split_once(self, separator: &str) -> Option<(Token<'a>, Token<'a>)> {
        let (before, rest) = self.split_at(self.text.find(separator)?);
        Some((before, rest.strip_prefix(separator)?))
    }

    pub fn strip_prefix(self, prefix: &str) -> Option<Token<'a>> {
        self.text.starts_with(prefix).then(|| self.split_at(prefix.len()).1)
    }

    pub fn strip_suffix(self, suffix: &str) -> Option<Token<'a>> {
        Some(self.split_at(self.text.strip_suffix(suffix)?.len()).0)
    }

    pub fn trim(self) -> Token<'a> {
        let (kept, _) = self.split_at(self.text.trim_end().len());
        kept.split_at(kept.text.len() - kept.text.trim_start().len()).1
    }
}
