//! Namespaces and `using` directives.

use base_db::{Db, File};
use hir_lite::facts::{Kind, Origin, Reach};
use hir_lite::index::{self, Key};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};
use hir_lite::{ItemRef, Module, Name, paths, places};

use super::{SPEC, items, types};

/// A file keeps its global directives in a namespace that no source can spell, which the index finds.
const GLOBAL_USINGS: &str = "global using";

/// MSBuild reads the nearest into every project below it.
const SHARED_SETTINGS: &str = "Directory.Build.props";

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

/// The namespaces that a file's project imports for it, in code and in its project files.
#[base_db::query(capacity = 1024)]
pub(super) fn global_usings(db: &dyn Db, file: File) -> Vec<Module> {
    let project = project_of(db, file);
    let shared = places::file_above(db, file.path(db), SHARED_SETTINGS);
    let mut modules = global_directives(db, file, project);
    modules.extend(project.into_iter().chain(shared).flat_map(|it| using_items(db, it)));
    modules
}

pub(super) fn is_project_file(file_name: &str) -> bool {
    file_name.ends_with(".csproj") || file_name == SHARED_SETTINGS
}

fn project_of(db: &dyn Db, file: File) -> Option<File> {
    paths::ancestors(file.path(db)).find_map(|folder| project_in(db, folder.to_owned(), ()))
}

#[base_db::query(returns(copy))]
fn project_in(db: &dyn Db, folder: String, _: ()) -> Option<File> {
    places::files_in(db, &folder).into_iter().find(|file| file.path(db).ends_with(".csproj"))
}

/// The namespaces of `<Using Include="A.B" />`.
#[base_db::query]
fn using_items(db: &dyn Db, project: File) -> Vec<Module> {
    let namespace = |item: &str| {
        let (path, rest) = item.split_once('"')?;
        let is_alias = rest.split('>').next()?.contains("Alias");
        let name = path.split('.').map(Name::new).fold(SPEC.global_namespace(), Name::join);
        (!is_alias).then_some(Module::Namespace { name, beside: None })
    };
    base_db::file_text(db, project)
        .split("<Using Include=\"")
        .skip(1)
        .filter_map(namespace)
        .collect()
}

/// Without a project file, a directive applies in and below the folder of its own file.
fn global_directives(db: &dyn Db, file: File, project: Option<File>) -> Vec<Module> {
    let name = Name::new(GLOBAL_USINGS);
    let mut holders = index::files_with(db, Key::Opens(SPEC.global_namespace().join(name)));
    holders.retain(|&holder| {
        if project.is_some() {
            return project_of(db, holder) == project;
        }
        let folder = paths::folder(holder.path(db));
        let top =
            if paths::file_name(folder) == "Properties" { paths::folder(folder) } else { folder };
        paths::ancestors(file.path(db)).any(|around| around == top)
    });
    let items =
        holders.into_iter().flat_map(|holder| ItemRef::root(db, holder).file_items_named(name));
    items.map(|item| Module::Item(item.def())).collect()
}
