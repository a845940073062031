//! Runs a grammar's tags query, which marks definitions and uses in a language that has no lowering.

use tree_sitter::{Query, QueryCursor, StreamingIterator, Tree};

use crate::facts::TextRange;

/// Nothing is tagged below this, since a query's cost grows with the depth.
const MAX_DEPTH: u32 = 256;

/// One match of a tags query.
#[derive(Clone, Debug)]
pub struct Tag {
    /// The position of its pattern in the query.
    pub pattern: usize,
    pub captures: Vec<(&'static str, TextRange)>,
}

impl Tag {
    pub fn capture(&self, name: &str) -> Option<TextRange> {
        self.captures.iter().find(|(known, _)| *known == name).map(|&(_, range)| range)
    }
}

pub(super) fn find(
    query: &'static Query,
    tree: &Tree,
    parsed: &str,
    place: impl Fn(u32) -> u32,
) -> Vec<Tag> {
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(MAX_DEPTH));
    let mut matches = cursor.matches(query, tree.root_node(), parsed.as_bytes());
    let mut tags = Vec::new();
    while let Some(found) = matches.next() {
        let captures = found.captures().iter().map(|capture| {
            let start = place(capture.node.start_byte() as u32);
            let end = place(capture.node.end_byte() as u32);
            (query.capture_names()[capture.index as usize], TextRange { start, end })
        });
        tags.push(Tag { pattern: found.pattern_index, captures: captures.collect() });
    }
    tags
}
