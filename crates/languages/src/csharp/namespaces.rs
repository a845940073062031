//! Namespaces and `using` directives.

use base_db::{Db, File};
use hir_lite::facts::{Kind, Origin, Reach};
use hir_lite::index::{self, Key};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};
use hir_lite::{ItemRef, Module, Name, paths};

use super::{SPEC, items, types};

/// A file keeps its global directives in a namespace that no source can spell, which the index finds.
const GLOBAL_USINGS: &str = "global using";

/// `namespace A.B` is `B` inside `A`.
pub(super) fn namespace(b: &mut Builder<'_>, node: Node<'_>) {
    let segments = node.field("name").map(types::segments).unwrap_or_default();
    let innermost = segments.into_iter().fold(b.current(), |outer, segment| {
        b.add_item(outer, Kind::Namespace, segment, node.range())
    });
    b.within(innermost, |b| items::members(b, node.field("body").unwrap_or(node)));
}

pub(super) fn using(b: &mut Builder<'_>, node: Node<'_>) {
    if !node.has("global") {
        return import(b, node, Reach::Inside);
    }
    let holder = b.defined(b.current(), GLOBAL_USINGS);
    let name = Token::implied(GLOBAL_USINGS, node);
    let holder =
        holder.unwrap_or_else(|| b.add_item(b.current(), Kind::Namespace, name, node.range()));
    b.within(holder, |b| {
        b.cover(node);
        import(b, node, Reach::Outside);
    });
}

fn import(b: &mut Builder<'_>, node: Node<'_>, reach: Reach) {
    let path = node.children().last().map(types::segments).unwrap_or_default();
    if path.is_empty() {
        return;
    }
    let alias = node.field("name").map(Node::text);
    b.import(alias, Origin::Global, &path, reach);
    // Inside a namespace, the path may start at any namespace around it.
    if b.kind() == Kind::Namespace && reach == Reach::Inside && alias.is_none() {
        b.without_sites(|b| b.import(None, Origin::Scope, &path, reach));
    }
}

/// The global directives of the projects around a file.
pub(super) fn global_usings(db: &dyn Db, file: File) -> Vec<Module> {
    let name = Name::new(GLOBAL_USINGS);
    let mut holders = index::files_with(db, Key::Opens(SPEC.global_namespace().join(name)));
    holders.retain(|holder| {
        let folder = paths::folder(holder.path(db));
        let project =
            if paths::file_name(folder) == "Properties" { paths::folder(folder) } else { folder };
        paths::ancestors(file.path(db)).any(|around| around == project)
    });
    let items =
        holders.into_iter().flat_map(|holder| ItemRef::root(db, holder).file_items_named(name));
    items.map(|item| Module::Item(item.def())).collect()
}
