//! What `Cargo.toml` says: where a package's crates start, and what it calls other packages.

use base_db::{Db, File};
use hir_lite::index::places;
use hir_lite::{Name, paths};
use toml_edit::{Document, Item};

pub(super) const FILE_NAME: &str = "Cargo.toml";

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
const TARGET_TABLES: [&str; 4] = ["bin", "test", "bench", "example"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Manifest {
    package: Option<Name>,
    /// What code calls the library.
    library_name: Option<Name>,
    library_path: String,
    /// The root files of the other targets that name one.
    pub(super) target_paths: Vec<String>,
    dependencies: Vec<Dependency>,
    /// What members of the workspace can inherit.
    shared_dependencies: Vec<Dependency>,
    /// The folders that take the place of packages from a registry.
    patches: Vec<Dependency>,
    /// Whether a path in `use` starts at the crate's root, as it did before 2018.
    pub(super) has_absolute_paths: bool,
}

#[derive(Debug, PartialEq, Eq)]
struct Dependency {
    /// What code calls it, unless its library has another name.
    name: Name,
    package: Name,
    folder: Option<String>,
    inherited: bool,
}

/// The manifest of the package that a file belongs to.
pub(super) fn around(db: &dyn Db, file: File) -> Option<File> {
    places::file_above(db, file.path(db), FILE_NAME)
}

#[base_db::query]
pub(super) fn read(db: &dyn Db, file: File) -> Manifest {
    let folder = paths::folder(file.path(db));
    let document = Document::parse(base_db::file_text(db, file)).ok();
    let root = document.as_ref().map_or(&Item::None, Document::as_item);
    let text = |table: &str, key: &str| root.get(table)?.get(key)?.as_str();

    let per_platform =
        root.get("target").and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter());
    let sections = std::iter::once(root).chain(per_platform.map(|(_, section)| section));
    let tables = sections
        .flat_map(|section| DEPENDENCY_TABLES.into_iter().filter_map(|table| section.get(table)));
    let targets =
        TARGET_TABLES.into_iter().filter_map(|kind| root.get(kind)?.as_array_of_tables()).flatten();
    let shared = root.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let registries =
        root.get("patch").and_then(Item::as_table_like).into_iter().flat_map(|it| it.iter());
    let edition = root.get("package").and_then(|package| package.get("edition"));
    Manifest {
        patches: registries.flat_map(|(_, table)| dependencies(table, folder)).collect(),
        has_absolute_paths: edition.is_none_or(|edition| edition.as_str() == Some("2015")),
        package: text("package", "name").map(crate_name),
        library_name: text("lib", "name").or(text("package", "name")).map(crate_name),
        library_path: paths::join(folder, text("lib", "path").unwrap_or("src/lib.rs"))
            .unwrap_or_default(),
        target_paths: targets
            .filter_map(|target| paths::join(folder, target.get("path")?.as_str()?))
            .collect(),
        dependencies: tables.flat_map(|table| dependencies(table, folder)).collect(),
        shared_dependencies: shared
            .into_iter()
            .flat_map(|table| dependencies(table, folder))
            .collect(),
    }
}

fn dependencies(table: &Item, folder: &str) -> impl Iterator<Item = Dependency> {
    table.as_table_like().into_iter().flat_map(|table| table.iter()).map(move |(key, value)| {
        Dependency {
            name: crate_name(key),
            package: crate_name(value.get("package").and_then(Item::as_str).unwrap_or(key)),
            folder: value
                .get("path")
                .and_then(Item::as_str)
                .and_then(|path| paths::join(folder, path)),
            inherited: value.get("workspace").is_some(),
        }
    })
}

fn crate_name(package: &str) -> Name {
    Name::new(&package.replace('-', "_"))
}

pub(super) fn library_root(db: &dyn Db, manifest: File) -> Option<File> {
    places::file_at(db, &read(db, manifest).library_path)
}

/// The packages of the workspace that this one can name, itself included: each with its manifest.
#[base_db::query]
pub(super) fn visible_packages(db: &dyn Db, manifest: File) -> Vec<(Name, File)> {
    let own = read(db, manifest);
    let mut packages: Vec<_> = own.library_name.map(|name| (name, manifest)).into_iter().collect();
    for dependency in &own.dependencies {
        let dependency = if dependency.inherited {
            inherited(db, manifest, dependency.name)
        } else {
            Some(dependency)
        };
        let Some((dependency, found)) =
            dependency.and_then(|it| Some((it, locate(db, manifest, it)?)))
        else {
            continue;
        };
        let renamed = dependency.name != dependency.package;
        packages.push((
            read(db, found).library_name.filter(|_| !renamed).unwrap_or(dependency.name),
            found,
        ));
    }
    packages
}

fn inherited(db: &dyn Db, member: File, name: Name) -> Option<&Dependency> {
    let around = paths::ancestors(member.path(db)).filter_map(|folder| in_folder(db, folder));
    around
        .flat_map(|manifest| &read(db, manifest).shared_dependencies)
        .find(|shared| shared.name == name)
}

/// A dependency without a path is a registry's, unless a `[patch]` around it says otherwise.
fn locate(db: &dyn Db, from: File, dependency: &Dependency) -> Option<File> {
    let around = paths::ancestors(from.path(db)).filter_map(|folder| in_folder(db, folder));
    let patches = around.flat_map(|manifest| &read(db, manifest).patches);
    let mut sources =
        std::iter::once(dependency).chain(patches.filter(|it| it.package == dependency.package));
    in_folder(db, sources.find_map(|source| source.folder.as_ref())?)
}

fn in_folder(db: &dyn Db, folder: &str) -> Option<File> {
    places::file_at(db, &paths::join(folder, FILE_NAME)?)
}

/// Whether code in `from` can use something that `to` defines.
pub(super) fn can_use(db: &dyn Db, from: File, to: File) -> bool {
    match (around(db, from), around(db, to)) {
        (Some(from), Some(to)) => {
            from == to || visible_packages(db, from).iter().any(|&(_, package)| package == to)
        }
        (from, to) => from == to,
    }
}
