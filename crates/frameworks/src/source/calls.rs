//! Names, members, calls, attributes, and their arguments.

use hir_lite::syntax::Node;

use super::{Expr, first_field};

#[rustfmt::skip]
const CALLS: &[&str] = &[
    "annotation", "call", "call_expression", "constructor_invocation", "function_call_expression",
    "invocation_expression", "marker_annotation", "member_call_expression", "method_invocation",
    "new_expression", "object_creation_expression", "scoped_call_expression",
];
const ATTRIBUTES: &[&str] = &["annotation", "marker_annotation", "decorator"];
#[rustfmt::skip]
const ARGUMENT_LISTS: &[&str] = &[
    "annotation_argument_list", "argument_list", "arguments", "attribute_argument_list", "token_tree",
    "value_arguments",
];
/// What holds a value, after its label if it has one.
#[rustfmt::skip]
const LABELLED: &[&str] = &[
    "argument", "array_element_initializer", "assignment_expression", "attribute_argument",
    "element_value_pair", "jsx_attribute", "keyed_element", "keyword_argument", "pair", "value_argument",
];
#[rustfmt::skip]
const COLLECTIONS: &[&str] = &[
    "array", "array_creation_expression", "collection_expression", "collection_literal",
    "composite_literal", "dictionary", "element_value_array_initializer", "hash", "list", "literal_value",
    "object", "set", "string_array", "symbol_array", "tuple",
];
/// A name with type arguments after it.
const GENERICS: &[&str] =
    &["generic_function", "generic_name", "generic_type", "instantiation_expression"];
const BASE_FIELDS: &[&str] =
    &["object", "operand", "receiver", "scope", "path", "value", "expression"];
const NAME_FIELDS: &[&str] = &["property", "attribute", "field", "method", "name"];

/// An argument, or an element of a list or a map.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'s> {
    pub(crate) label: Option<Expr<'s>>,
    pub(crate) value: Expr<'s>,
}

impl<'s> Expr<'s> {
    /// A construction and an attribute count as calls.
    pub(crate) fn is_call(self) -> bool {
        let is_bare_decorator = self.kind() == "decorator" && !self.children().any(Expr::is_call);
        let is_bracketed = self.kind() == "attribute" && self.node.field("object").is_none();
        // Some grammars make a trailing lambda a second call, and arguments part of an annotation.
        let only_wraps =
            self.node.has("constructor_invocation") || self.call_before_lambda().is_some();
        is_bare_decorator || is_bracketed || (CALLS.contains(&self.kind()) && !only_wraps)
    }

    /// Whether it is a decorator, an annotation or an attribute of the definition around it.
    pub(crate) fn is_attribute(self) -> bool {
        let is_marked = |node: Node<'_>| ATTRIBUTES.contains(&node.kind());
        self.is_call()
            && (self.kind() == "attribute"
                || is_marked(self.node)
                || self.node.parent().is_some_and(is_marked))
    }

    pub(crate) fn is_collection(self) -> bool {
        COLLECTIONS.contains(&self.kind())
    }

    /// The last part of a name, or of what a call calls. Empty for anything else.
    pub(crate) fn name(self) -> &'s str {
        self.name_node().map_or("", Node::text)
    }

    /// Where that name is, or else where the whole starts.
    pub(crate) fn offset(self) -> u32 {
        self.name_node().unwrap_or(self.node).range().start
    }

    pub(super) fn name_node(self) -> Option<Node<'s>> {
        let mut node = self.head();
        if self.is_string() || self.is_function() || self.is_collection() {
            return None;
        }
        while node.first().is_some() {
            node = match GENERICS.contains(&node.kind()) || node.kind() == "call_expression" {
                true => node.first()?,
                false => first_field(node, NAME_FIELDS).or_else(|| node.children().last())?,
            };
        }
        Some(node)
    }

    /// What it is a member of.
    pub(crate) fn receiver(self) -> Option<Expr<'s>> {
        let mut head = self.head();
        if GENERICS.contains(&head.kind()) {
            head = head.first()?;
        }
        let is_unnamed =
            ["navigation_expression", "class_constant_access_expression"].contains(&head.kind());
        let base = if is_unnamed { head.first() } else { first_field(head, BASE_FIELDS) }?;
        let base = self.at(base);
        Some(base.call_before_lambda().unwrap_or(base))
    }

    /// Itself, its receiver, that one's receiver, and so on.
    pub(crate) fn chain(self) -> impl Iterator<Item = Expr<'s>> {
        std::iter::successors(Some(self), |expr| expr.receiver())
    }

    /// The calls that are made on its result, one after the other.
    pub(crate) fn calls_after(self) -> impl Iterator<Item = Expr<'s>> {
        let next = |&call: &Expr<'s>| {
            call.ancestors().take(3).find(|outer| outer.is_call() && outer.receiver() == Some(call))
        };
        std::iter::successors(next(&self), next)
    }

    /// The arguments of a call, or the elements of a collection.
    pub(crate) fn entries(self) -> Vec<Entry<'s>> {
        let suffixes = self.node.children_of("call_suffix").flat_map(Node::children);
        let list = match self.is_collection() {
            true => self.node.child("literal_value").or(Some(self.node)),
            false => {
                self.node.children().chain(suffixes).find(|it| ARGUMENT_LISTS.contains(&it.kind()))
            }
        };
        list.into_iter().flat_map(Node::children).filter_map(|node| self.entry(node)).collect()
    }

    /// Those that have no label.
    pub(crate) fn args(self) -> Vec<Expr<'s>> {
        let unlabelled = self.entries().into_iter().filter(|entry| entry.label.is_none());
        unlabelled.map(|entry| entry.value).collect()
    }

    pub(crate) fn arg(self, index: usize) -> Option<Expr<'s>> {
        self.args().get(index).copied()
    }

    /// The argument with one of these labels, or such an entry of a map among the arguments.
    pub(crate) fn option(self, labels: &[&str]) -> Option<Expr<'s>> {
        let maps =
            self.args().into_iter().filter(|arg| arg.is_collection() && !self.is_collection());
        let mut entries = self.entries().into_iter().chain(maps.flat_map(Expr::entries));
        let is_it = |entry: &Entry<'s>| entry.label.is_some_and(|it| labels.contains(&it.label()));
        Some(entries.find(is_it)?.value)
    }

    /// As the key of an entry.
    pub(crate) fn label(self) -> &'s str {
        self.code().trim_matches(['"', '\'', ':', '=', ' '])
    }

    /// The function that a call gets last, or the block after it.
    pub(crate) fn block(self) -> Option<Expr<'s>> {
        let outer =
            self.ancestors().next().filter(|outer| outer.call_before_lambda() == Some(self));
        let trailing = outer
            .unwrap_or(self)
            .node
            .child("call_suffix")
            .and_then(|it| it.child("annotated_lambda"));
        let block = self.node.field("block").or(trailing).map(|node| self.at(node));
        block.or_else(|| self.args().pop()).filter(|last| last.is_function())
    }

    /// The call that a function is the block of.
    pub(crate) fn call_of_block(self) -> Option<Expr<'s>> {
        let calls = self.ancestors().take(3).map(|it| it.call_before_lambda().unwrap_or(it));
        calls.filter(|it| it.is_call()).find(|call| call.block() == Some(self))
    }

    fn call_before_lambda(self) -> Option<Expr<'s>> {
        let has_only_lambda = self.node.child("call_suffix")?.first()?.kind() == "annotated_lambda";
        let inner =
            self.node.first().filter(|it| has_only_lambda && it.kind() == "call_expression")?;
        Some(self.raw(inner))
    }

    /// What names the callee of a call. Some calls hold their receiver and name themselves.
    fn head(self) -> Node<'s> {
        if !self.is_call() || first_field(self.node, &["method", "name"]).is_some() {
            return self.node;
        }
        let callee = first_field(self.node, &["function", "constructor", "type"]);
        callee.or(self.node.first()).map_or(self.node, |node| self.at(node).node)
    }

    fn entry(self, node: Node<'s>) -> Option<Entry<'s>> {
        if !LABELLED.contains(&node.kind()) {
            return Some(Entry { label: None, value: self.at(node) });
        }
        let (first, last) = (node.first()?, node.children().last()?);
        match first == last {
            true => self.entry(first),
            false => Some(Entry { label: Some(self.at(first)), value: self.at(last) }),
        }
    }
}
