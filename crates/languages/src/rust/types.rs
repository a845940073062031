//! Rust's written types, paths and generics.

use hir_lite::Name;
use hir_lite::facts::{ExprId, ItemId, TypeRef, Want};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

pub(super) fn lower(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier" => {
            path(b, node, Vec::new())
        }
        "generic_type" | "generic_type_with_turbofish" => {
            let args = arguments(b, node);
            node.field("type").map_or(TypeRef::Unknown, |name| path(b, name, args))
        }
        "primitive_type" => TypeRef::builtin(node.text(), []),
        "reference_type" | "pointer_type" | "higher_ranked_trait_bound" | "type_binding" => {
            lower_field(b, node, "type")
        }
        "abstract_type" | "dynamic_type" => lower_field(b, node, "trait"),
        "array_type" => TypeRef::builtin("Slice", [lower_field(b, node, "element")]),
        "tuple_type" | "unit_type" => {
            let mut elements: Vec<_> = node.children().map(|element| lower(b, element)).collect();
            match elements.as_mut_slice() {
                [only] if !node.has(",") => std::mem::take(only),
                _ => TypeRef::Tuple(elements.into()),
            }
        }
        "function_type" => {
            let parameters = node.field("parameters").into_iter().flat_map(Node::children);
            let params = parameters
                .map(|parameter| {
                    lower(
                        b,
                        parameter
                            .field("type")
                            .filter(|_| parameter.kind() == "parameter")
                            .unwrap_or(parameter),
                    )
                })
                .collect();
            TypeRef::function(params, lower_field(b, node, "return_type"))
        }
        "bounded_type" | "trait_bounds" | "bracketed_type" | "qualified_type" => {
            TypeRef::any_of(node.children().map(|part| lower(b, part)))
        }
        _ => TypeRef::Unknown,
    }
}

pub(super) fn lower_field(b: &mut Builder<'_>, node: Node<'_>, field: &'static str) -> TypeRef {
    node.field(field).map_or(TypeRef::Unknown, |ty| lower(b, ty))
}

/// The type arguments of `node`. A binding such as `Item = T` counts as one more.
pub(super) fn arguments(b: &mut Builder<'_>, node: Node<'_>) -> Vec<TypeRef> {
    let arguments = node.field("type_arguments").into_iter().flat_map(Node::children);
    arguments
        .filter(|argument| argument.kind() != "lifetime")
        .map(|argument| lower(b, argument))
        .collect()
}

fn path(b: &mut Builder<'_>, node: Node<'_>, args: Vec<TypeRef>) -> TypeRef {
    match (node.text(), node.field("path"), node.field("name")) {
        ("Self", ..) => TypeRef::SelfType,
        ("_", ..) => TypeRef::Unknown,
        (_, Some(owner), Some(name)) if is_type(b, owner) => {
            TypeRef::Member(Box::new(lower(b, owner)), Name::new(name.text()))
        }
        _ => {
            let mut segments = Vec::new();
            push_segments(node, &mut segments);
            b.type_path(&segments, args)
        }
    }
}

/// A path in an expression or a pattern.
pub(super) fn value_path(b: &mut Builder<'_>, node: Node<'_>, want: Want) -> ExprId {
    let base = match node.field("path") {
        _ if is_all_super(node) => return b.free_name(node, want),
        Some(owner) if is_type(b, owner) => type_as_value(b, owner),
        Some(owner) => value_path(b, owner, Want::Type),
        None if node.text() == "Self" => return type_as_value(b, node),
        None => return b.free_name(node.field("name").unwrap_or(node), want),
    };
    node.field("name").map_or(ExprId::UNKNOWN, |name| b.member_wanting(base, name, want))
}

fn type_as_value(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let ty = lower(b, node);
    b.typed(TypeRef::Static(Box::new(ty)))
}

/// Whether the start of a path is plainly a type, rather than a name to look up.
fn is_type(b: &Builder<'_>, node: Node<'_>) -> bool {
    match node.kind() {
        "bracketed_type" | "generic_type" => true,
        "identifier" if node.text() == "Self" => true,
        "identifier" if node.text().starts_with(char::is_uppercase) => {
            declaring(b, node.text()).is_some()
        }
        _ => node.field("path").is_some_and(|owner| is_type(b, owner)),
    }
}

pub(super) fn push_segments<'s>(path: Node<'s>, segments: &mut Vec<Token<'s>>) {
    if is_all_super(path) {
        return segments.push(path.into());
    }
    if let Some(outer) = path.field("path") {
        push_segments(outer, segments);
    }
    segments.push(path.field("name").unwrap_or(path).into());
}

fn is_all_super(path: Node<'_>) -> bool {
    path.text().split("::").all(|segment| segment == "super")
}

/// `Queue` of `&mut hir_lite::Queue<T>`.
pub(super) fn bare_name(ty: Node<'_>) -> Token<'_> {
    let inner = ["type", "trait", "name"].into_iter().find_map(|field| ty.field(field));
    inner.or(ty.first().filter(|_| ty.kind() == "bounded_type")).map_or(ty.into(), bare_name)
}

/// Declares the generic parameters of the current definition, with the bounds of its `where`.
pub(super) fn generics(b: &mut Builder<'_>, item: Node<'_>) {
    let parameters = item.field("type_parameters").into_iter().flat_map(Node::children);
    let parameters = parameters
        .filter(|parameter| matches!(parameter.kind(), "type_parameter" | "const_parameter"));
    let named =
        parameters.filter_map(|parameter| Some((parameter.field("name")?.text(), parameter)));
    // A bound may mention a later parameter.
    named.clone().for_each(|(name, _)| b.generic(name, TypeRef::Unknown));
    for (name, parameter) in named {
        let bound = lower_field(b, parameter, "bounds");
        b.generic(name, bound);
    }
    for predicate in item.child("where_clause").into_iter().flat_map(Node::children) {
        let bound = lower_field(b, predicate, "bounds");
        let Some(bounded) = predicate.field("left").map(Node::text) else { continue };
        // A method's bound on its impl's parameter goes to the impl, whose fields have that type.
        if let Some(owner) = declaring(b, bounded) {
            b.within(owner, |b| b.generic(bounded, bound));
        }
    }
}

/// The enclosing definition that has a generic parameter of this name.
fn declaring(b: &Builder<'_>, name: &str) -> Option<ItemId> {
    let name = Name::new(name);
    b.enclosing(|item| item.generics.iter().any(|generic| generic.name == name))
}
