//! The types that JavaScript states in JSDoc comments.

use hir_lite::Name;
use hir_lite::facts::TypeRef;
use hir_lite::syntax::Node;

use super::script::Script;
use crate::doc_comment::{DocComment, MAX_TYPE_NESTING, split_outside_brackets};

pub(super) struct Doc<'t>(Option<DocComment<'t>>);

impl<'t> Script<'_, 't> {
    /// The comment on the statement or member that `node` is the point of.
    pub(super) fn doc(&self, node: Node<'_>) -> Doc<'t> {
        let holds = |outer: &Node<'_>| {
            matches!(
                outer.kind(),
                "variable_declarator"
                    | "lexical_declaration"
                    | "variable_declaration"
                    | "export_statement"
                    | "assignment_expression"
                    | "pair"
                    | "field_definition"
            )
        };
        let outermost = || {
            std::iter::successors(Some(node), |inner| inner.parent().filter(holds))
                .last()
                .unwrap_or(node)
        };
        Doc((!self.state.is_typed).then(|| DocComment::above(self.text(), outermost())))
    }
}

impl Doc<'_> {
    pub(super) fn parameter(&self, name: &str) -> TypeRef {
        let is_named = |rest: &str| {
            rest.trim_start_matches([' ', '[']).split([' ', ']', '=']).next() == Some(name)
        };
        self.typed("@param")
            .find(|(_, rest)| is_named(rest))
            .map(|(ty, _)| parse(ty, 0))
            .unwrap_or_default()
    }

    pub(super) fn result(&self) -> TypeRef {
        self.typed("@returns")
            .chain(self.typed("@return"))
            .next()
            .map(|(ty, _)| parse(ty, 0))
            .unwrap_or_default()
    }

    pub(super) fn variable(&self) -> TypeRef {
        self.typed("@type").next().map(|(ty, _)| parse(ty, 0)).unwrap_or_default()
    }

    /// The type in braces after each use of a tag, and what follows it.
    fn typed(&self, tag: &'static str) -> impl Iterator<Item = (&str, &str)> {
        let rests = self.0.into_iter().flat_map(move |comment| comment.tagged(tag));
        rests.filter_map(|rest| rest.text.trim_start().strip_prefix('{')?.split_once('}'))
    }
}

fn parse(text: &str, depth: usize) -> TypeRef {
    let alternatives = split_outside_brackets(text, '|').filter(|_| depth < MAX_TYPE_NESTING);
    TypeRef::any_of(
        alternatives.map(|part| parse_one(part.trim_matches([' ', '?', '!', '=']), depth + 1)),
    )
}

fn parse_one(text: &str, depth: usize) -> TypeRef {
    if let Some(element) = text.strip_suffix("[]") {
        return TypeRef::builtin("Array", [parse(element, depth)]);
    }
    let (name, args) =
        text.strip_suffix('>').and_then(|rest| rest.split_once('<')).unwrap_or((text, ""));
    let is_class = name.contains(char::is_uppercase)
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    match name {
        "string" => TypeRef::builtin("String", []),
        "this" => TypeRef::SelfType,
        // These say nothing, and would hide what can be inferred.
        "Object" | "Function" => TypeRef::Unknown,
        _ if is_class => {
            let args = split_outside_brackets(args, ',')
                .filter(|arg| !arg.is_empty())
                .map(|arg| parse(arg, depth));
            TypeRef::Path {
                segments: name.split_terminator('.').map(Name::new).collect(),
                args: args.collect(),
            }
        }
        _ => TypeRef::Unknown,
    }
}
