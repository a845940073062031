//! Written types and generic parameters.

use hir_lite::Name;
use hir_lite::facts::TypeRef;
use hir_lite::lower::Builder;
use hir_lite::syntax::Node;

use super::identifier;

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "user_type" => path(b, node),
        "array_type" => TypeRef::builtin("Array", [within(b, node)]),
        "dictionary_type" => TypeRef::builtin("Dictionary", all_within(b, node)),
        "protocol_composition_type" => TypeRef::any_of(all_within(b, node)),
        "metatype" => TypeRef::Static(Box::new(within(b, node))),
        "tuple_type" => tuple(b, node),
        "function_type" => {
            let params = match node.field("params") {
                Some(list) if list.kind() == "tuple_type" => {
                    list.children().map(|item| within(b, item)).collect()
                }
                single => single.map(|ty| lower(b, ty)).into_iter().collect(),
            };
            TypeRef::function(params, result(b, node))
        }
        _ => within(b, node),
    }
}

fn path(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    let segments: Vec<_> = node.children_of("type_identifier").map(identifier).collect();
    let mut args = node
        .children_of("type_arguments")
        .last()
        .map(|list| all_within(b, list))
        .unwrap_or_default();
    let (segments, is_metatype) = match segments.as_slice() {
        [instance @ .., last] if last.text == "Type" && !instance.is_empty() => (instance, true),
        all => (all, false),
    };
    let ty = match segments {
        [only] if only.text == "Optional" && args.len() == 1 => args.swap_remove(0),
        [first, members @ ..] if first.text == "Self" => {
            members.iter().fold(TypeRef::SelfType, |owner, member| {
                TypeRef::Member(Box::new(owner), Name::new(member.text))
            })
        }
        _ => b.type_path(segments, args),
    };
    if is_metatype { TypeRef::Static(Box::new(ty)) } else { ty }
}

/// Labelled elements can be named as well as counted.
fn tuple(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    let mut elements: Vec<_> = node.children().map(|item| within(b, item)).collect();
    if elements.len() == 1 {
        return elements.swap_remove(0);
    }
    let label =
        |item: Node<'_>| item.child("simple_identifier").map(|label| Name::new(label.text()));
    let labelled: Box<[_]> = node
        .children()
        .zip(&elements)
        .filter_map(|(item, ty)| Some((label(item)?, ty.clone())))
        .collect();
    let record = if labelled.is_empty() { TypeRef::Unknown } else { TypeRef::Record(labelled) };
    TypeRef::any_of([TypeRef::Tuple(elements.into()), record])
}

/// The type that is written directly inside a node, if any.
pub(super) fn within(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    node.children().find(|&child| is_type(child)).map(|ty| lower(b, ty)).unwrap_or_default()
}

fn all_within(b: &mut Builder<'_>, node: Node<'_>) -> Vec<TypeRef> {
    node.children().filter(|&child| is_type(child)).map(|ty| lower(b, ty)).collect()
}

/// The type after `->`.
pub(super) fn result(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    let ty =
        node.all_children().skip_while(|child| child.kind() != "->").find(|&child| is_type(child));
    ty.map(|ty| lower(b, ty)).unwrap_or_default()
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "user_type"
            | "optional_type"
            | "array_type"
            | "dictionary_type"
            | "function_type"
            | "tuple_type"
            | "opaque_type"
            | "existential_type"
            | "protocol_composition_type"
            | "metatype"
    )
}

/// Declares the type parameters of a declaration, with the bounds of its `where` clause.
pub(super) fn generics(b: &mut Builder<'_>, declaration: Node<'_>) {
    for parameter in declaration.child("type_parameters").into_iter().flat_map(Node::children) {
        if let Some(name) = parameter.child("type_identifier") {
            let bound = within(b, parameter);
            b.generic(name.text(), bound);
        }
    }
    for constraint in declaration
        .child("type_constraints")
        .into_iter()
        .flat_map(Node::children)
        .filter_map(Node::first)
    {
        let bound = within(b, constraint);
        match constraint.field("constrained_type").map(Node::text) {
            Some("Self") => {
                let (this, bound) = (b.this(), b.typed(bound));
                let constrained = b.both(this, bound);
                b.implicit_receiver(constrained);
            }
            Some(name) if !name.contains('.') => b.generic(name, bound),
            _ => {}
        }
    }
}
