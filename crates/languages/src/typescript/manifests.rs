//! Reads `tsconfig.json` and `package.json`.

use base_db::{Db, File};
use hir_lite::index::places;
use hir_lite::paths;
use serde_json::Value;

const PACKAGE: &str = "package.json";
/// These mark the root of a monorepo, as `workspaces` in a `package.json` does.
const WORKSPACE_MARKERS: [&str; 3] = ["pnpm-workspace.yaml", "lerna.json", "rush.json"];
/// Real chains of `extends` are two or three long; a longer one is a cycle.
const MAX_CONFIGS: usize = 16;

pub(super) fn is_manifest(file_name: &str) -> bool {
    let is_config = ["tsconfig", "jsconfig"].iter().any(|word| file_name.contains(word))
        && file_name.ends_with(".json");
    is_config || file_name == PACKAGE || WORKSPACE_MARKERS.contains(&file_name)
}

/// A pattern with at most one `*`, and the paths from the workspace root that it stands for.
pub(super) type Mapping = (String, Vec<String>);

/// How a `tsconfig.json` finds modules by names that are not relative.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Aliases {
    pub(super) base_url: Option<String>,
    pub(super) paths: Vec<Mapping>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Package {
    name: Option<String>,
    /// By `.` and `./subpath`, and for its own `imports` by `#name`.
    pub(super) entries: Vec<Mapping>,
    /// The dependencies that are declared to be in this repository.
    linked: Vec<String>,
    has_workspaces: bool,
}

/// The configurations that may govern a source file, nearest first.
pub(super) fn configs_above<'db>(
    db: &'db dyn Db,
    path: &'db str,
) -> impl Iterator<Item = &'db Aliases> {
    let in_folder = move |folder| {
        ["tsconfig.json", "jsconfig.json"].into_iter().find_map(|name| file_in(db, folder, name))
    };
    paths::ancestors(path).filter_map(in_folder).map(move |config| aliases(db, config))
}

pub(super) fn package_above(db: &dyn Db, path: &str) -> Option<File> {
    places::file_above(db, path, PACKAGE)
}

pub(super) fn package_in(db: &dyn Db, folder: &str) -> Option<File> {
    file_in(db, folder, PACKAGE)
}

fn file_in(db: &dyn Db, folder: &str, name: &str) -> Option<File> {
    places::file_at(db, &paths::join(folder, name)?)
}

/// The package of this repository that code at `from` means by `name`. An unscoped name may as well
/// be one from the registry, so it counts only where something links the two.
pub(super) fn package_named(db: &dyn Db, from: &str, name: &str) -> Option<File> {
    let around: Vec<_> =
        paths::ancestors(from).filter_map(|folder| package_in(db, folder)).collect();
    let is_linked = |manifest: File| {
        name.starts_with('@')
            || around.contains(&manifest)
            || around.iter().any(|&own| package(db, own).linked.iter().any(|linked| linked == name))
            || paths::ancestors(from).any(|root| is_member(db, manifest, root))
    };
    let named =
        named_packages(db).iter().filter(|(known, _)| known == name).map(|&(_, manifest)| manifest);
    named
        .filter(|&manifest| is_linked(manifest))
        .min_by_key(|manifest| paths::distance(from, manifest.path(db)))
}

fn is_member(db: &dyn Db, manifest: File, root: &str) -> bool {
    let is_root = package_in(db, root).is_some_and(|own| package(db, own).has_workspaces)
        || WORKSPACE_MARKERS.iter().any(|marker| file_in(db, root, marker).is_some());
    is_root
        && paths::ancestors(manifest.path(db)).any(|folder| folder == root)
        && !hir_lite::is_test_file(db, manifest)
}

#[salsa::tracked]
fn named_packages(db: &dyn Db) -> Vec<(String, File)> {
    let manifests = places::files_named(db, PACKAGE).into_iter();
    manifests.filter_map(|manifest| Some((package(db, manifest).name.clone()?, manifest))).collect()
}

#[salsa::tracked]
pub(super) fn package(db: &dyn Db, manifest: File) -> Package {
    let (json, folder) = (read(db, manifest), paths::folder(manifest.path(db)));
    let subpaths = ["exports", "imports"].into_iter().flat_map(|key| entries(&json[key]));
    let mut entries: Vec<Mapping> = (subpaths.filter(|(key, _)| key.starts_with(['.', '#'])))
        .map(|(key, value)| (key.clone(), targets(folder, value)))
        .collect();
    let has_subpaths = entries.iter().any(|(key, _)| key.starts_with('.'));
    let fields = ["source", "exports", "svelte", "module", "main", "types"].into_iter();
    let main = fields
        .filter(|&key| key != "exports" || !has_subpaths)
        .flat_map(|key| targets(folder, &json[key]));
    entries.push((".".to_owned(), main.collect()));

    let is_local = |version: &str| {
        ["workspace:", "file:", "link:", "portal:"].iter().any(|kind| version.starts_with(kind))
    };
    let dependencies =
        ["dependencies", "devDependencies"].into_iter().flat_map(|key| self::entries(&json[key]));
    let linked = dependencies.filter(|(_, version)| version.as_str().is_some_and(is_local));
    Package {
        name: json["name"].as_str().map(str::to_owned),
        entries,
        linked: linked.map(|(name, _)| name.clone()).collect(),
        has_workspaces: !json["workspaces"].is_null(),
    }
}

/// Takes each setting from the first file that has it: the configuration itself, those that it
/// extends, and then those that it refers to, as a root that only lists its projects has none.
#[salsa::tracked]
fn aliases(db: &dyn Db, config: File) -> Aliases {
    let (mut base_url, mut mapped) = (None, None);
    let mut pending = vec![config];
    for _ in 0..MAX_CONFIGS {
        let Some(config) = pending.pop() else { break };
        let (json, folder) = (read(db, config), paths::folder(config.path(db)));
        let options = &json["compilerOptions"];
        base_url = base_url.or_else(|| paths::join(folder, options["baseUrl"].as_str()?));
        mapped = mapped
            .or_else(|| options["paths"].is_object().then(|| (folder, options["paths"].clone())));
        let references = json["references"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|project| project["path"].as_str());
        let own_projects =
            references.rev().filter(|project| !project.trim_start_matches("./").contains('/'));
        let parents = own_projects
            .filter(|project| project.ends_with(".json"))
            .chain(strings(&json["extends"]));
        pending.extend(parents.filter_map(|parent| config_named(db, config, parent)));
    }
    let paths = mapped.iter().flat_map(|(folder, mapped)| {
        let base = base_url.as_deref().unwrap_or(folder);
        entries(mapped).map(move |(pattern, value)| (pattern.clone(), targets(base, value)))
    });
    Aliases { paths: paths.collect(), base_url }
}

fn config_named(db: &dyn Db, from: File, specifier: &str) -> Option<File> {
    let from = from.path(db);
    let path = if specifier.starts_with('.') {
        paths::join(paths::folder(from), specifier)?
    } else {
        let (name, subpath) = super::modules::split_package(specifier);
        paths::join(paths::folder(package_named(db, from, name)?.path(db)), subpath)?
    };
    ["", ".json", "/tsconfig.json"]
        .iter()
        .find_map(|ending| places::file_at(db, &format!("{path}{ending}")))
}

/// A manifest that does not parse says nothing, so imports fall back on the conventions.
fn read(db: &dyn Db, manifest: File) -> Value {
    jsonc_parser::parse_to_serde_value(&base_db::file_text(db, manifest), &Default::default())
        .unwrap_or_default()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn targets(folder: &str, value: &Value) -> Vec<String> {
    strings(value).into_iter().filter_map(|target| paths::join(folder, target)).collect()
}

/// Every string in a value, in order: the fallbacks of a list, the conditions of an export.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::Object(values) => values.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
