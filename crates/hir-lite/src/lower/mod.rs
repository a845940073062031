//! The [`Builder`], with which an extractor describes a file.
//!
//! A lowering walks the syntax once, in source order. It opens a definition with
//! [`Builder::define`], and turns each expression into an [`ExprId`] (see `exprs.rs`). The builder
//! keeps the locals, records a site for each other name, and works out lines and doc comments.

mod bindings;
mod exprs;
mod implied;
mod items;
mod layout;
mod locals;
mod sketch;

use rustc_hash::FxHashMap;

use self::bindings::Bindings;
use self::layout::{Layout, RawSpan};
use self::locals::Locals;
pub use self::sketch::{Construct, Constructs};
use crate::Name;
use crate::facts::{
    Bodies, Expr, ExprId, FileFacts, Import, Item, ItemId, ItemTree, Kind, Problem, Site, Sketch,
    SourceMap, Terms, TextRange,
};
use crate::syntax::{self, Grammar, Node, PreviousParse, Syntax};

/// Each fragment parses its text again, so nesting them without limit would be quadratic.
const MAX_FRAGMENT_NESTING: u32 = 16;

pub struct Builder<'t> {
    global_namespace: Name,
    text: &'t str,
    items: Vec<Item>,
    spans: Vec<RawSpan>,
    values: Vec<ExprId>,
    imports: Vec<Import>,
    namespaces: Vec<Name>,
    exprs: Vec<Expr>,
    sites: Vec<(Site, TextRange)>,
    /// For each expression, the index of its site.
    site_of: Vec<Option<u32>>,
    /// The first item of each parent and name.
    defined: FxHashMap<(ItemId, Name), ItemId>,
    /// Literals are most of the expressions, and one of each type serves for all.
    literals: FxHashMap<Name, ExprId>,
    comments: Vec<TextRange>,
    locals: Locals,
    bindings: Bindings,
    context: Context,
    fragment_nesting: u32,
    problem: Option<Problem>,
    sketch: Sketch,
}

/// Where the lowering is.
#[derive(Clone, Copy, Default)]
struct Context {
    item: ItemId,
    /// The innermost lambda within the item.
    lambda: Option<ExprId>,
    receivers: ExprId,
}

impl<'t> Builder<'t> {
    pub(crate) fn new(global_namespace: Name, text: &'t str) -> Builder<'t> {
        Builder {
            global_namespace,
            text,
            items: vec![Item::new(Kind::File, "", ItemId::ROOT)],
            spans: vec![RawSpan::new(
                TextRange { start: 0, end: text.len() as u32 },
                TextRange::default(),
            )],
            values: vec![ExprId::UNKNOWN],
            imports: Vec::new(),
            namespaces: Vec::new(),
            exprs: vec![Expr::Unknown],
            sites: Vec::new(),
            site_of: vec![None],
            defined: FxHashMap::default(),
            literals: FxHashMap::default(),
            comments: Vec::new(),
            locals: Locals::default(),
            bindings: Bindings::default(),
            context: Context::default(),
            fragment_nesting: 0,
            problem: None,
            sketch: Sketch::default(),
        }
    }

    /// The whole file.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// Parses `prepared`, which has the offsets of the file, and hands the root to `lower`.
    pub fn parse(
        &mut self,
        grammar: &'static Grammar,
        prepared: &str,
        previous: Option<&mut PreviousParse>,
        lower: impl FnOnce(&mut Self, Node<'_>),
    ) {
        match syntax::parse(grammar, self.text, prepared, previous) {
            Ok(syntax) => {
                self.problem = syntax.problem();
                self.visit(&syntax, lower);
            }
            Err(problem) => self.problem = Some(problem),
        }
    }

    /// Parses `range` as if it stood between `prefix` and `suffix`, and hands the root to `lower`
    /// with whether it is free of errors.
    pub fn fragment<T>(
        &mut self,
        grammar: &'static Grammar,
        (prefix, range, suffix): (&str, TextRange, &str),
        lower: impl FnOnce(&mut Self, Node<'_>, bool) -> T,
    ) -> Option<T> {
        if self.fragment_nesting == MAX_FRAGMENT_NESTING {
            return None;
        }
        let syntax = syntax::parse_fragment(grammar, self.text, prefix, range, suffix)?;
        self.fragment_nesting += 1;
        let lowered =
            self.visit(&syntax, |builder, root| lower(builder, root, syntax.error.is_none()));
        self.fragment_nesting -= 1;
        Some(lowered)
    }

    pub(crate) fn sketch(&mut self, root: Node<'_>, constructs: &'static Constructs) {
        self.sketch = sketch::draw(root, constructs);
    }

    fn visit<T>(&mut self, syntax: &Syntax<'_>, lower: impl FnOnce(&mut Self, Node<'_>) -> T) -> T {
        self.comments.extend(&syntax.comments);
        syntax.with_stack(|| lower(self, syntax.root()))
    }

    pub(crate) fn finish(mut self) -> FileFacts {
        let locals = self.bindings.finish(&mut self.sites);
        self.sites.sort_by_key(|(site, range)| (site.owner, range.start));
        let layout = Layout::new(self.text, self.comments);
        let source_map = SourceMap {
            items: self.spans.iter().map(|span| layout.item_span(span)).collect(),
            sites: self.sites.iter().map(|&(_, range)| layout.site_span(range)).collect(),
            problem: self.problem,
        };
        let sites = self.sites.into_iter().map(|(site, _)| site).collect();
        let items = ItemTree::new(self.items, self.imports, self.namespaces);
        let terms = Terms::collect(self.text, &items, &source_map);
        FileFacts {
            bodies: Bodies::new(self.exprs, sites, self.values, &items),
            items,
            source_map,
            terms,
            locals,
            sketch: self.sketch,
        }
    }
}
