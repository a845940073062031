//! Cargo's registry, its checkouts and `vendor`.

use base_db::installed::{self, Store};
use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Kind, Module, Name, paths};
use toml_edit::{Document, Item};

use crate::{Ecosystem, Package, disk};

pub(crate) const CARGO: Ecosystem = Ecosystem {
    name: "Cargo",
    language: "rust",
    import,
    global_module,
    extenders: |db, ty| extenders(db, ty.def(), ()).clone(),
    package,
    places: |db, file| {
        stores(db, file).into_iter().filter(|_| disk::own_above(db, file, LOCK).is_some()).collect()
    },
    ..Ecosystem::BLANK
};

const LOCK: &str = "Cargo.lock";
const MANIFEST: &str = "Cargo.toml";
const FOLDER_OWNERS: [&str; 2] = ["mod.rs", "lib.rs"];

fn stores(db: &dyn Db, file: File) -> Vec<String> {
    let vendored = disk::folder_above(db, file, "vendor").filter(|_| !file.is_installed(db));
    let below = |store: String| {
        installed::list(db, &store)
            .into_iter()
            .map(move |it| format!("{store}/{}", it.trim_end_matches('/')))
    };
    vendored.into_iter().chain(installed::store(Store::Cargo).flat_map(below)).collect()
}

/// The file of a `mod` declaration in a library.
fn import(db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<Module> {
    let path = Some(scope.file.path(db)).filter(|_| scope.file.is_installed(db))?;
    let inline = scope
        .ancestors()
        .filter(|it| it.kind == Kind::Module)
        .fold(String::new(), |inner, it| format!("/{}{inner}", it.text));
    let file = match specifier.strip_prefix('=') {
        Some(explicit) => disk::source(db, &format!("{}{inline}/{explicit}", paths::folder(path))),
        None => module_at(db, &format!("{}{inline}/{specifier}", folder_of_module(path))),
    };
    file.map(disk::module)
}

fn folder_of_module(path: &str) -> &str {
    if FOLDER_OWNERS.contains(&paths::file_name(path)) {
        paths::folder(path)
    } else {
        path.trim_end_matches(".rs")
    }
}

fn module_at(db: &dyn Db, folder: &str) -> Option<File> {
    [".rs", "/mod.rs", "/lib.rs"].iter().find_map(|it| disk::source(db, &format!("{folder}{it}")))
}

fn global_module(db: &dyn Db, scope: ItemRef<'_>, name: Name) -> Option<Module> {
    if !scope.file.is_installed(db) {
        return dependency(db, scope.file, name);
    }
    fn around(item: ItemRef<'_>) -> Def {
        item.ancestors()
            .find(|it| matches!(it.kind, Kind::Module | Kind::File))
            .unwrap_or(item)
            .def()
    }
    let parent = |module: &Def| match module.item(db).parent() {
        Some(outer) => Some(around(outer)),
        None => module_at(db, paths::folder(folder_of_module(module.file.path(db)))).map(Def::root),
    };
    let levels = ["self", "super", "super::super", "super::super::super"]
        .iter()
        .position(|it| Name::new(it) == name);
    match levels {
        Some(levels) => {
            std::iter::successors(Some(around(scope)), parent).nth(levels).map(Module::Item)
        }
        None if name == Name::known("crate") => {
            library_in(db, paths::folder(manifest_above(db, scope.file.path(db))?.path(db)))
        }
        None => dependency(db, scope.file, name),
    }
}

fn manifest_above(db: &dyn Db, path: &str) -> Option<File> {
    paths::ancestors(path).find_map(|it| installed::file(db, &format!("{it}/{MANIFEST}"), None))
}

fn library_in(db: &dyn Db, folder: &str) -> Option<Module> {
    let manifest = read(db, installed::file(db, &format!("{folder}/{MANIFEST}"), None)?);
    disk::source(db, &format!("{folder}/{}", manifest.library)).map(disk::module)
}

#[derive(Default, PartialEq, Eq)]
struct Manifest {
    name: String,
    version: String,
    library: String,
    /// What code calls each, and its package.
    dependencies: Vec<(Name, String)>,
}

#[base_db::query]
fn read(db: &dyn Db, file: File) -> Manifest {
    let Ok(document) = Document::parse(base_db::file_text(db, file)) else {
        return Manifest::default();
    };
    let text = |table: &str, key: &str| Some(document.get(table)?.get(key)?.as_str()?.to_owned());
    let targets = document
        .get("target")
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(|it| it.iter().map(|it| it.1));
    let sections = [document.as_item()].into_iter().chain(targets);
    let tables = sections.flat_map(|it| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|name| it.get(name))
    });
    let entries = tables.flatten().filter_map(Item::as_table_like).flat_map(|it| it.iter());
    let dependency = |(key, value): (&str, &Item)| {
        (
            Name::new(&key.replace('-', "_")),
            value.get("package").and_then(Item::as_str).unwrap_or(key).to_owned(),
        )
    };
    Manifest {
        name: text("package", "name").unwrap_or_default(),
        version: text("package", "version").unwrap_or_default(),
        library: text("lib", "path").unwrap_or("src/lib.rs".to_owned()),
        dependencies: entries.map(dependency).collect(),
    }
}

#[derive(PartialEq, Eq)]
struct Locked {
    name: String,
    version: String,
    /// The commit of a git dependency.
    commit: Option<String>,
    /// Each a name, and a version where that is ambiguous.
    dependencies: Vec<String>,
}

#[base_db::query]
fn locked(db: &dyn Db, lock: File) -> Vec<Locked> {
    let Ok(document) = Document::parse(base_db::file_text(db, lock)) else { return Vec::new() };
    let package = |table: &toml_edit::Table| {
        let text = |key| Some(table.get(key)?.as_str()?.to_owned());
        let listed = table.get("dependencies").and_then(Item::as_array).into_iter().flatten();
        Some(Locked {
            name: text("name")?,
            version: text("version")?,
            commit: text("source").and_then(|it| Some(it.split_once('#')?.1.to_owned())),
            dependencies: listed.filter_map(|it| Some(it.as_str()?.to_owned())).collect(),
        })
    };
    document
        .get("package")
        .and_then(Item::as_array_of_tables)
        .into_iter()
        .flatten()
        .filter_map(package)
        .collect()
}

/// The version that the lock file gives the package of a file.
fn dependency(db: &dyn Db, from: File, name: Name) -> Option<Module> {
    let own = read(
        db,
        disk::own_above(db, from, MANIFEST).or_else(|| manifest_above(db, from.path(db)))?,
    );
    let wanted = &own.dependencies.iter().find(|it| it.0 == name)?.1;
    let lock = disk::own_above(db, from, LOCK)
        .or_else(|| text_search::text_files_named(db, LOCK).first().copied())?;
    let is_own =
        |it: &&Locked| it.name == own.name && (own.version.is_empty() || it.version == own.version);
    let mut listed = locked(db, lock)
        .iter()
        .filter(is_own)
        .flat_map(|it| &it.dependencies)
        .map(|it| it.split(' ').collect::<Vec<_>>());
    let version = listed.find(|it| it[0] == wanted).and_then(|it| it.get(1).copied());
    let found = locked(db, lock)
        .iter()
        .find(|it| it.name == *wanted && version.is_none_or(|own| own == it.version))?;
    let in_store = |store: &String| match &found.commit {
        Some(commit) => {
            let checkout = format!("{store}/{}", commit.get(..7)?);
            let folders = ["".to_owned(), format!("/{wanted}"), format!("/crates/{wanted}")]
                .map(|it| format!("{checkout}{it}"));
            folders.iter().find_map(|it| library_of(db, it, found))
        }
        None => [format!("{store}/{wanted}-{}", found.version), format!("{store}/{wanted}")]
            .iter()
            .find_map(|it| library_of(db, it, found)),
    };
    stores(db, lock).iter().find_map(in_store)
}

fn library_of(db: &dyn Db, folder: &str, wanted: &Locked) -> Option<Module> {
    let manifest = read(db, installed::file(db, &format!("{folder}/{MANIFEST}"), None)?);
    let is_it = manifest.name == wanted.name
        && (manifest.version.is_empty() || manifest.version == wanted.version);
    is_it.then(|| library_in(db, folder)).flatten()
}

/// A published crate never changes, so this is kept.
#[base_db::query(capacity = 256)]
fn extenders(db: &dyn Db, ty: Def, _: ()) -> Vec<File> {
    let name = &ty.item(db).data().text;
    let has_block = |text: String| {
        text.lines().any(|it| it.trim_start().starts_with("impl") && it.contains(name.as_str()))
    };
    let root = manifest_above(db, ty.file.path(db))
        .map(|it| format!("{}/src", paths::folder(it.path(db))));
    let paths = root.into_iter().flat_map(|it| disk::sources_below(db, &it));
    let others =
        paths.filter(|it| it != ty.file.path(db) && installed::text(db, it).is_some_and(has_block));
    [ty.file].into_iter().chain(others.filter_map(|it| disk::source(db, &it))).collect()
}

fn package(db: &dyn Db, path: &str) -> Option<Package> {
    let file = manifest_above(db, path)?;
    let Manifest { name, version, .. } = read(db, file);
    Some(Package {
        name: name.clone(),
        version: version.clone(),
        root: paths::folder(file.path(db)).to_owned(),
    })
}
