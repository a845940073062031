//! Reads the files that say how a project finds its modules.

pub(super) mod aliases;
pub(super) mod packages;
pub(super) mod tsconfig;

use base_db::{Db, File};
use hir_lite::{paths, places};
use serde_json::Value;

/// A pattern with at most one `*`, and the paths from the workspace root that it stands for.
pub(super) type Mapping = (String, Vec<String>);

/// Export conditions that neither Node nor the compiler sets, so that they come after the others.
const OTHER_RUNTIMES: &[&str] = &[
    "browser",
    "bun",
    "deno",
    "edge-light",
    "electron",
    "react-native",
    "react-server",
    "worker",
    "workerd",
];

pub(super) fn is_manifest(file_name: &str) -> bool {
    let is_config = ["tsconfig", "jsconfig"].iter().any(|word| file_name.contains(word))
        && file_name.ends_with(".json");
    is_config
        || packages::MANIFESTS.contains(&file_name)
        || packages::WORKSPACE_FILES.contains(&file_name)
}

fn file_in(db: &dyn Db, folder: &str, name: &str) -> Option<File> {
    places::file_at(db, &paths::join(folder, name)?)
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
        Value::Object(conditions) => {
            let mut conditions: Vec<_> = conditions.iter().collect();
            conditions.sort_by_key(|(condition, _)| OTHER_RUNTIMES.contains(&condition.as_str()));
            conditions.into_iter().flat_map(|(_, value)| strings(value)).collect()
        }
        _ => Vec::new(),
    }
}
