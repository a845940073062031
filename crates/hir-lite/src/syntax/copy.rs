//! Copies a tree-sitter tree into a flat array. After an edit, most of it comes from the last copy.

use rustc_hash::FxHashMap;
use tree_sitter::Tree;

use super::{Grammar, NodeData, Syntax};
use crate::facts::TextRange;

/// Far above hand-written code, where each `else if` or chained call is one level or two.
const MAX_DEPTH: usize = 2_000;
/// Fewer are walked about as fast as they are looked up.
const MIN_REUSED_NODES: u32 = 16;

/// The last copy of an edited file's tree that had no error.
#[derive(Default)]
pub(super) struct Copied {
    /// An id is an address. While its tree lives, only the very same node can have it.
    _tree: Option<Tree>,
    nodes: Vec<NodeData>,
    /// Parallel to the nodes.
    ids: Vec<usize>,
    /// The positions of those that are worth reusing, by id.
    positions: FxHashMap<usize, u32>,
    comments: Vec<TextRange>,
    depth: usize,
}

/// `parsed` is the text of the tree, and `place` turns its offsets into those of `text`.
pub(super) fn copy<'t>(
    (tree, parsed): (&Tree, &str),
    grammar: &'static Grammar,
    text: &'t str,
    place: impl Fn(u32) -> u32,
    last: Option<&mut Copied>,
) -> Syntax<'t> {
    let root = tree.root_node();
    let has_error = root.has_error();
    let last = if has_error { None } else { last };
    let nodes = Vec::with_capacity(root.descendant_count());
    let tags = grammar.tags_query().map(|query| super::tags::find(query, tree, parsed, &place));
    let mut syntax = Syntax {
        tags: tags.unwrap_or_default(),
        text,
        grammar,
        nodes,
        comments: Vec::new(),
        depth: 0,
        error: None,
        damage: 0,
        cut: None,
    };
    let mut cursor = tree.walk();
    let (mut open, mut ids) = (Vec::<u32>::new(), Vec::new());
    'walk: loop {
        let node = cursor.node();
        let kind = node.kind_id();
        let range = TextRange {
            start: place(node.start_byte() as u32),
            end: place(node.end_byte() as u32),
        };
        let missing = has_error && node.is_missing();
        if missing || (has_error && node.is_error()) {
            syntax.error.get_or_insert(range.start);
            syntax.damage += 1 + (range.end - range.start) as usize;
        }
        if grammar.is_comment(kind) {
            syntax.comments.push(range);
        } else if !missing || open.is_empty() {
            let index = syntax.nodes.len() as u32;
            let field = cursor.field_id().map_or(0, u16::from);
            let parent = open.last().copied().unwrap_or(0);
            syntax.nodes.push(NodeData { kind, field, range, parent, end: index + 1 });
            if last.is_some() {
                ids.push(node.id());
            }
            if let Some(last) = &last
                && let Some(position) = last.position_of(node.id(), open.len(), &syntax)
            {
                last.repeat_inside(position, &mut syntax, &mut ids);
            } else if open.len() == MAX_DEPTH {
                syntax.cut.get_or_insert(range.start);
            } else if cursor.goto_first_child() {
                open.push(index);
                syntax.depth = syntax.depth.max(open.len());
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { break 'walk };
            cursor.goto_parent();
            syntax.nodes[parent as usize].end = syntax.nodes.len() as u32;
        }
    }
    if let Some(last) = last {
        *last =
            if syntax.cut.is_none() { Copied::of(tree, &syntax, ids) } else { Copied::default() };
    }
    syntax
}

impl Copied {
    fn of(tree: &Tree, syntax: &Syntax<'_>, ids: Vec<usize>) -> Copied {
        // The root's id is the address of a handle, and what reaches the text's end may be cut there.
        let inner = syntax.nodes.iter().zip(0..).skip(1);
        let whole = inner.filter(|(node, _)| (node.range.end as usize) < syntax.text.len());
        let large = whole.filter(|&(node, position)| node.end - position >= MIN_REUSED_NODES);
        Copied {
            _tree: Some(tree.clone()),
            nodes: syntax.nodes.clone(),
            positions: large.map(|(_, position)| (ids[position as usize], position)).collect(),
            ids,
            comments: syntax.comments.clone(),
            depth: syntax.depth,
        }
    }

    /// That of the latest node of `syntax`, if its inside can be taken over.
    fn position_of(&self, id: usize, depth: usize, syntax: &Syntax<'_>) -> Option<u32> {
        let position = *self.positions.get(&id)?;
        let parent = |&at: &u32| (at != 0).then(|| self.nodes[at as usize].parent);
        let old_depth = std::iter::successors(parent(&position), parent).count();
        let is_whole = (syntax.nodes.last()?.range.end as usize) < syntax.text.len();
        // Any deeper, its inside might have to be cut.
        (is_whole && depth <= old_depth).then_some(position)
    }

    /// Gives the latest node of `syntax` the descendants of the one at a position.
    fn repeat_inside(&self, position: u32, syntax: &mut Syntax<'_>, ids: &mut Vec<usize>) {
        let (old, new_position) = (self.nodes[position as usize], syntax.nodes.len() as u32 - 1);
        let new_start = syntax.nodes[new_position as usize].range.start;
        let renumbered = |index: u32| index - position + new_position;
        let shifted = |offset: u32| offset - old.range.start + new_start;
        let moved =
            |range: &TextRange| TextRange { start: shifted(range.start), end: shifted(range.end) };

        let inside = position as usize + 1..old.end as usize;
        syntax.nodes[new_position as usize].end = renumbered(old.end);
        syntax.nodes.extend(self.nodes[inside.clone()].iter().map(|node| NodeData {
            range: moved(&node.range),
            parent: renumbered(node.parent),
            end: renumbered(node.end),
            ..*node
        }));
        ids.extend(&self.ids[inside]);
        let before = |offset: u32| self.comments.partition_point(|it| it.start < offset);
        let comments = &self.comments[before(old.range.start)..before(old.range.end)];
        syntax.comments.extend(comments.iter().map(moved));
        syntax.depth = syntax.depth.max(self.depth);
    }
}
