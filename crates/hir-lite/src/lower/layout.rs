//! Turns the byte ranges that a lowering gives into lines and doc comments.

use crate::facts::{ItemSpan, SiteSpan, TextRange};

pub(super) struct RawSpan {
    pub(super) range: TextRange,
    pub(super) name: TextRange,
    pub(super) signature_end: Option<u32>,
    pub(super) docstring: Option<TextRange>,
}

impl RawSpan {
    pub(super) fn new(range: TextRange, name: TextRange) -> RawSpan {
        RawSpan { range, name, signature_end: None, docstring: None }
    }
}

pub(super) struct Layout<'t> {
    text: &'t str,
    newlines: Vec<u32>,
    comments: Vec<TextRange>,
}

impl<'t> Layout<'t> {
    pub(super) fn new(text: &'t str, mut comments: Vec<TextRange>) -> Layout<'t> {
        comments.sort_by_key(|comment| comment.start);
        comments.dedup();
        let newlines =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset as u32).collect();
        Layout { text, newlines, comments }
    }

    pub(super) fn line(&self, offset: u32) -> u32 {
        self.newlines.partition_point(|&newline| newline < offset) as u32 + 1
    }

    pub(super) fn site_span(&self, name: TextRange) -> SiteSpan {
        SiteSpan { name, line: self.line(name.start) }
    }

    pub(super) fn item_span(&self, raw: &RawSpan) -> ItemSpan {
        let range = self.trimmed(raw.range);
        let comment = self.comment_above(range.start);
        let name_line = self.line(raw.name.start);
        ItemSpan {
            range,
            name: raw.name,
            doc: raw.docstring.or(comment).unwrap_or_default(),
            doc_line: self.line(comment.unwrap_or(range).start),
            first_line: self.line(range.start),
            name_line,
            signature_end_line: raw
                .signature_end
                .map_or(name_line, |end| self.line(end).max(name_line)),
            last_line: self.line(range.end),
        }
    }

    /// Some grammars count the line end after a node as part of it.
    fn trimmed(&self, range: TextRange) -> TextRange {
        TextRange { end: range.start + range.slice(self.text).trim_end().len() as u32, ..range }
    }

    /// The comments that stand on their own lines right above `offset`, with no blank line between.
    fn comment_above(&self, offset: u32) -> Option<TextRange> {
        let before =
            &self.comments[..self.comments.partition_point(|comment| comment.start < offset)];
        let mut block: Option<TextRange> = None;
        for &comment in before.iter().rev() {
            let comment = self.trimmed(comment);
            let next = block.map_or(offset, |block| block.start);
            let gap = TextRange { start: comment.end, end: next }.slice(self.text);
            let adjacent =
                gap.trim_start().is_empty() && self.line(next) <= self.line(comment.end) + 1;
            if !adjacent || !self.starts_its_line(comment.start) {
                break;
            }
            block = Some(TextRange { start: comment.start, end: block.unwrap_or(comment).end });
        }
        block
    }

    fn starts_its_line(&self, offset: u32) -> bool {
        let before =
            TextRange { start: 0, end: offset }.slice(self.text).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}
