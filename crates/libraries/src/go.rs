//! Go's module cache, `vendor` and the standard library.

use base_db::installed::{self, Store};
use base_db::{Db, File};
use hir_lite::{Flags, ItemRef, Module, Name, paths, places};

use crate::{Ecosystem, Package, catalog, disk};

pub(crate) const GO: Ecosystem = Ecosystem {
    name: "Go",
    language: "go",
    import,
    beside: |db, file| package_files(db, file).clone(),
    extenders: |db, ty| package_files(db, ty.file).clone(),
    package,
    places: |db, file| {
        let stores =
            installed::store(Store::GoModules).chain(installed::store(Store::GoRoot).take(1));
        stores
            .filter(|it| {
                disk::own_above(db, file, MANIFEST).is_some()
                    && installed::real_path(db, it).is_some()
            })
            .collect()
    },
    ..Ecosystem::BLANK
};

const MANIFEST: &str = "go.mod";

fn import(db: &dyn Db, scope: ItemRef<'_>, path: &str) -> Option<Module> {
    let main = catalog::global_namespace(db, scope.file).join(Name::new("main"));
    let in_folder = |folder: String| {
        sources(db, &folder).find_map(|file| {
            let root = ItemRef::root(db, file);
            let name =
                root.namespace.filter(|&it| it != main && !root.flags.contains(Flags::FALLBACK))?;
            Some(Module::Namespace { name, beside: Some(file) })
        })
    };
    if !path.split('/').next()?.contains('.') {
        return in_folder(format!("{}/src/{path}", installed::store(Store::GoRoot).next()?));
    }
    // The project's manifest chooses the version of every module, a library's own too.
    let own = disk::own_above(db, scope.file, MANIFEST);
    let manifest = own.or_else(|| {
        places::files_named(db, MANIFEST).into_iter().min_by_key(|it| it.path(db).len())
    })?;
    let vendored = format!("{}/vendor/{path}", paths::folder(&disk::absolute(db, manifest)?));
    let holding = required(db, manifest).iter().filter_map(|(module, folder)| {
        Some((
            folder,
            path.strip_prefix(module.as_str()).filter(|it| it.is_empty() || it.starts_with('/'))?,
        ))
    });
    let cached = holding.min_by_key(|it| it.1.len()).into_iter().flat_map(|(folder, inside)| {
        installed::store(Store::GoModules).map(move |store| {
            format!("{store}/{}", escaped(&format!("{folder}{inside}"), folder.len()))
        })
    });
    [vendored].into_iter().chain(cached).find_map(in_folder)
}

/// The cache spells the capitals of a module's path and version as `!` and a small letter.
fn escaped(path: &str, module_length: usize) -> String {
    let (module, inside) = path.split_at(module_length);
    let letter = |it: char| {
        if it.is_ascii_uppercase() { format!("!{}", it.to_ascii_lowercase()) } else { it.into() }
    };
    module.chars().map(letter).collect::<String>() + inside
}

/// Each module with its `PATH@VERSION`, after replacements.
#[base_db::query]
fn required(db: &dyn Db, manifest: File) -> Vec<(String, String)> {
    let mut required: Vec<(String, String)> = Vec::new();
    let mut replaced = Vec::new();
    for line in base_db::file_text(db, manifest).lines() {
        let words = line.split("//").next().unwrap_or_default().split_whitespace();
        match words.filter(|it| !["require", "replace"].contains(it)).collect::<Vec<_>>()[..] {
            [module, .., "=>", other, version] => {
                replaced.push((module.to_owned(), format!("{other}@{version}")))
            }
            [module, version] if version.starts_with('v') => {
                required.push((module.to_owned(), format!("{module}@{version}")))
            }
            _ => {}
        }
    }
    required.retain(|it| replaced.iter().all(|other| other.0 != it.0));
    [replaced, required].concat()
}

fn sources(db: &dyn Db, folder: &str) -> impl Iterator<Item = File> {
    let names = installed::list(db, folder)
        .into_iter()
        .filter(|it| it.ends_with(".go") && !it.ends_with("_test.go"));
    let folder = folder.to_owned();
    names.filter_map(move |name| disk::source(db, &format!("{folder}/{name}")))
}

/// A version of a module never changes, so this is kept.
#[base_db::query(capacity = 256)]
fn package_files(db: &dyn Db, file: File) -> Vec<File> {
    sources(db, paths::folder(file.path(db))).collect()
}

fn package(db: &dyn Db, path: &str) -> Option<Package> {
    let root = paths::folder(path).to_owned();
    if let Some(go) = installed::store(Store::GoRoot).find(|it| path.starts_with(it)) {
        let version = installed::text(db, &format!("{go}/VERSION"))
            .and_then(|it| Some(it.lines().next()?.to_owned()));
        return Some(Package {
            name: root.get(go.len() + "/src/".len()..)?.to_owned(),
            version: version.unwrap_or_default(),
            root,
        });
    }
    let inside =
        installed::store(Store::GoModules).find_map(|it| root.strip_prefix(&format!("{it}/")));
    let (name, rest) = inside
        .and_then(|it| it.split_once('@'))
        .or_else(|| Some((root.rsplit_once("/vendor/")?.1, "")))?;
    Some(Package {
        name: name.replace('!', ""),
        version: rest.split('/').next()?.to_owned(),
        root: root.clone(),
    })
}
