//! The types in `---@` comments, as the Lua language server reads them.

use hir_lite::facts::{TextRange, TypeRef};
use hir_lite::syntax::Node;

/// Longer runs of comments are read from their end, so that the work stays linear.
const MAX_LINES: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Annotations<'t>(&'t str);

impl<'t> Annotations<'t> {
    pub(super) fn above(text: &'t str, statement: Node<'_>) -> Annotations<'t> {
        Annotations(TextRange { start: 0, end: statement.range().start }.slice(text))
    }

    pub(super) fn param(self, name: &str) -> TypeRef {
        let mut params = self.tagged("@param").filter_map(|rest| rest.split_once(' '));
        let found = params.find(|(param, _)| param.trim_end_matches('?') == name);
        found.map(|(_, ty)| written(ty)).unwrap_or_default()
    }

    /// That of the first such tag: `@return` or `@type`.
    pub(super) fn type_of(self, tag: &'static str) -> TypeRef {
        self.tagged(tag).last().map(written).unwrap_or_default()
    }

    /// The name after `@class`, and its parent.
    pub(super) fn class(self) -> Option<(&'t str, TypeRef)> {
        let rest = self.tagged("@class").next()?;
        let rest = rest.split_once(") ").map_or(rest, |(_, after_attribute)| after_attribute);
        let (name, parent) = rest.split_once(':').unwrap_or((rest, ""));
        Some((last_segment(name), written(parent)))
    }

    /// From the last line upwards.
    fn tagged(self, tag: &'static str) -> impl Iterator<Item = &'t str> {
        let lines = self.0.trim_end_matches([' ', '\t']).lines().rev().take(MAX_LINES);
        let comments = lines.map_while(|line| line.trim_start().strip_prefix("--"));
        comments.filter_map(move |line| {
            Some(line.trim_start_matches(['-', ' ']).strip_prefix(tag)?.trim())
        })
    }
}

fn written(ty: &str) -> TypeRef {
    let is_list = ty.split_whitespace().next().is_some_and(|word| word.ends_with("[]"));
    match last_segment(ty) {
        "" | "any" | "table" => TypeRef::Unknown,
        _ if is_list => TypeRef::Unknown,
        name => TypeRef::named(name, []),
    }
}

fn last_segment(ty: &str) -> &str {
    let mut words = ty.trim().split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    words.next().and_then(|path| path.rsplit('.').next()).unwrap_or_default()
}
