//! Runs tree-sitter within limits, and copies its tree.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use always_assert::never;
use tree_sitter::{InputEdit, ParseOptions, Parser, Point, Tree};

use super::repair::{Insertion, repair};
use super::{Grammar, NodeData, Syntax};
use crate::facts::TextRange;

/// Far above hand-written code, where each `else if` or chained call is one level or two.
const MAX_DEPTH: usize = 2_000;
/// Text is handed over in pieces of this size, so that a lexer which goes back is counted.
const PIECE_BYTES: usize = 1024;
/// Tree-sitter reports progress after each hundred operations, which cost about as much as lexing
/// this many pieces.
const WORK_PER_REPORT: u32 = 2;

/// An edited file's last text and tree, which make the next parse incremental.
#[derive(Default)]
pub struct PreviousParse {
    last: Option<(String, Tree)>,
    /// All that went into the tree, so that edits cannot carry a file past the limit unnoticed.
    work: Work,
}

/// The work spent on one text. Unlike time, it is the same on every machine and under any load.
#[derive(Default)]
struct Work(Cell<u32>);

impl Work {
    fn spend(&self, amount: u32) {
        self.0.set(self.0.get().saturating_add(amount));
    }
}

/// Parses `prepared`, which has the offsets of `text`. `None` if it takes too much work.
pub(crate) fn parse<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prepared: &str,
    previous: Option<&mut PreviousParse>,
) -> Option<Syntax<'t>> {
    let fresh = Work::default();
    let (tree, work) = match previous {
        Some(previous) => (previous.reparse(grammar, prepared)?, &previous.work),
        None => (run(grammar, prepared, None, &fresh)?, &fresh),
    };
    let syntax = copy((&tree, prepared), grammar, text, |offset| offset);
    if syntax.error.is_none() {
        return Some(syntax);
    }
    Some(repair(syntax, |insertions| parse_with(grammar, text, prepared, insertions, work)))
}

/// Nodes keep the offsets of `text`; those of the insertions are empty.
fn parse_with<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prepared: &str,
    insertions: &[Insertion],
    work: &Work,
) -> Option<Syntax<'t>> {
    let mut repaired = String::with_capacity(prepared.len());
    let mut copied = 0;
    for insertion in insertions {
        repaired.extend([prepared.get(copied..insertion.offset as usize)?, &insertion.text]);
        copied = insertion.offset as usize;
    }
    repaired.push_str(&prepared[copied..]);
    let place = |offset: u32| {
        insertions.iter().fold(offset, |offset, insertion| {
            offset - offset.saturating_sub(insertion.offset).min(insertion.text.len() as u32)
        })
    };
    Some(copy((&run(grammar, &repaired, None, work)?, &repaired), grammar, text, place))
}

/// Parses a piece of `text` as if it stood between `prefix` and `suffix`, for code that the grammar
/// left as tokens. Nodes keep the offsets of `text`; those of the wrapping are empty.
pub(crate) fn parse_fragment<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prefix: &str,
    range: TextRange,
    suffix: &str,
) -> Option<Syntax<'t>> {
    let wrapped = [prefix, range.slice(text), suffix].concat();
    let tree = run(grammar, &wrapped, None, &Work::default())?;
    let place =
        |offset: u32| (range.start + offset.saturating_sub(prefix.len() as u32)).min(range.end);
    Some(copy((&tree, &wrapped), grammar, text, place))
}

impl PreviousParse {
    fn reparse(&mut self, grammar: &'static Grammar, text: &str) -> Option<Tree> {
        let reusable = self.last.take().filter(|(_, tree)| *tree.language() == *grammar.language());
        let incremental = reusable.and_then(|(old_text, mut old_tree)| {
            old_tree.edit(&edit_between(old_text.as_bytes(), text.as_bytes()));
            run(grammar, text, Some(&old_tree), &self.work)
        });
        // Recovery from an error depends on the old tree, and facts must depend on the text alone.
        let tree = match incremental {
            Some(tree) if !tree.root_node().has_error() => tree,
            _ => {
                self.work = Work::default();
                run(grammar, text, None, &self.work)?
            }
        };
        self.last = Some((text.to_owned(), tree.clone()));
        Some(tree)
    }
}

fn edit_between(old: &[u8], new: &[u8]) -> InputEdit {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let kept = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let point = |before: &[u8]| Point {
        row: memchr::memchr_iter(b'\n', before).count(),
        column: before.len() - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1),
    };
    let (old_end, new_end) = (old.len() - kept, new.len() - kept);
    InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: point(&old[..start]),
        old_end_position: point(&old[..old_end]),
        new_end_position: point(&new[..new_end]),
    }
}

fn run(
    grammar: &'static Grammar,
    text: &str,
    old_tree: Option<&Tree>,
    work: &Work,
) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    PARSER.with_borrow_mut(|parser| {
        let is_set = parser.set_language(grammar.language());
        if never!(is_set.is_err(), "a grammar does not suit this tree-sitter: {:?}", is_set) {
            return None;
        }
        let is_spent = || work.0.get() > grammar.max_work;
        let mut report = |_: &_| {
            work.spend(WORK_PER_REPORT);
            if is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut read = |offset: usize, _| {
            work.spend(1);
            let rest = text.as_bytes().get(offset..).unwrap_or_default();
            &rest[..rest.len().min(PIECE_BYTES)]
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        parser.parse_with_options(&mut read, old_tree, Some(options))
    })
}

fn copy<'t>(
    (tree, parsed): (&Tree, &str),
    grammar: &'static Grammar,
    text: &'t str,
    place: impl Fn(u32) -> u32,
) -> Syntax<'t> {
    let root = tree.root_node();
    let has_error = root.has_error();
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
    let mut open: Vec<u32> = Vec::new();
    loop {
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
            syntax.nodes.push(NodeData {
                kind,
                field,
                range,
                parent: open.last().copied().unwrap_or(0),
                end: index + 1,
            });
            if open.len() == MAX_DEPTH {
                syntax.cut.get_or_insert(range.start);
            } else if cursor.goto_first_child() {
                open.push(index);
                syntax.depth = syntax.depth.max(open.len());
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return syntax };
            cursor.goto_parent();
            syntax.nodes[parent as usize].end = syntax.nodes.len() as u32;
        }
    }
}
