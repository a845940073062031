//! From an import path to a package: through `go.mod`, or failing that by the path's own folders.

use base_db::{Db, File};
use hir_lite::facts::Origin;
use hir_lite::index::places;
use hir_lite::{Flags, ItemRef, Module, Name, paths};

use super::SPEC;

pub(super) const MANIFEST: &str = "go.mod";
pub(super) const WORKSPACE: &str = "go.work";

pub(super) fn package(db: &dyn Db, from: File, import_path: &str) -> Option<Module> {
    let from = from.path(db);
    if import_path.starts_with('.') {
        return package_in(db, &paths::join(paths::folder(from), import_path)?);
    }
    let Some(own) = places::file_above(db, from, MANIFEST) else {
        return without_manifest(db, import_path);
    };
    let others = || places::files_named(db, MANIFEST);
    let through = |manifests: &[File]| {
        let roots = manifests.iter().flat_map(|&manifest| module_roots(db, manifest));
        let mut folders: Vec<_> = roots
            .filter_map(|(module, folder)| {
                let inside = import_path.strip_prefix(module.as_str())?;
                (inside.is_empty() || inside.starts_with('/'))
                    .then_some((inside.len(), paths::join(folder, inside)?))
            })
            .collect();
        // The longest module path owns the package.
        folders.sort_by_key(|(inside, folder)| (*inside, paths::distance(from, folder)));
        folders.iter().find_map(|(_, folder)| package_in(db, folder))
    };
    let workspace = places::file_above(db, from, WORKSPACE);
    let vendored = |manifest: File| {
        package_in(
            db,
            &paths::join(paths::folder(manifest.path(db)), &format!("vendor/{import_path}"))?,
        )
    };
    through(&[own])
        .or_else(|| through(used_manifests(db, workspace?)))
        .or_else(|| workspace.into_iter().chain([own]).find_map(vendored))
        .or_else(|| through(&others()))
}

/// A `go.work`, for what it replaces, and the manifests of the modules that it uses.
#[base_db::query]
fn used_manifests(db: &dyn Db, workspace: File) -> Vec<File> {
    let folder = paths::folder(workspace.path(db));
    let used = |line: &str| {
        let module = line.trim().trim_start_matches("use ").split_whitespace().next()?;
        places::file_at(
            db,
            &paths::join(folder, &format!("{}/{MANIFEST}", module.trim_matches('"')))?,
        )
    };
    let text = base_db::file_text(db, workspace);
    std::iter::once(workspace).chain(text.lines().filter_map(used)).collect()
}

/// In a `GOPATH` tree or a part of a module, the import path ends with the package's folder.
fn without_manifest(db: &dyn Db, import_path: &str) -> Option<Module> {
    let mut tails = std::iter::successors(Some(import_path), |path| Some(path.split_once('/')?.1));
    // `net/http` is the standard library's, whatever folder is called `http`.
    let is_standard = !import_path.split('/').next()?.contains('.');
    let in_gopath = || package_in(db, &format!("src/{import_path}"));
    if is_standard {
        package_in(db, import_path)
    } else {
        tails.find_map(|tail| package_in(db, tail))
    }
    .or_else(in_gopath)
}

/// Each module path that a manifest ties to a folder: its own, and those that it replaces.
#[base_db::query]
fn module_roots(db: &dyn Db, manifest: File) -> Vec<(String, String)> {
    let folder = paths::folder(manifest.path(db));
    let root = |line: &str| {
        let mut words = line
            .split_whitespace()
            .map(|word| word.trim_matches('"'))
            .filter(|word| *word != "replace");
        match words.next()? {
            "module" => Some((words.next()?.to_owned(), folder.to_owned())),
            "//" => None,
            module => {
                let local = words
                    .skip_while(|word| *word != "=>")
                    .nth(1)
                    .filter(|target| target.starts_with('.'))?;
                Some((module.to_owned(), paths::join(folder, local)?))
            }
        }
    };
    base_db::file_text(db, manifest).lines().filter_map(root).collect()
}

/// The importable package of a folder, which may also hold tests and `main` programs that generate code.
fn package_in(db: &dyn Db, folder: &str) -> Option<Module> {
    let main = SPEC.global_namespace().join(Name::new("main"));
    let is_source =
        |file: &File| file.path(db).ends_with(".go") && !file.path(db).ends_with("_test.go");
    let files = places::files_in(db, folder).into_iter().filter(is_source);
    let is_built = |file: &File| !ItemRef::root(db, *file).flags.contains(Flags::FALLBACK);
    files.clone().filter(is_built).chain(files).find_map(|file| {
        let name = ItemRef::root(db, file).namespace.filter(|&name| name != main)?;
        Some(Module::Namespace { name, beside: Some(file) })
    })
}

/// What a package is most likely called: `yaml` for `host/go-yaml.v3` and for `host/yaml/v3`.
pub(super) fn likely_name(import_path: &str) -> &str {
    let is_version = |segment: &str| {
        segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = import_path.rsplit('/').find(|segment| !is_version(segment)).unwrap_or(import_path);
    let last = last.trim_start_matches("go-").trim_end_matches("-go");
    last.split('.').next().unwrap_or(last)
}

/// An imported package whose name is not the likely one.
pub(super) fn imported_package_named(
    db: &dyn Db,
    scope: ItemRef<'_>,
    name: Name,
) -> Option<Module> {
    let wanted = SPEC.global_namespace().join(name);
    let is_wanted =
        |package: &&Module| matches!(package, Module::Namespace { name, .. } if *name == wanted);
    imported_packages(db, scope.file).iter().find(is_wanted).copied()
}

#[base_db::query]
fn imported_packages(db: &dyn Db, file: File) -> Vec<Module> {
    let packages =
        ItemRef::root(db, file).tree.imports.iter().filter_map(|import| match &import.origin {
            Origin::Specifier(path) => package(db, file, path),
            _ => None,
        });
    packages.collect()
}
