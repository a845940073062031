//! A flat copy of a tree-sitter tree, made in one cursor walk, for lowerings to read.
//!
//! Tree-sitter's own nodes make every step to a child or a field a search. The copy also bounds
//! the depth once for all lowerings, and sets comments aside so that none has to skip them.

mod blame;
mod copy;
mod grammar;
mod parser;
mod repair;
mod screen;
mod slicing;
mod tags;

use std::fmt;
use std::ops::Range;

pub use self::grammar::Grammar;
pub use self::parser::PreviousParse;
pub(crate) use self::parser::{parse, parse_fragment};
pub use self::tags::Tag;
use crate::facts::{Problem, TextRange};

/// Parses `prepared`, which has the offsets of `text`, and hands the root to `read`. `None` if that
/// takes too much work.
pub fn read<T>(
    grammar: &'static Grammar,
    text: &str,
    prepared: &str,
    read: impl FnOnce(Node<'_>) -> T,
) -> Option<T> {
    let syntax = parse(grammar, text, prepared, None).ok()?;
    Some(syntax.with_stack(|| read(syntax.root())))
}

/// How much of a text the grammar does not understand, with nothing repaired.
pub(crate) fn damage(grammar: &'static Grammar, text: &str) -> usize {
    let whole = TextRange { start: 0, end: text.len() as u32 };
    parse_fragment(grammar, text, "", whole, "").map_or(usize::MAX, |syntax| syntax.damage)
}

/// Stack that one level of syntax may take in a walk, with room to spare in debug builds.
const STACK_PER_LEVEL: usize = 16 * 1024;

pub(crate) struct Syntax<'t> {
    text: &'t str,
    grammar: &'static Grammar,
    /// In pre-order, the root first.
    nodes: Vec<NodeData>,
    pub(crate) comments: Vec<TextRange>,
    tags: Vec<Tag>,
    /// No node is deeper.
    depth: usize,
    /// The offset of the first syntax error.
    pub(crate) error: Option<u32>,
    /// The bytes inside errors, and one more for each error.
    damage: usize,
    /// The offset of the first node whose children were too deep to copy.
    cut: Option<u32>,
}

#[derive(Clone, Copy)]
struct NodeData {
    kind: u16,
    field: u16,
    range: TextRange,
    parent: u32,
    /// The index after the last descendant.
    end: u32,
}

impl Syntax<'_> {
    pub(crate) fn root(&self) -> Node<'_> {
        Node { syntax: self, index: 0 }
    }

    /// Runs a walk that may recurse as deep as the tree is.
    pub(crate) fn with_stack<T>(&self, walk: impl FnOnce() -> T) -> T {
        let stack = (self.depth + 8) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, stack, walk)
    }

    pub(crate) fn problem(&self) -> Option<Problem> {
        let line = |offset: u32| {
            let before = self.text.bytes().take(offset as usize);
            1 + before.filter(|&byte| byte == b'\n').count() as u32
        };
        match self.cut {
            Some(offset) => Some(Problem::TooDeep { line: line(offset) }),
            None => Some(Problem::SyntaxError { line: line(self.error?) }),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'s> {
    syntax: &'s Syntax<'s>,
    index: u32,
}

impl<'s> Node<'s> {
    /// The grammar's name for the node; for a keyword or punctuation, its text.
    pub fn kind(self) -> &'static str {
        self.syntax.grammar.kind(self.data().kind)
    }

    pub fn is_named(self) -> bool {
        self.syntax.grammar.is_named(self.data().kind)
    }

    pub fn text(self) -> &'s str {
        self.range().slice(self.syntax.text)
    }

    pub fn range(self) -> TextRange {
        self.data().range
    }

    /// The field of the parent that this node is in, or `""`.
    pub fn field_name(self) -> &'static str {
        self.syntax.grammar.field(self.data().field)
    }

    pub fn parent(self) -> Option<Node<'s>> {
        (self.index != 0).then(|| Node { index: self.data().parent, ..self })
    }

    /// With keywords and punctuation.
    pub fn all_children(self) -> impl Iterator<Item = Node<'s>> + Clone {
        let within = move |index| (index < self.data().end).then_some(Node { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.data().end))
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Node<'s>> + Clone {
        self.all_children().filter(|child| child.is_named())
    }

    /// The first named child.
    pub fn first(self) -> Option<Node<'s>> {
        self.children().next()
    }

    /// The first child of a kind, which may be a keyword or punctuation.
    pub fn child(self, kind: &str) -> Option<Node<'s>> {
        self.all_children().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    pub fn children_of(self, kind: &'static str) -> impl Iterator<Item = Node<'s>> + Clone {
        self.all_children().filter(move |child| child.kind() == kind)
    }

    pub fn field(self, name: &'static str) -> Option<Node<'s>> {
        self.fields(name).next()
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Node<'s>> + Clone {
        self.all_children().filter(move |child| child.field_name() == name)
    }

    /// The node and everything in it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'s>> + Clone {
        (self.index..self.data().end).map(move |index| Node { index, ..self })
    }

    /// What the grammar's tags query found in the whole file.
    pub fn tags(self) -> &'s [Tag] {
        &self.syntax.tags
    }

    /// Whether some bytes of the file lie within one comment or one token, such as a string's text.
    pub(crate) fn is_verbatim(self, bytes: Range<u32>) -> bool {
        let covers = |range: &TextRange| range.start <= bytes.start && bytes.end <= range.end;
        let holder = self.at_offset(bytes.start);
        // The text of some strings is no node, but what lies between their other parts.
        let is_text = holder.all_children().next().is_none()
            || ["string", "heredoc"].iter().any(|word| holder.kind().contains(word));
        (is_text && holder != self && !holder.is_error() && covers(&holder.range()))
            || self.syntax.comments.iter().any(covers)
    }

    pub fn is_in_comment(self, offset: u32) -> bool {
        self.syntax.comments.iter().any(|it| (it.start..it.end).contains(&offset))
    }

    fn is_error(self) -> bool {
        self.kind() == "ERROR"
    }

    /// The innermost node that holds the byte at an offset.
    pub(crate) fn at_offset(self, offset: u32) -> Node<'s> {
        let holds = |child: &Node<'_>| (child.range().start..child.range().end).contains(&offset);
        std::iter::successors(Some(self), |node| node.all_children().find(holds))
            .last()
            .unwrap_or(self)
    }

    fn data(self) -> &'s NodeData {
        &self.syntax.nodes[self.index as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.syntax, other.syntax)
    }
}

/// The subtree as an S-expression with field names.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.field_name().is_empty() {
            write!(f, "{}: ", self.field_name())?;
        }
        if !self.is_named() {
            return write!(f, "{:?}", self.kind());
        }
        write!(f, "({}", self.kind())?;
        self.all_children().try_for_each(|child| write!(f, " {child:?}"))?;
        f.write_str(")")
    }
}

/// A name and its place: a node, or any piece of the text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub range: TextRange,
}

impl<'a> Token<'a> {
    /// A name that the source does not spell, placed at the start of a node.
    pub fn implied(text: &'a str, at: Node<'_>) -> Token<'a> {
        let start = at.range().start;
        Token { text, range: TextRange { start, end: start } }
    }
}

impl<'a> From<Node<'a>> for Token<'a> {
    fn from(node: Node<'a>) -> Token<'a> {
        Token { text: node.text(), range: node.range() }
    }
}

impl From<Node<'_>> for TextRange {
    fn from(node: Node<'_>) -> TextRange {
        node.range()
    }
}
