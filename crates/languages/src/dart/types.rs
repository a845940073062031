//! Written types and generic parameters.

use hir_lite::facts::TypeRef;
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    if let Some(function) = node.child("function_type") {
        let params = function.children_of("parameter_type_list");
        let params = params.flat_map(|list| list.children_of("normal_parameter_type"));
        let params =
            params.map(|it| within(b, it.child("typed_identifier").unwrap_or(it))).collect();
        return TypeRef::function(params, within(b, function));
    }
    let args = all_within(b, node.child("type_arguments"));
    match segments(node)[..] {
        [Token { text: "dynamic", .. }] => TypeRef::Unknown,
        ref path => b.type_path(path, args),
    }
}

pub(super) fn segments(ty: Node<'_>) -> Vec<Token<'_>> {
    ty.children_of("type_identifier").map(Token::from).collect()
}

/// The type that is written directly inside a node, if any.
pub(super) fn within(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    all_within(b, Some(node)).into_iter().next().unwrap_or_default()
}

pub(super) fn all_within(b: &mut Builder<'_>, list: Option<Node<'_>>) -> Vec<TypeRef> {
    // `extension type` has a keyword of the same kind.
    let types = list.into_iter().flat_map(Node::children).filter(|it| it.kind() == "type");
    types.map(|ty| lower(b, ty)).collect()
}

pub(super) fn generics(b: &mut Builder<'_>, declaration: Node<'_>) {
    for parameter in declaration.children_of("type_parameters").flat_map(Node::children) {
        let bound = within(b, parameter);
        parameter.fields("name").for_each(|name| b.generic(name.text(), bound.clone()));
    }
}
