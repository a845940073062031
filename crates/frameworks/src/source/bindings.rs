//! What the names of one file are bound to.

use hir_lite::syntax::Node;
use rustc_hash::FxHashMap;

use super::{Expr, first_field, is_function};

#[rustfmt::skip]
const ASSIGNMENTS: &[&str] = &[
    "assignment", "assignment_expression", "assignment_statement", "const_element", "const_item",
    "const_spec", "enum_assignment", "field_definition", "let_declaration", "property_declaration",
    "public_field_definition", "short_var_declaration", "static_item", "var_spec", "variable_declarator",
];
/// The key of all bindings that take an object apart.
const PATTERN: &str = "{}";
/// How many names in a row are followed to their value.
const MAX_ALIASES: usize = 8;

pub(super) struct Bindings<'s>(FxHashMap<&'s str, Vec<Binding<'s>>>);

#[derive(Clone, Copy)]
pub(super) struct Binding<'s> {
    pub(super) name: Node<'s>,
    /// `None` for a parameter.
    pub(super) value: Option<Node<'s>>,
    /// The function that it is in; `None` if the whole file sees it.
    function: Option<Node<'s>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Bound<'s> {
    Value(Expr<'s>),
    Parameter { declaration: Expr<'s>, function: Expr<'s> },
}

impl<'s> Bindings<'s> {
    pub(super) fn of(root: Node<'s>) -> Bindings<'s> {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for node in root.descendants().filter(|node| node.is_named()) {
            let bindings = if is_function(node) {
                parameters(node)
            } else {
                assignment(node).into_iter().collect()
            };
            bindings.into_iter().for_each(|it| all.entry(key(it.name)).or_default().push(it));
        }
        Bindings(all)
    }

    pub(super) fn outside_functions(&self) -> impl Iterator<Item = Binding<'s>> {
        self.0.values().flatten().copied().filter(|binding| binding.function.is_none())
    }
}

fn assignment(node: Node<'_>) -> Option<Binding<'_>> {
    if !ASSIGNMENTS.contains(&node.kind()) {
        return None;
    }
    let declared = node.child("variable_declaration").and_then(Node::first);
    let name =
        first_field(node, &["left", "name", "pattern", "property"]).or(declared).or(node.first())?;
    let name = if name.kind() == "expression_list" { name.first()? } else { name };
    let after_sign = node.all_children().skip_while(|it| it.kind() != "=").find(|it| it.is_named());
    let value = first_field(node, &["right", "value"]).or(after_sign)?;
    let mut around = std::iter::successors(node.parent(), |it| it.parent());
    let is_member = name.text().contains(['.', '>']);
    let function = around.find(|&outer| is_function(outer) && !is_member);
    Some(Binding { name, value: Some(value), function })
}

fn parameters(function: Node<'_>) -> Vec<Binding<'_>> {
    let list = first_field(function, &["parameters", "parameter"])
        .or(function.child("function_value_parameters"));
    let Some(list) = list else { return Vec::new() };
    let declared: Vec<_> =
        if list.first().is_some() { list.children().collect() } else { vec![list] };
    let name = |it| first_field(it, &["name", "pattern"]).or(Node::first(it)).unwrap_or(it);
    declared
        .into_iter()
        .map(|it| Binding { name: name(it), value: None, function: Some(function) })
        .collect()
}

/// A field goes by one name, with or without `this`.
fn key(name: Node<'_>) -> &str {
    let text = if name.kind() == "object_pattern" { PATTERN } else { name.text() };
    ["this.", "self.", "$this->", "self::"]
        .iter()
        .find_map(|it| text.strip_prefix(it))
        .unwrap_or(text)
}

impl<'s> Expr<'s> {
    /// What a name may be bound to here, the latest first.
    pub(crate) fn bounds(self) -> impl Iterator<Item = Bound<'s>> {
        let (own, is_field) = (self.range(), key(self.node).len() < self.code().len());
        let is_seen = move |binding: &&Binding<'s>| {
            let end = binding.value.unwrap_or(binding.name).range().end;
            let is_inside_it = binding.name.range().start <= own.start && own.end <= end;
            match binding.function.map(Node::range) {
                Some(function) => !is_field && end <= own.start && own.end <= function.end,
                None => !is_inside_it,
            }
        };
        let all = self.source.bindings.0.get(key(self.node)).into_iter().flatten();
        let mut seen: Vec<_> = all.filter(is_seen).collect();
        seen.sort_by_key(|it| (it.function.is_some(), it.name.range().start <= own.start));
        seen.into_iter().rev().map(move |binding| match binding.value {
            Some(value) => Bound::Value(self.at(value)),
            None => {
                let in_list = |it: &Node<'s>| {
                    it.kind().contains("parameter") && !it.text().starts_with(['(', '|'])
                };
                let declaration =
                    self.raw(binding.name.parent().filter(in_list).unwrap_or(binding.name));
                Bound::Parameter {
                    declaration,
                    function: self.raw(binding.function.unwrap_or(self.node)),
                }
            }
        })
    }

    /// The call whose result this name is taken from: `const { name } = call()`.
    pub(crate) fn destructured_from(self) -> Option<Expr<'s>> {
        let has_name = |it: &&Binding<'s>| {
            it.name.kind() == "object_pattern"
                && it.name.children().any(|part| part.text() == self.code())
        };
        let is_around = |it: &&Binding<'s>| {
            it.function.is_none_or(|function| self.ancestors().any(|it| it.node == function))
        };
        let patterns = self.source.bindings.0.get(PATTERN)?.iter();
        let binding = patterns.filter(has_name).rfind(is_around)?;
        Some(self.at(binding.value?))
    }

    /// The expression that it stands for in this file, or else itself.
    pub(crate) fn value(self) -> Expr<'s> {
        let next = |expr: &Expr<'s>| match expr.bounds().next()? {
            Bound::Value(value) => Some(value),
            Bound::Parameter { .. } => None,
        };
        std::iter::successors(Some(self), next).take(MAX_ALIASES).last().unwrap_or(self)
    }
}
