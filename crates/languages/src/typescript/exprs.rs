//! Expressions.

use hir_lite::facts::{Arg, ExprId, ItemId, Kind, SiteRole, Want};
use hir_lite::syntax::{Node, Token};

use super::classes::CONSTRUCTOR;
use super::imports;
use super::patterns::Binding;
use super::script::{Script, bare, is_own_field, unquoted};

/// The prelude's member for what iterating over a container gives.
pub(super) const ELEMENT: &str = "$element";
/// The prelude's member for what a subscript gives.
const INDEXED: &str = "$indexed";
/// The prelude's member for what `await` gives.
pub(super) const AWAITED: &str = "$awaited";

/// How many elements of an array literal are told apart. Longer ones are lists, not tuples.
const MAX_TUPLE_LENGTH: usize = 4;

pub(super) fn literal_type(node: Node<'_>) -> Option<&'static str> {
    match node.kind() {
        "string" | "template_string" => Some("String"),
        "number" => Some("Number"),
        "true" | "false" => Some("Boolean"),
        "regex" => Some("RegExp"),
        _ => None,
    }
}

impl Script<'_, '_> {
    pub(super) fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.expr_expecting(node, ExprId::UNKNOWN)
    }

    pub(super) fn optional_expr(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    /// `expected` is a value of the type wanted here, which types the parameters of functions.
    pub(super) fn expr_expecting(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "member_expression" if self.means_exports(node) => {
                self.item_value(ItemId::ROOT)
            }
            "identifier" | "shorthand_property_identifier" => self.name(node),
            "this" => self.local("this").unwrap_or_default(),
            "super" => self.super_(),
            "member_expression" => {
                let object = self.optional_expr(node.field("object"));
                let member = node
                    .field("property")
                    .map_or(ExprId::UNKNOWN, |property| self.member(object, property));
                let narrowed = is_own_field(node).then(|| self.local(node.text())).flatten();
                self.both(narrowed.unwrap_or_default(), member)
            }
            "subscript_expression" => self.subscript(node),
            "call_expression" => self.call_expression(node),
            "new_expression" => self.invoke(node, node.field("constructor")),
            "arrow_function" | "function_expression" | "generator_function" => {
                let function = self.anonymous_function(node);
                self.expect(function, expected);
                function
            }
            "class" => {
                let name = node.field("name").map_or(Token::implied("", node), Token::from);
                let class = self.define(Kind::Class, name, node, |it| it.class(node));
                self.item_value(class)
            }
            "object" => self.object(node, expected),
            "array" => self.array(node, expected),
            "await_expression" => {
                let promise = self.optional_expr(node.first());
                self.awaited(promise)
            }
            "parenthesized_expression"
            | "non_null_expression"
            | "sequence_expression"
            | "spread_element"
            | "jsx_expression" => node
                .children()
                .fold(ExprId::UNKNOWN, |_, inner| self.expr_expecting(inner, expected)),
            "instantiation_expression" => self.optional_expr(node.first()),
            "as_expression" | "satisfies_expression" => {
                let ty = self.optional_type(node.children().nth(1));
                self.annotated(ty, node.first())
            }
            "type_assertion" => {
                let ty = self.optional_type(node.first().and_then(Node::first));
                self.annotated(ty, node.children().nth(1))
            }
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "binary_expression" => self.binary(node, expected),
            "ternary_expression" => self.ternary(node, expected),
            "jsx_opening_element" | "jsx_self_closing_element" => self.jsx_element(node),
            "jsx_closing_element" | "type_annotation" | "type_arguments" => ExprId::UNKNOWN,
            "method_definition" => {
                // What is left of a class that did not parse.
                if let Some(name) = node.field("name") {
                    self.object_method(self.current(), node, unquoted(name), ExprId::UNKNOWN);
                }
                ExprId::UNKNOWN
            }
            _ => {
                node.children().for_each(|child| self.statement(child));
                literal_type(node).map_or(ExprId::UNKNOWN, |ty| self.builtin(ty, &[]))
            }
        }
    }

    pub(crate) fn awaited(&mut self, promise: ExprId) -> ExprId {
        let result = self.implied_member(promise, AWAITED);
        self.or(result, promise)
    }

    pub(super) fn element_of(&mut self, items: ExprId) -> ExprId {
        let direct = self.implied_member(items, ELEMENT);
        let iterator = self.implied_call(items, "[Symbol.iterator]");
        let iterated = self.implied_member(iterator, ELEMENT);
        self.or(direct, iterated)
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let object = self.optional_expr(node.field("object"));
        let Some(index) = node.field("index") else { return ExprId::UNKNOWN };
        if index.kind() == "string" {
            return self.member(object, unquoted(index));
        }
        self.expr(index);
        let any = self.implied_member(object, INDEXED);
        index.text().parse().map_or(any, |index| self.nth_or(object, index, any))
    }

    fn call_expression(&mut self, node: Node<'_>) -> ExprId {
        if let Some(specifier) = imports::specifier_of(node) {
            let module = self.load(specifier);
            let is_lazy =
                node.field("function").is_some_and(|function| function.kind() == "import");
            return if is_lazy { self.builtin("Promise", &[module]) } else { module };
        }
        let callee = node.field("function");
        match callee.map(|callee| (callee, callee.kind())) {
            Some((keyword, "super")) => {
                let base = self.super_();
                let constructor =
                    self.member(base, Token { text: CONSTRUCTOR, range: keyword.range() });
                let args = self.arguments(constructor, node.field("arguments"));
                self.call(constructor, args)
            }
            // The grammar reads `await f<T>(x)` as a call of `await f`.
            Some((misread, "await_expression")) => {
                let promise = self.invoke(node, misread.first());
                self.awaited(promise)
            }
            // And `!f<T>(x)` likewise.
            Some((misread, "unary_expression")) => self.invoke(node, misread.field("argument")),
            Some((member, "member_expression")) => self
                .reflective_call(node, member)
                .or_else(|| self.all_promises(node, member))
                .unwrap_or_else(|| self.invoke(node, callee)),
            _ => self.invoke(node, callee),
        }
    }

    /// `f.call(x)` and `f.apply(x)` call `f`, and `f.bind(x)` is `f`. As an object may have methods
    /// of these names too, only a receiver that is written as `this` or `null` is taken as proof.
    fn reflective_call(&mut self, node: Node<'_>, member: Node<'_>) -> Option<ExprId> {
        let how = member
            .field("property")
            .map(Node::text)
            .filter(|how| matches!(*how, "call" | "apply" | "bind"))?;
        let receiver = node.field("arguments")?.first()?;
        let target = member.field("object")?;
        let is_own_method =
            target.field("object").is_some_and(|owner| owner.text() == receiver.text());
        if target.kind() == "this"
            || !(is_own_method || matches!(receiver.kind(), "this" | "null" | "undefined"))
        {
            return None;
        }
        let function = self.expr(target);
        let args = self.arguments(ExprId::UNKNOWN, node.field("arguments"));
        Some(if how == "bind" {
            function
        } else {
            self.call_at(function, args.into_iter().skip(1).collect(), target)
        })
    }

    /// `Promise.all([a, b])` keeps its elements apart, which takes a type that the prelude cannot spell.
    fn all_promises(&mut self, node: Node<'_>, member: Node<'_>) -> Option<ExprId> {
        let literal = node
            .field("arguments")
            .filter(|_| member.text() == "Promise.all")?
            .first()
            .map(bare)
            .filter(|list| list.kind() == "array" && !list.has("spread_element"))?;
        let callee = self.expr(member);
        self.call(callee, Vec::new());
        self.type_arguments(node.field("type_arguments"));
        let awaited = |element| {
            let promise = self.expr(element);
            self.awaited(promise)
        };
        let results: Vec<_> = literal.children().map(awaited).collect();
        let list = self.builtin("Array", results.get(..1).unwrap_or_default());
        let tuple = self.tuple(results);
        let results = self.both(tuple, list);
        Some(self.builtin("Promise", &[results]))
    }

    fn invoke(&mut self, node: Node<'_>, callee_node: Option<Node<'_>>) -> ExprId {
        let class =
            callee_node.filter(|_| node.kind() == "new_expression").and_then(super::types::path);
        let callee = match class.filter(|path| self.local(path[0].text).is_none()) {
            Some(path) => self.path(&path, Want::Type),
            None => self.optional_expr(callee_node),
        };
        callee_node.inspect(|&written| self.site_for_local(callee, written));
        let type_args = self.type_arguments(node.field("type_arguments"));
        let args = self.arguments(callee, node.field("arguments"));
        self.call_as(SiteRole::Call, callee, args, type_args)
    }

    pub(super) fn arguments(&mut self, callee: ExprId, list: Option<Node<'_>>) -> Vec<Arg> {
        let lower = |(index, node): (usize, Node<'_>)| {
            let needs_type =
                matches!(bare(node).kind(), "object" | "array") && mentions_function(node);
            let expected =
                if needs_type { self.parameter_of(callee, index as u32) } else { ExprId::UNKNOWN };
            Arg {
                spread: node.kind() == "spread_element",
                ..self.expr_expecting(node, expected).into()
            }
        };
        list.into_iter().flat_map(Node::children).enumerate().map(lower).collect()
    }

    fn array(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let expected = self.implied_member(expected, ELEMENT);
        let mut elements = Vec::new();
        for child in node.children() {
            let value = self.expr_expecting(child, expected);
            if elements.len() <= MAX_TUPLE_LENGTH {
                elements.push(if child.kind() == "spread_element" {
                    self.element_of(value)
                } else {
                    value
                });
            }
        }
        let first_known = elements.iter().copied().find(|&element| element != ExprId::UNKNOWN);
        let list = self.builtin("Array", first_known.as_slice());
        let is_mixed = elements.windows(2).any(|pair| pair[0] != pair[1]);
        if !is_mixed || elements.len() > MAX_TUPLE_LENGTH || node.has("spread_element") {
            return list;
        }
        let tuple = self.tuple(elements);
        self.both(tuple, list)
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let value = self.optional_expr(node.field("right"));
        let replaces =
            node.field("operator").is_none_or(|operator| matches!(operator.kind(), "??=" | "||="));
        let documented = self.doc(node).variable();
        let documented = self.typed(documented);
        let stored = if replaces { self.or(documented, value) } else { ExprId::UNKNOWN };
        node.fields("left").for_each(|target| self.pattern(target, stored, Binding::Assign));
        value
    }

    fn binary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let operator = node.field("operator").map_or("", Node::kind);
        let left = self.optional_expr(node.field("left"));
        let right = self.scoped(|it| {
            // Only the nearest test counts, which keeps a long chain linear.
            let nearest = node.field("left").map(|left| match left.field("operator") {
                Some(inner) if inner.kind() == operator => left.field("right").unwrap_or(left),
                _ => left,
            });
            if let ("&&" | "||", Some(test)) = (operator, nearest) {
                it.narrow(test, operator == "&&");
            }
            node.field("right").map_or(ExprId::UNKNOWN, |right| it.expr_expecting(right, expected))
        });
        match operator {
            "&&" => right,
            "||" | "??" => self.or(left, right),
            _ => ExprId::UNKNOWN,
        }
    }

    fn ternary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let condition = node.field("condition");
        self.optional_expr(condition);
        let [yes, no] = [("consequence", true), ("alternative", false)].map(|(branch, holds)| {
            self.scoped(|it| {
                condition.inspect(|&condition| it.narrow(condition, holds));
                node.field(branch)
                    .map_or(ExprId::UNKNOWN, |branch| it.expr_expecting(branch, expected))
            })
        });
        self.or(yes, no)
    }
}

/// Whether an object or array literal has a function in it whose parameters want types.
fn mentions_function(literal: Node<'_>) -> bool {
    let literal = bare(literal);
    super::objects::has_methods(literal) || literal.children().any(super::objects::has_methods)
}
