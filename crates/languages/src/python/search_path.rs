//! The folders that an absolute import may start from.

use base_db::{Db, File};
use hir_lite::{Name, paths, places};
use toml_edit::{Document, Item};

use super::imports::{INIT, module_file};

pub(super) const MANIFEST: &str = "pyproject.toml";

/// Folders that projects put on the module path.
const SOURCE_FOLDERS: &[&str] = &["src", "lib"];

/// The settings under `tool` that name more of them.
const ROOT_SETTINGS: &[&[&str]] = &[
    &["setuptools", "packages", "find", "where"],
    &["setuptools", "package-dir", ""],
    &["pytest", "ini_options", "pythonpath"],
    &["maturin", "python-source"],
    &["pdm", "build", "package-dir"],
    &["uv", "build-backend", "module-root"],
];

/// The standard modules after which packages most often name their own.
const STANDARD_MODULES: &str = "abc array ast asyncio base64 calendar cmd code collections copy csv \
    dataclasses datetime decimal email enum functools glob html http inspect io itertools json locale \
    logging math numbers operator os pathlib pickle platform queue random re secrets select signal \
    socket ssl statistics string struct subprocess sys tempfile threading time token types typing \
    uuid warnings xml";

/// Those around the file that are no packages, their source folders, and wherever else a top-level
/// package of that name is.
pub(super) fn roots(db: &dyn Db, path: &str, top_level: &str) -> Vec<String> {
    let is_package =
        |folder: &str| module_file(db, places::folder_name(folder), Name::new(INIT)).is_some();
    // A folder inside a package may hold scripts, but hides no standard module from the package.
    let is_standard = STANDARD_MODULES.split_whitespace().any(|name| name == top_level);
    let is_hidden = |folder: &str| {
        is_package(folder) || (is_standard && paths::ancestors(folder).any(is_package))
    };
    let mut roots = Vec::new();
    for folder in paths::ancestors(path).filter(|folder| folder.is_empty() || !is_hidden(folder)) {
        roots.push(folder.to_owned());
        roots.extend(SOURCE_FOLDERS.iter().filter_map(|source| paths::join(folder, source)));
    }
    if let Some(own) = places::file_above(db, path, MANIFEST) {
        roots.extend_from_slice(project_roots(db, own));
    }
    let mut elsewhere: Vec<_> = places::files_in_folders_named(db, top_level)
        .into_iter()
        .map(|file| file.path(db))
        .filter(|init| paths::stem(init) == INIT)
        .map(|init| paths::folder(paths::folder(init)))
        .filter(|root| !is_package(root))
        .collect();
    // A namespace package has no `__init__.py`, and a portion in each of several projects.
    let projects = places::files_named(db, MANIFEST).into_iter();
    let has_portion = |root: &&str| {
        places::folder_exists(db, places::folder_name(root).join(Name::new(top_level)))
    };
    elsewhere.extend(
        projects.flat_map(|it| project_roots(db, it)).map(String::as_str).filter(has_portion),
    );
    elsewhere.retain(|root| !root.split('/').any(hir_lite::is_test_folder));
    elsewhere.sort_by_key(|root| paths::distance(path, root));
    roots.extend(elsewhere.into_iter().map(str::to_owned));
    roots
}

#[base_db::query]
fn project_roots(db: &dyn Db, manifest: File) -> Vec<String> {
    let document = Document::parse(base_db::file_text(db, manifest)).ok();
    let tool = document.as_ref().and_then(|document| document.get("tool"));
    let setting = |keys: &[&str]| keys.iter().try_fold(tool?, |table, key| table.get(key));
    let mut folders = vec![".", "src"];
    for value in ROOT_SETTINGS.iter().filter_map(|keys| setting(keys)) {
        folders.extend(value.as_str());
        folders.extend(value.as_array().into_iter().flatten().filter_map(|it| it.as_str()));
    }
    let packages = setting(&["poetry", "packages"]).and_then(Item::as_array).into_iter().flatten();
    folders.extend(packages.filter_map(|package| package.as_inline_table()?.get("from")?.as_str()));
    let project = paths::folder(manifest.path(db));
    folders.into_iter().filter_map(|folder| paths::join(project, folder)).collect()
}
