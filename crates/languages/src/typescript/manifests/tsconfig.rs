//! `tsconfig.json` and `jsconfig.json`.

use base_db::{Db, File};
use hir_lite::{paths, places};
use serde_json::Value;

use super::{Mapping, entries, file_in, packages, read, strings};

/// Real chains of `extends` are two or three long; a longer one is a cycle.
const MAX_CONFIGS: usize = 16;

/// Stands for the folder of the configuration that extends the one where it is written.
const CONFIG_DIR: &str = "${configDir}";

/// Every path is from the workspace root.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Config {
    pub(crate) base_url: Option<String>,
    pub(crate) paths: Vec<Mapping>,
    /// Folders that relative imports take for one.
    pub(crate) root_dirs: Vec<String>,
    pub(crate) suffixes: Vec<String>,
    pub(crate) root_dir: Option<String>,
    pub(crate) out_dir: Option<String>,
    /// What the included paths start with.
    included: Vec<String>,
    references: Vec<File>,
}

/// The configurations that may govern a source file, the likeliest first: of each around it, a
/// project that it refers to and that includes the file, then itself, then its projects beside it.
pub(crate) fn above<'db>(db: &'db dyn Db, path: &'db str) -> impl Iterator<Item = &'db Config> {
    paths::ancestors(path).flat_map(move |folder| {
        let files = ["tsconfig.json", "jsconfig.json"]
            .into_iter()
            .find_map(|name| file_in(db, folder, name));
        files.into_iter().flat_map(move |file| {
            let own = config(db, file);
            let projects =
                own.references.iter().map(move |&project| (project, config(db, project)));
            let including = projects
                .clone()
                .filter(move |(_, it)| it.included.iter().any(|start| path.starts_with(start)));
            let beside =
                projects.filter(move |(project, _)| paths::folder(project.path(db)) == folder);
            including.chain([(file, own)]).chain(beside).map(|(_, config)| config)
        })
    })
}

/// Those with which a package in this folder may be built.
pub(crate) fn of_package<'db>(
    db: &'db dyn Db,
    folder: &'db str,
) -> impl Iterator<Item = &'db Config> {
    let names = ["tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"].into_iter();
    names.filter_map(move |name| Some(config(db, file_in(db, folder, name)?)))
}

/// Takes each setting from the first file that has it: the configuration, then those that it extends.
#[base_db::query]
fn config(db: &dyn Db, file: File) -> Config {
    let chain = extended(db, file);
    let own_folder = paths::folder(file.path(db));
    let located = |folder: &str, path: &str| match path.strip_prefix(CONFIG_DIR) {
        Some(rest) => paths::join(own_folder, rest),
        None => paths::join(folder, path),
    };
    let setting = |pointer: &str| {
        chain.iter().find_map(|(folder, json)| Some((*folder, json.pointer(pointer)?)))
    };
    let all_located = |folder: &str, value: &Value| -> Vec<String> {
        strings(value).into_iter().filter_map(|path| located(folder, path)).collect()
    };
    let folders = |pointer: &str| {
        setting(pointer).map(|(folder, value)| all_located(folder, value)).unwrap_or_default()
    };

    let base_url = folders("/compilerOptions/baseUrl").pop();
    let mapped = setting("/compilerOptions/paths").into_iter().flat_map(|(folder, mapped)| {
        let base = base_url.as_deref().unwrap_or(folder);
        entries(mapped).map(move |(pattern, value)| (pattern.clone(), all_located(base, value)))
    });
    let suffixes =
        setting("/compilerOptions/moduleSuffixes").into_iter().flat_map(|(_, list)| strings(list));
    let patterns = folders("/include").into_iter().chain(folders("/files"));
    let references =
        chain.iter().take(1).filter_map(|(_, json)| json["references"].as_array()).flatten();
    let references =
        references.filter_map(|project| paths::join(own_folder, project["path"].as_str()?));
    Config {
        paths: mapped.collect(),
        root_dirs: folders("/compilerOptions/rootDirs"),
        suffixes: suffixes.map(str::to_owned).collect(),
        root_dir: folders("/compilerOptions/rootDir").pop(),
        out_dir: folders("/compilerOptions/outDir").pop(),
        included: patterns
            .filter_map(|pattern| pattern.split('*').next().map(str::to_owned))
            .collect(),
        references: references.filter_map(|project| config_at(db, &project)).collect(),
        base_url,
    }
}

/// A configuration and those that it extends, the strongest first, each with its folder.
fn extended(db: &dyn Db, file: File) -> Vec<(&str, Value)> {
    let mut chain = Vec::new();
    let mut pending = vec![file];
    while let Some(file) = pending.pop().filter(|_| chain.len() < MAX_CONFIGS) {
        let json = read(db, file);
        pending.extend(
            strings(&json["extends"])
                .into_iter()
                .filter_map(|parent| config_named(db, file, parent)),
        );
        chain.push((paths::folder(file.path(db)), json));
    }
    chain
}

fn config_named(db: &dyn Db, from: File, specifier: &str) -> Option<File> {
    let from = from.path(db);
    if specifier.starts_with('.') {
        return config_at(db, &paths::join(paths::folder(from), specifier)?);
    }
    let (name, subpath) = packages::split(specifier);
    let package = packages::named(db, from, name)?;
    config_at(db, &paths::join(paths::folder(package.path(db)), subpath)?)
}

/// A file that is extended may have any name, and is then no manifest.
fn config_at(db: &dyn Db, path: &str) -> Option<File> {
    let candidates = ["", ".json", "/tsconfig.json"].map(|ending| format!("{path}{ending}"));
    let manifest = candidates.iter().find_map(|path| places::file_at(db, path));
    manifest.or_else(|| candidates.iter().find_map(|path| base_db::text_file_at(db, path)))
}
