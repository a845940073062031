//! Constants as types, and the types in YARD comments.

use hir_lite::Name;
use hir_lite::facts::{TextRange, TypeRef};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use crate::doc_comment::split_outside_brackets;

/// The parts of `A::B::C`; `None` for any other expression.
pub(super) fn segments(node: Node<'_>) -> Option<Vec<Token<'_>>> {
    match node.kind() {
        "constant" => Some(vec![node.into()]),
        "scope_resolution" => {
            let mut outer = node.field("scope").map_or(Some(Vec::new()), segments)?;
            outer.push(node.field("name")?.into());
            Some(outer)
        }
        _ => None,
    }
}

/// The class that a constant names, with a site for each part.
pub(super) fn path(b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
    b.type_path(&segments(node).unwrap_or_default(), Vec::new())
}

/// The class that a text names, making no site.
pub(super) fn named(text: &str) -> TypeRef {
    let segments = text.split("::").filter(|segment| !segment.is_empty()).map(Name::new);
    TypeRef::Path { segments: segments.collect(), args: Box::default() }
}

/// The comment lines above a definition.
pub(super) struct Yard<'t>(Vec<&'t str>);

impl<'t> Yard<'t> {
    pub(super) fn above(b: &Builder<'t>, node: Node<'_>) -> Yard<'t> {
        let before = TextRange { start: 0, end: node.range().start }
            .slice(b.text())
            .trim_end_matches([' ', '\t']);
        let lines = before.strip_suffix('\n').unwrap_or_default().rsplit('\n');
        Yard(lines.map_while(|line| line.trim_start().strip_prefix('#')).map(str::trim).collect())
    }

    /// The type in `@return [Type]`, `@param name [Type]` or `@param [Type] name`.
    pub(super) fn ty(&self, tag: &str, name: Option<&str>) -> TypeRef {
        let found = self.0.iter().find_map(|line| {
            let (before, rest) = line.strip_prefix(tag)?.split_once('[')?;
            let (types, after) = rest.split_once(']')?;
            let named = before.split_whitespace().chain(after.split_whitespace()).next();
            (name.is_none() || name == named).then_some(types)
        });
        TypeRef::any_of(
            split_outside_brackets(found.unwrap_or_default(), ',').map(|text| parse(text.trim())),
        )
    }

    pub(super) fn generics(&self, b: &mut Builder<'_>) {
        for name in self.0.iter().filter_map(|line| line.strip_prefix("@generic ")) {
            b.generic(name, TypeRef::Unknown);
        }
    }
}

fn parse(text: &str) -> TypeRef {
    let class = |name: &str| {
        if name.starts_with(char::is_uppercase) { named(name) } else { TypeRef::Unknown }
    };
    match text.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some(("Array" | "Set" | "Enumerable", element)) => {
            TypeRef::builtin("Array", [class(element)])
        }
        Some((name, _)) => class(name),
        None if text == "self" => TypeRef::SelfType,
        None => class(text),
    }
}
