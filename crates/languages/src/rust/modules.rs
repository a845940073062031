//! Rust's module tree. A file's place in it is found from the file upwards, so that naming
//! `crate` reads the files between the two and no others.

use base_db::{Db, File};
use hir_lite::facts::{Kind, Origin};
use hir_lite::index::places;
use hir_lite::{Def, ItemRef, Module, Name, paths};
use smol_str::{SmolStr, format_smolstr};

use super::manifest;

const CRATE: Name = Name::known("crate");
const SELF: Name = Name::known("self");
/// The lowering makes one name of each of these.
const SUPERS: [Name; 4] = [
    Name::known("super"),
    Name::known("super::super"),
    Name::known("super::super::super"),
    Name::known("super::super::super::super"),
];

/// Starts the specifier of a module that has a `#[path]`; no module's name can.
const EXPLICIT_PATH: char = '=';
/// The files whose submodules lie beside them, not in a folder of their name.
const FOLDER_OWNERS: [&str; 3] = ["mod.rs", "lib.rs", "main.rs"];
/// Every file directly in one of these folders of a package starts a crate.
const TARGET_FOLDERS: [&str; 4] = ["tests", "benches", "examples", "src/bin"];
/// Far deeper than any module tree; `#[path]` can make a cycle.
const MAX_DEPTH: usize = 64;

/// The specifier of `mod name;`.
pub(super) fn specifier(name: &str, path: Option<&str>) -> SmolStr {
    path.map_or_else(|| name.into(), |path| format_smolstr!("{EXPLICIT_PATH}{path}"))
}

pub(super) fn of_file(file: File) -> Module {
    Module::Item(Def::root(file))
}

/// The file of a `mod` declaration in `scope`.
pub(super) fn declared_file(db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<File> {
    let path = scope.file.path(db);
    let modules = scope.ancestors().filter(|item| item.kind == Kind::Module);
    let inline = modules.fold(String::new(), |inner, module| format!("{}/{inner}", module.text));
    let beside = |relative: &str| {
        places::file_at(db, &paths::join(paths::folder(path), &format!("{inline}{relative}"))?)
    };
    let below = |relative: &str| {
        places::file_at(
            db,
            &paths::join(path.strip_suffix(".rs")?, &format!("{inline}{relative}"))?,
        )
    };
    // Crate roots and `#[path]` files own their folder under any name, so both places are tried.
    let find = |relative: &str| {
        let nested =
            if FOLDER_OWNERS.contains(&paths::file_name(path)) { None } else { below(relative) };
        nested.or_else(|| beside(relative))
    };
    match specifier.strip_prefix(EXPLICIT_PATH) {
        Some(explicit) if inline.is_empty() => beside(explicit),
        Some(explicit) => find(explicit),
        None => find(&format!("{specifier}.rs")).or_else(|| find(&format!("{specifier}/mod.rs"))),
    }
}

/// What the first segment of a path means when no scope has it: a keyword or another crate.
pub(super) fn path_root(db: &dyn Db, scope: ItemRef<'_>, name: Name) -> Option<Module> {
    if let Some(further) = SUPERS.iter().position(|&known| known == name) {
        let around = std::iter::successors(Some(module_around(scope).def()), |&module| {
            parent(db, module.item(db))
        });
        return around.skip(1).nth(further).map(Module::Item);
    }
    match name {
        CRATE => Some(of_file(crate_root(db, scope.file))),
        SELF => Some(Module::Item(module_around(scope).def())),
        _ => other_crate(db, scope.file, name).or_else(|| from_crate_root(db, scope.file, name)),
    }
}

fn other_crate(db: &dyn Db, from: File, name: Name) -> Option<Module> {
    let packages = manifest::visible_packages(db, manifest::around(db, from)?);
    let &(_, package) = packages.iter().find(|&&(known, _)| known == name)?;
    manifest::library_root(db, package).map(of_file)
}

/// What the crate's root names for all its modules: `extern crate a as b`, and in 2015 each `mod`.
fn from_crate_root(db: &dyn Db, from: File, name: Name) -> Option<Module> {
    let is_2015 = manifest::read(db, manifest::around(db, from)?).has_absolute_paths;
    let root = ItemRef::root(db, crate_root(db, from));
    let mut imports = root.tree.imports.iter().filter(|import| import.scope == root.id);
    let import = imports.find(|import| import.binding == Some(name))?;
    match (&import.origin, &*import.path) {
        (Origin::Specifier(module), _) if is_2015 => declared_file(db, root, module).map(of_file),
        (Origin::Scope, &[original]) => other_crate(db, from, original),
        _ => None,
    }
}

fn module_around(scope: ItemRef<'_>) -> ItemRef<'_> {
    scope.ancestors().find(|item| matches!(item.kind, Kind::Module | Kind::File)).unwrap_or(scope)
}

fn parent(db: &dyn Db, module: ItemRef<'_>) -> Option<Def> {
    let inline = module.parent().map(|outer| module_around(outer).def());
    inline.or_else(|| declaring_module(db, module.file))
}

/// A file that nothing visibly declares, since a macro does, counts to its package's library.
#[base_db::query(returns(copy))]
fn crate_root(db: &dyn Db, file: File) -> File {
    let upwards = std::iter::successors(Some(file), |&file| Some(declaring_module(db, file)?.file));
    let top = upwards.take(MAX_DEPTH).last().unwrap_or(file);
    if is_crate_root(db, top) {
        return top;
    }
    manifest::around(db, top)
        .and_then(|manifest| manifest::library_root(db, manifest))
        .unwrap_or(top)
}

fn is_crate_root(db: &dyn Db, file: File) -> bool {
    let path = file.path(db);
    let by_manifest = |manifest: File| {
        let in_package = |relative| paths::join(paths::folder(manifest.path(db)), relative);
        manifest::library_root(db, manifest) == Some(file)
            || manifest::read(db, manifest).target_paths.iter().any(|target| target == path)
            || in_package("build.rs").as_deref() == Some(path)
            || TARGET_FOLDERS
                .into_iter()
                .any(|folder| in_package(folder).as_deref() == Some(paths::folder(path)))
    };
    matches!(paths::file_name(path), "lib.rs" | "main.rs")
        || manifest::around(db, file).is_some_and(by_manifest)
}

/// The module with the `mod` declaration of a file.
#[base_db::query(returns(copy))]
fn declaring_module(db: &dyn Db, file: File) -> Option<Def> {
    if is_crate_root(db, file) {
        return None;
    }
    let folders = || paths::ancestors(file.path(db));
    let conventional = folders().flat_map(|folder| {
        let owners = FOLDER_OWNERS.into_iter().filter_map(move |owner| paths::join(folder, owner));
        std::iter::once(format!("{folder}.rs"))
            .chain(owners)
            .filter_map(|path| places::file_at(db, &path))
    });
    let nearby = folders().take(2).flat_map(|folder| places::files_in(db, folder));
    let mut candidates = conventional
        .chain(nearby)
        .filter(|&other| other != file && other.path(db).ends_with(".rs"));
    candidates.find_map(|candidate| declaration_of(db, file, ItemRef::root(db, candidate)))
}

fn declaration_of(db: &dyn Db, file: File, root: ItemRef<'_>) -> Option<Def> {
    let path = file.path(db);
    let name = if paths::file_name(path) == "mod.rs" {
        paths::file_name(paths::folder(path))
    } else {
        paths::stem(path)
    };
    root.tree.imports.iter().find_map(|import| {
        let Origin::Specifier(specifier) = &import.origin else { return None };
        let scope = root.at(import.scope);
        let may_match = specifier == name || specifier.starts_with(EXPLICIT_PATH);
        (may_match && declared_file(db, scope, specifier) == Some(file))
            .then(|| module_around(scope).def())
    })
}
