//! Written types and generic parameters.

use hir_lite::facts::{FunctionType, TypeRef};
use hir_lite::lower::Builder;
use hir_lite::syntax::Node;

use super::identifier;

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "user_type" => {
            let segments: Vec<_> = node.children_of("type_identifier").map(identifier).collect();
            let args =
                arguments(b, node.children().last().filter(|last| last.kind() == "type_arguments"));
            b.type_path(&segments, args)
        }
        "function_type" => {
            let receiver =
                node.field("receiver").map(|receiver| within(b, receiver)).unwrap_or_default();
            let params =
                node.child("function_type_parameters").into_iter().flat_map(Node::children);
            let params = params
                .filter(|param| param.kind() != "type_modifiers")
                .map(|param| lower(b, param))
                .collect();
            TypeRef::Function(Box::new(FunctionType { receiver, params, result: within(b, node) }))
        }
        _ => within(b, node),
    }
}

/// The type that is written directly inside a node, if any.
pub(super) fn within(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    node.children().find(|&child| is_type(child)).map(|ty| lower(b, ty)).unwrap_or_default()
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "user_type"
            | "nullable_type"
            | "function_type"
            | "parenthesized_type"
            | "not_nullable_type"
            | "parenthesized_user_type"
    )
}

pub(super) fn arguments(b: &mut Builder<'_>, list: Option<Node<'_>>) -> Vec<TypeRef> {
    list.into_iter().flat_map(Node::children).map(|projection| within(b, projection)).collect()
}

/// Declares the type parameters of a declaration, with the bounds of its `where` clause.
pub(super) fn generics(b: &mut Builder<'_>, declaration: Node<'_>) {
    let lists = declaration
        .children()
        .filter(|list| matches!(list.kind(), "type_parameters" | "type_constraints"));
    for parameter in lists.flat_map(Node::children) {
        if let Some(name) = parameter.child("type_identifier") {
            let bound = within(b, parameter);
            b.generic(name.text(), bound);
        }
    }
}

/// `Entry` from `Map.Entry<K, V>?`.
pub(super) fn bare_name(ty: Node<'_>) -> &str {
    let path = ty.descendants().find(|node| node.kind() == "user_type");
    path.and_then(|path| path.children_of("type_identifier").last()).map_or("", Node::text)
}
