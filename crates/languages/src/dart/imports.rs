//! Libraries, their parts, and the packages that `pubspec.yaml` names.

use base_db::{Db, File};
use hir_lite::facts::{Origin, Reach};
use hir_lite::lower::Builder;
use hir_lite::syntax::Node;
use hir_lite::{ItemRef, paths, places};

pub(super) const MANIFEST: &str = "pubspec.yaml";

/// The specifier of `part of name;`, which gives no path.
const OWN_LIBRARY: &str = "library:";

pub(super) fn directives(b: &mut Builder<'_>, root: Node<'_>) {
    // A part sees its library from outside, and must see what that imports.
    let imports = if root.has("part_directive") { Reach::Both } else { Reach::Inside };
    for directive in root.children() {
        match (directive.kind(), directive.first()) {
            ("part_directive", _) => import(b, directive, Reach::Both),
            ("part_of_directive", _) => import(b, directive, Reach::Inside),
            ("import_or_export", Some(export)) if export.kind() == "library_export" => {
                import(b, export, Reach::Outside)
            }
            ("import_or_export", Some(inner)) => {
                inner.children_of("import_specification").for_each(|it| import(b, it, imports))
            }
            _ => {}
        }
    }
}

fn import(b: &mut Builder<'_>, node: Node<'_>, reach: Reach) {
    let uri = node.descendants().find(|part| part.kind() == "uri");
    let uri = uri.map_or(OWN_LIBRARY, |uri| uri.text().trim_matches(['"', '\'']));
    let origin = Origin::Specifier(uri.into());
    let shown = node.children_of("combinator").find(|combinator| combinator.has("show"));
    match (node.field("alias"), shown) {
        (None, Some(shown)) => shown.children().for_each(|name| {
            b.import(Some(name.text()), origin.clone(), &[name.into()], reach);
        }),
        (alias, _) => _ = b.import(alias.map(Node::text), origin, &[], reach),
    }
}

pub(super) fn resolve(db: &dyn Db, from: File, uri: &str) -> Option<File> {
    let path = from.path(db);
    if uri == OWN_LIBRARY {
        return library_of(db, from);
    }
    let Some(inside) = uri.strip_prefix("package:") else {
        return places::file_at(db, &paths::join(paths::folder(path), uri)?);
    };
    let (package, rest) = inside.split_once('/')?;
    let namesakes = packages(db).iter().filter(|(name, _)| name == package);
    let manifest =
        namesakes.map(|(_, it)| it.path(db)).min_by_key(|it| paths::distance(path, it))?;
    places::file_at(db, &paths::join(paths::folder(manifest), &format!("lib/{rest}"))?)
}

fn library_of(db: &dyn Db, part: File) -> Option<File> {
    let path = part.path(db);
    let mut nearby = paths::ancestors(path).flat_map(|folder| places::files_in(db, folder));
    nearby.find(|&library| {
        let folder = paths::folder(library.path(db));
        ItemRef::root(db, library).tree.imports.iter().any(|import| match &import.origin {
            Origin::Specifier(uri) => paths::join(folder, uri).is_some_and(|it| it == path),
            _ => false,
        })
    })
}

#[base_db::query]
fn packages(db: &dyn Db) -> Vec<(String, File)> {
    let named = |manifest| {
        let text = base_db::file_text(db, manifest);
        let name = text.lines().find_map(|line| line.strip_prefix("name:"))?;
        Some((name.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned(), manifest))
    };
    places::files_named(db, MANIFEST).into_iter().filter_map(named).collect()
}
