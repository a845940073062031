//! From the matches of a tags query to definitions and sites.

use std::cmp::Reverse;

use hir_lite::facts::{ExprId, ItemId, Kind, TextRange, TypeRef, Want};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Tag, Token};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Definition(Kind),
    Call,
    Reference,
}

const ROLES: &[(&str, Role)] = &[
    ("function", Role::Definition(Kind::Function)),
    ("macro", Role::Definition(Kind::Macro)),
    ("namespace", Role::Definition(Kind::Module)),
    ("class", Role::Definition(Kind::Class)),
    ("struct", Role::Definition(Kind::Struct)),
    ("enum", Role::Definition(Kind::Enum)),
    ("interface", Role::Definition(Kind::Interface)),
    ("type", Role::Definition(Kind::TypeAlias)),
    ("constant", Role::Definition(Kind::Constant)),
    ("variable", Role::Definition(Kind::Variable)),
    ("call", Role::Call),
    ("reference", Role::Reference),
];

struct Marked<'t> {
    role: Role,
    range: TextRange,
    name: Token<'t>,
    /// What the name belongs to. A module is wanted as a type, and a receiver as a value.
    qualifier: Option<(&'t str, Want)>,
}

pub(super) fn lower(b: &mut Builder<'_>, tags: &[Tag]) {
    let mut tags: Vec<_> = tags.iter().collect();
    // Of the patterns that match one name, the first has it.
    tags.sort_by_key(|tag| tag.pattern);
    let mut names = FxHashSet::default();
    let mut marks: Vec<_> =
        tags.into_iter().filter_map(|tag| Marked::read(b.text(), tag)).collect();
    marks.retain(|mark| names.insert(mark.name.range.start));
    marks.sort_by_key(|mark| (mark.range.start, Reverse(mark.range.end), mark.name.range.start));

    let mut open: Vec<(ItemId, TextRange)> = Vec::new();
    let mut closed = None;
    for mark in marks {
        while let Some((item, _)) = open.pop_if(|(_, range)| range.end <= mark.range.start) {
            closed = Some(item);
        }
        let parent = open.last().map_or(ItemId::ROOT, |&(item, _)| item);
        match mark.role {
            Role::Definition(kind) => {
                let item = b.within(parent, |b| define(b, kind, &mark, closed));
                open.extend(item.map(|item| (item, mark.range)));
            }
            Role::Call | Role::Reference => b.within(parent, |b| use_name(b, &mark)),
        }
    }
}

/// The clauses of one function follow each other, and make one definition.
fn define(
    b: &mut Builder<'_>,
    kind: Kind,
    mark: &Marked<'_>,
    last: Option<ItemId>,
) -> Option<ItemId> {
    let parent = b.current();
    let kind = match kind {
        Kind::Function if b.kind().is_type() => Kind::Method,
        _ if kind.is_value() && b.in_code() => return None,
        _ => kind,
    };
    let continued = last.filter(|&last| {
        let last = b.item_at(last);
        kind.is_callable()
            && (last.kind, last.parent) == (kind, parent)
            && last.text == mark.name.text
    });
    if let Some(item) = continued {
        b.within(item, |b| b.cover(mark.range));
        return Some(item);
    }
    Some(b.define(kind, mark.name, mark.range, |b| {
        if let Some((owner, _)) = mark.qualifier {
            b.receiver(TypeRef::Unknown, owner);
        }
    }))
}

fn use_name(b: &mut Builder<'_>, mark: &Marked<'_>) {
    let base = mark.qualifier.map_or(ExprId::UNKNOWN, |(name, want)| b.implied_name(name, want));
    let named = b.member(base, mark.name);
    if mark.role == Role::Call {
        b.call(named, Vec::new());
    }
}

impl<'t> Marked<'t> {
    fn read(text: &'t str, tag: &Tag) -> Option<Marked<'t>> {
        let token =
            |capture| tag.capture(capture).map(|range| Token { text: range.slice(text), range });
        let (role, range) =
            ROLES.iter().find_map(|&(name, role)| Some((role, tag.capture(name)?)))?;
        let (path, name) = split_path(token("name")?);
        let module = token("module").or(path).map(|module| (module, Want::Type));
        let qualifier = module.or(token("receiver").map(|receiver| (receiver, Want::Value)));
        let qualifier = qualifier.map(|(qualifier, want)| (split_path(qualifier).1.text, want));
        (!name.text.is_empty()).then_some(Marked { role, range, name, qualifier })
    }
}

/// `A::B` and `c` from `A::B::c`. In R a dot is part of a name, which then starts in lower case.
fn split_path(path: Token<'_>) -> (Option<Token<'_>>, Token<'_>) {
    let path = path.strip_suffix(".").unwrap_or(path);
    let separator = if path.text.contains("::") { "::" } else { "." };
    match path.text.rfind(separator).filter(|_| path.text.starts_with(char::is_uppercase)) {
        Some(at) => (Some(path.split_at(at).0), path.split_at(at + separator.len()).1),
        None => (None, path),
    }
}
