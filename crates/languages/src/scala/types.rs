//! Written types and generic parameters.

use hir_lite::facts::TypeRef;
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "type_identifier" | "stable_type_identifier" | "generic_type" => {
            let args = all_within(b, node.field("type_arguments"));
            b.type_path(&segments(node), args)
        }
        "function_type" => {
            let params = all_within(b, node.field("parameter_types"));
            TypeRef::function(params, in_field(b, node, "return_type"))
        }
        "tuple_type" => TypeRef::Tuple(all_within(b, Some(node)).into()),
        "singleton_type" if node.text() == "this.type" => TypeRef::SelfType,
        "compound_type" | "infix_type" => TypeRef::any_of(all_within(b, Some(node))),
        "lazy_parameter_type" | "repeated_parameter_type" | "annotated_type" | "upper_bound" => {
            node.first().map(|inner| lower(b, inner)).unwrap_or_default()
        }
        _ => TypeRef::Unknown,
    }
}

pub(super) fn in_field(b: &mut Builder<'_>, node: Node<'_>, field: &'static str) -> TypeRef {
    node.field(field).map(|ty| lower(b, ty)).unwrap_or_default()
}

pub(super) fn all_within(b: &mut Builder<'_>, list: Option<Node<'_>>) -> Vec<TypeRef> {
    list.into_iter().flat_map(Node::children).map(|ty| lower(b, ty)).collect()
}

/// The names of a dotted path, without type arguments.
pub(super) fn segments(path: Node<'_>) -> Vec<Token<'_>> {
    match path.kind() {
        "identifier" | "type_identifier" => vec![path.into()],
        "stable_identifier" | "stable_type_identifier" | "generic_type" => {
            path.children().flat_map(segments).collect()
        }
        _ => Vec::new(),
    }
}

/// A parameter's bound follows its name, in the list or inside a mark of variance.
pub(super) fn generics(b: &mut Builder<'_>, declaration: Node<'_>) {
    let listed = declaration.children_of("type_parameters").flat_map(Node::children);
    let parts = listed.flat_map(|part| {
        let is_marked = part.kind().ends_with("variant_type_parameter");
        std::iter::once(part).chain(part.children().filter(move |_| is_marked))
    });
    let mut name = "";
    for part in parts {
        if part.field_name() == "name" {
            name = part.text();
            b.generic(name, TypeRef::Unknown);
        } else if part.kind() == "upper_bound" {
            let bound = lower(b, part);
            b.generic(name, bound);
        }
    }
}
