//! Class names and declared types.

use hir_lite::Name;
use hir_lite::facts::{ExprId, TypeRef, Want};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use super::ROOT_NAMESPACE;

/// A name that may be qualified, with a site for each segment.
pub(super) fn path(b: &mut Builder<'_>, node: Node<'_>, want: Want) -> ExprId {
    let segments: Vec<_> =
        node.descendants().filter(|part| part.kind() == "name").map(Token::from).collect();
    if !node.text().starts_with(ROOT_NAMESPACE) {
        return b.path(&segments, want);
    }
    let root = b.implied_name(ROOT_NAMESPACE, Want::Type);
    let want_at = |index: usize| if index + 1 == segments.len() { want } else { Want::Type };
    segments
        .iter()
        .enumerate()
        .fold(root, |base, (index, &segment)| b.member_wanting(base, segment, want_at(index)))
}

/// The class that a text names, making no site.
pub(super) fn named(text: &str, args: Vec<TypeRef>) -> TypeRef {
    if matches!(text, "self" | "static" | "$this") {
        return TypeRef::SelfType;
    }
    let segments = text.strip_prefix("namespace\\").unwrap_or(text).split('\\');
    let segments = segments
        .map(|segment| Name::new(if segment.is_empty() { ROOT_NAMESPACE } else { segment }));
    TypeRef::Path { segments: segments.collect(), args: args.into() }
}

pub(super) fn class_name(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    if !matches!(node.kind(), "name" | "qualified_name" | "relative_name") {
        return TypeRef::Unknown;
    }
    let ty = named(node.text(), Vec::new());
    if ty != TypeRef::SelfType {
        path(b, node, Want::Type);
    }
    ty
}

pub(super) fn ty(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    match node.kind() {
        "primitive_type" if node.text() == "static" => TypeRef::SelfType,
        "name" | "qualified_name" | "relative_name" => class_name(b, node),
        _ => TypeRef::any_of(node.children().map(|part| ty(b, part))),
    }
}

/// A doc comment can say more than the declaration, such as what an array holds, so it comes first.
pub(super) fn declared(
    b: &mut Builder<'_>,
    node: Option<Node<'_>>,
    documented: TypeRef,
) -> TypeRef {
    let written = node.map(|node| ty(b, node)).unwrap_or_default();
    if documented.is_known() && documented.name() == written.name() && written.name().is_some()
        || documented == written
    {
        return documented;
    }
    TypeRef::any_of([documented, written])
}
