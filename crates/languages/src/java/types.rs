//! Written types and generic parameters.

use hir_lite::facts::TypeRef;
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "type_identifier" if node.text() == "var" => TypeRef::Unknown,
        "type_identifier" | "scoped_type_identifier" | "generic_type" => {
            let args = all_within(b, node.child("type_arguments"));
            b.type_path(&segments(node), args)
        }
        "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => {
            TypeRef::builtin(boxed(node.text()), [])
        }
        "array_type" => {
            let element = within(b, node);
            with_dimensions(element, node)
        }
        _ => within(b, node),
    }
}

/// A primitive stands for its box, which has the supertypes that overloads need.
fn boxed(primitive: &str) -> &'static str {
    match primitive {
        "boolean" => "Boolean",
        "byte" => "Byte",
        "char" => "Character",
        "short" => "Short",
        "int" => "Integer",
        "long" => "Long",
        "float" => "Float",
        "double" => "Double",
        _ => "Void",
    }
}

/// The type in a node's `type` field.
pub(super) fn declared(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    let ty = node.field("type").map(|ty| lower(b, ty)).unwrap_or_default();
    with_dimensions(ty, node)
}

/// Wraps a type in an array for each pair of brackets that the node has.
pub(super) fn with_dimensions(element: TypeRef, node: Node<'_>) -> TypeRef {
    /// The virtual machine's own limit.
    const MAX_DIMENSIONS: usize = 255;
    let brackets = node.fields("dimensions").flat_map(|dimensions| dimensions.children_of("["));
    brackets.take(MAX_DIMENSIONS).fold(element, |element, _| TypeRef::builtin("Array", [element]))
}

/// The type that is written directly inside a node, if any.
pub(super) fn within(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    node.children().find(|&child| is_type(child)).map(|ty| lower(b, ty)).unwrap_or_default()
}

pub(super) fn all_within(b: &mut Builder<'_>, list: Option<Node<'_>>) -> Vec<TypeRef> {
    list.into_iter().flat_map(Node::children).map(|ty| lower(b, ty)).collect()
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.kind().ends_with("type_identifier")
}

/// The names of a dotted path, without type arguments and annotations.
pub(super) fn segments(path: Node<'_>) -> Vec<Token<'_>> {
    match path.kind() {
        "identifier" | "type_identifier" => vec![path.into()],
        "scoped_identifier" | "scoped_type_identifier" | "generic_type" => {
            path.children().flat_map(segments).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn generics(b: &mut Builder<'_>, declaration: Node<'_>) {
    for parameter in declaration.child("type_parameters").into_iter().flat_map(Node::children) {
        if let Some(name) = parameter.child("type_identifier") {
            let bound = TypeRef::any_of(all_within(b, parameter.child("type_bound")));
            b.generic(name.text(), bound);
        }
    }
}
