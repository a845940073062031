//! Conversion between byte offsets and lines and columns.

use std::ops::Range;
use std::sync::Arc;

/// The lines of one text. `\n`, `\r\n` and a lone `\r` each end a line, as they do in an editor.
///
/// No conversion fails: a position past the end of its line or of the text means that end, and
/// one inside a character means the start of that character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineIndex {
    text: Arc<str>,
    starts: Box<[u32]>,
}

/// A place in a text. Both numbers count from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineCol {
    /// The number of lines before this one.
    pub line: u32,
    /// The distance from the start of the line, in some [`ColumnUnit`].
    pub col: u32,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnUnit {
    /// Bytes.
    Utf8,
    /// UTF-16 code units, the default of the Language Server Protocol.
    Utf16,
}

impl ColumnUnit {
    /// How many columns a character takes.
    pub fn width(self, c: char) -> u32 {
        match self {
            ColumnUnit::Utf8 => c.len_utf8() as u32,
            ColumnUnit::Utf16 => c.len_utf16() as u32,
        }
    }
}

impl LineIndex {
    /// Finds the lines of `text`, which must be shorter than 4 GiB.
    pub fn new(text: impl Into<Arc<str>>) -> LineIndex {
        let text = text.into();
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        LineIndex { text, starts }
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of lines. A final line end is followed by one empty line.
    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The text of a line, without its line end. Empty past the last line.
    pub fn line(&self, line: u32) -> &str {
        let range = self.line_range(line);
        &self.text[range.start as usize..range.end as usize]
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, line: u32) -> Range<u32> {
        let start_of = |line| self.starts.get(line).map_or(self.text.len(), |&at| at as usize);
        let (start, next) = (start_of(line as usize), start_of((line as usize).saturating_add(1)));
        let len = self.text[start..next].trim_end_matches(['\n', '\r']).len();
        start as u32..(start + len) as u32
    }

    /// The line that holds a byte offset.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The line and column of a byte offset.
    pub fn line_col(&self, offset: u32, unit: ColumnUnit) -> LineCol {
        let line = self.line_of(offset);
        let text = self.line(line);
        let bytes = text.floor_char_boundary((offset - self.starts[line as usize]) as usize);
        let col = match unit {
            ColumnUnit::Utf8 => bytes as u32,
            ColumnUnit::Utf16 => text[..bytes].encode_utf16().count() as u32,
        };
        LineCol { line, col }
    }

    /// The byte offset of a line and column.
    pub fn offset(&self, position: LineCol, unit: ColumnUnit) -> u32 {
        let range = self.line_range(position.line);
        let mut col = 0;
        for (at, c) in self.line(position.line).char_indices() {
            col += unit.width(c);
            if col > position.col {
                return range.start + at as u32;
            }
        }
        range.end
    }
}

#[cfg(test)]
mod tests {
    use super::ColumnUnit::{Utf8, Utf16};
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        let index = LineIndex::new("a\nb\r\nc\r\rd\n");
        let lines: Vec<_> = (0..index.line_count()).map(|line| index.line(line)).collect();
        assert_eq!(lines, ["a", "b", "c", "", "d", ""]);
    }

    #[test]
    fn columns_count_bytes_or_code_units() {
        let index = LineIndex::new("x\né😀z");
        for (unit, col) in [(Utf8, 6), (Utf16, 3)] {
            assert_eq!(index.line_col(8, unit), LineCol { line: 1, col });
            assert_eq!(index.offset(LineCol { line: 1, col }, unit), 8);
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let index = LineIndex::new("😀\r\nb");
        assert_eq!(index.offset(LineCol { line: 0, col: 1 }, Utf16), 0);
        assert_eq!(index.offset(LineCol { line: 0, col: 99 }, Utf16), 4);
        assert_eq!(index.offset(LineCol { line: u32::MAX, col: 0 }, Utf8), 7);
        assert_eq!(index.line_col(2, Utf8), LineCol { line: 0, col: 0 });
        assert_eq!(index.line_col(99, Utf16), LineCol { line: 1, col: 1 });
    }
}
