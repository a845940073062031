//! The tags of a `/** ... */` comment, for languages that keep types there.

use hir_lite::facts::TextRange;
use hir_lite::syntax::{Node, Token};

/// Deeper type arguments are left unknown, which bounds the recursion that reads them.
pub(super) const MAX_TYPE_NESTING: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct DocComment<'t>(Option<Token<'t>>);

impl<'t> DocComment<'t> {
    /// The comment right before `node` in the file's `text`; it has no tags if there is none.
    pub(super) fn above(text: &'t str, node: Node<'_>) -> DocComment<'t> {
        let before = TextRange { start: 0, end: node.range().start }.slice(text).trim_end();
        DocComment(before.strip_suffix("*/").and_then(|open| {
            let range = TextRange { start: open.rfind("/*")? as u32, end: open.len() as u32 };
            Some(Token { text: range.slice(text), range })
        }))
    }

    /// What follows each use of a tag, to the end of its line.
    pub(super) fn tagged(self, tag: &str) -> impl Iterator<Item = Token<'t>> {
        self.0.into_iter().flat_map(move |comment| {
            let rests = comment
                .text
                .match_indices(tag)
                .map(move |(start, _)| comment.split_at(start + tag.len()).1);

            rests.map(|rest| rest.split_once("\n").map_or(rest, |(line, _)| line).trim())
        })
    }
}

pub(super) fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        match c {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    })
}
