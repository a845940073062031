//! Import statements, and the modules that they name.

use base_db::{Db, File};
use hir_lite::facts::{Origin, Reach};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};
use hir_lite::{Def, Module, Name, paths, places};

const INIT: &str = "__init__";
/// Folders that projects put on the module path.
const SOURCE_FOLDERS: &[&str] = &["src", "lib"];

/// `import a.b`, `import a.b as c`.
pub(super) fn import(b: &mut Builder<'_>, node: Node<'_>) {
    for imported in node.fields("name") {
        let (module, binding) = match imported.field("alias") {
            Some(alias) => (imported.field("name"), Some(alias)),
            None => (imported.first(), imported.first()),
        };
        if let (Some(module), Some(binding)) = (module, binding) {
            bind(b, binding.text(), module.text(), &[]);
        }
    }
}

/// `from a import b as c`, `from . import *`.
pub(super) fn import_from(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(module) = node.field("module_name") else { return };
    if node.has("wildcard_import") {
        b.import(None, Origin::Specifier(module.text().into()), &[], Reach::Both);
    }
    for imported in node.fields("name") {
        let name = imported.field("name").unwrap_or(imported);
        bind(b, imported.field("alias").unwrap_or(name).text(), module.text(), &[name.into()]);
    }
}

fn bind(b: &mut Builder<'_>, binding: &str, module: &str, path: &[Token<'_>]) {
    b.import(Some(binding), Origin::Specifier(module.into()), path, Reach::Both);
}

pub(super) fn resolve(db: &dyn Db, from: File, specifier: &str) -> Option<Module> {
    let path = from.path(db);
    let dotted = specifier.trim_start_matches('.');
    let segments: Vec<_> =
        dotted.split('.').map(str::trim).filter(|segment| !segment.is_empty()).collect();
    let below = |root: &str| {
        let start = package(db, places::folder_name(root));
        segments.iter().try_fold(start, |module, segment| submodule(db, module, Name::new(segment)))
    };
    if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
        return below(paths::ancestors(path).nth(levels)?);
    }
    // A folder without `__init__.py` may share its name with an installed package, so it comes last.
    let found: Vec<_> =
        search_path(db, path, segments.first()?).iter().filter_map(|root| below(root)).collect();
    found.iter().find(|module| matches!(module, Module::Item(_))).or(found.first()).copied()
}

/// The folders that an absolute import may start from: those around the file that are no packages,
/// their source folders, and wherever else a top-level package of that name is.
fn search_path(db: &dyn Db, path: &str, top_level: &str) -> Vec<String> {
    let is_package =
        |folder: &str| module_file(db, places::folder_name(folder), Name::new(INIT)).is_some();
    let mut roots = Vec::new();
    for folder in paths::ancestors(path).filter(|folder| folder.is_empty() || !is_package(folder)) {
        roots.push(folder.to_owned());
        roots.extend(SOURCE_FOLDERS.iter().filter_map(|source| paths::join(folder, source)));
    }
    let mut elsewhere: Vec<_> = places::files_in_folders_named(db, top_level)
        .into_iter()
        .map(|file| file.path(db))
        .filter(|init| paths::stem(init) == INIT)
        .map(|init| paths::folder(paths::folder(init)))
        .filter(|root| !is_package(root) && !root.split('/').any(hir_lite::is_test_folder))
        .collect();
    elsewhere.sort_by_key(|root| paths::distance(path, root));
    roots.extend(elsewhere.into_iter().map(str::to_owned));
    roots
}

pub(super) fn submodule(db: &dyn Db, parent: Module, name: Name) -> Option<Module> {
    let folder = match parent {
        Module::Folder(folder) => folder,
        Module::Item(def) if paths::stem(def.file.path(db)) == INIT => {
            places::folder_name(paths::folder(def.file.path(db)))
        }
        Module::Item(_) | Module::Namespace { .. } => return None,
    };
    let inner = folder.join(name);
    let file = module_file(db, inner, Name::new(INIT)).or_else(|| module_file(db, folder, name));
    file.map(|file| Module::Item(Def::root(file)))
        .or_else(|| places::folder_exists(db, inner).then_some(Module::Folder(inner)))
}

fn package(db: &dyn Db, folder: Name) -> Module {
    module_file(db, folder, Name::new(INIT))
        .map_or(Module::Folder(folder), |init| Module::Item(Def::root(init)))
}

/// By path, so `x.py` comes before its stub `x.pyi`.
fn module_file(db: &dyn Db, folder: Name, stem: Name) -> Option<File> {
    let is_python =
        |file: &File| file.language(db).is_some_and(|language| language.0 == super::SPEC.name);
    places::files_with_stem(db, folder, stem).into_iter().find(is_python)
}
