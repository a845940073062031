//! Nuxt's auto-imports: what some folders export is in scope without an import.

use base_db::{Db, File};
use hir_lite::index::{self, places};
use hir_lite::{Def, Module, paths};

const CONFIGS: [&str; 2] = ["nuxt.config.ts", "nuxt.config.js"];
/// By the part of a project that uses them, the most specific part first.
const SCANNED_FOLDERS: [(&str, &[&str]); 2] = [
    ("server/", &["server/utils/", "shared/"]),
    ("", &["composables/", "utils/", "stores/", "shared/"]),
];

pub(crate) fn auto_imports(db: &dyn Db, file: File) -> Vec<Module> {
    let path = file.path(db);
    let part = parts(db).iter().find(|(folder, _)| path.starts_with(folder.as_str()));
    part.map(|(_, modules)| modules.clone()).unwrap_or_default()
}

/// The folders that have auto-imports, the innermost first, each with its modules.
#[base_db::query]
fn parts(db: &dyn Db) -> Vec<(String, Vec<Module>)> {
    let mut parts = Vec::new();
    for config in CONFIGS.iter().flat_map(|name| places::files_named(db, name)) {
        let config = config.path(db);
        let root = config.strip_suffix(paths::file_name(config)).unwrap_or_default();
        for (part, folders) in SCANNED_FOLDERS {
            let is_scanned = |file: &&File| {
                let inner = file.path(db).strip_prefix(root).unwrap_or_default();
                let inner = inner.strip_prefix("app/").unwrap_or(inner);
                folders.iter().any(|folder| inner.starts_with(folder))
            };
            let files = index::all_files(db).iter().filter(is_scanned);
            let modules = files.map(|&file| Module::Item(Def::root(file)));
            parts.push((format!("{root}{part}"), modules.collect()));
        }
    }
    parts.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
    parts
}
