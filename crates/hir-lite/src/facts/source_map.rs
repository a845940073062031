//! Where things are in a file. Lines count from 1; offsets are bytes of the decoded text.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::LazyList;
use super::codec::{LineDelta, OffsetDelta};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceMap {
    /// Parallel to the item tree.
    pub(crate) items: LazyList<ItemSpan>,
    /// Parallel to the sites.
    pub(crate) sites: LazyList<SiteSpan>,
    pub(crate) problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredRange", into = "StoredRange")]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

/// A start and a length.
#[derive(Serialize, Deserialize)]
struct StoredRange(#[serde(with = "OffsetDelta")] u32, u32);

impl From<TextRange> for StoredRange {
    fn from(range: TextRange) -> StoredRange {
        StoredRange(range.start, range.end.wrapping_sub(range.start))
    }
}

impl From<StoredRange> for TextRange {
    fn from(StoredRange(start, length): StoredRange) -> TextRange {
        TextRange { start, end: start.wrapping_add(length) }
    }
}

impl TextRange {
    /// Counts the end too, as a cursor there still touches the range.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    /// The least range that holds both.
    pub fn cover(self, other: TextRange) -> TextRange {
        TextRange { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn slice(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ItemSpan {
    /// With decorators and attributes, without the comment above.
    pub range: TextRange,
    pub name: TextRange,
    /// The comment directly above, or a docstring inside. Empty if there is neither.
    pub doc: TextRange,
    /// Where the comment above starts; `first_line` if there is none.
    #[serde(with = "LineDelta")]
    pub doc_line: u32,
    #[serde(with = "LineDelta")]
    pub first_line: u32,
    #[serde(with = "LineDelta")]
    pub name_line: u32,
    /// The line on which the signature ends and the body opens; `name_line` if there is no body.
    #[serde(with = "LineDelta")]
    pub signature_end_line: u32,
    #[serde(with = "LineDelta")]
    pub last_line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SiteSpan {
    pub name: TextRange,
    #[serde(with = "LineDelta")]
    pub line: u32,
}

/// Why a file's facts may be incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Problem {
    SyntaxError { line: u32 },
    TooDeep { line: u32 },
    TooSlow,
    Crashed,
    MostlyErrors,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Problem::SyntaxError { line } => {
                write!(f, "partly parsed: syntax not understood at line {line}")
            }
            Problem::TooDeep { line } => {
                write!(f, "partly parsed: nested too deeply at line {line}")
            }
            Problem::TooSlow => f.write_str("not parsed: it takes too long"),
            Problem::MostlyErrors => f.write_str("not parsed: it is mostly syntax errors"),
            Problem::Crashed => f.write_str("not parsed: codegraph failed on it, which is a bug"),
        }
    }
}
