//! Reads files of settings: YAML and properties.

use base_db::{Db, File};
use hir_lite::paths;
use yaml_rust2::{Yaml, YamlLoader};

/// Aliases can make a small file huge, and no routes need them.
const MAX_ALIASES: usize = 16;

/// Where an outermost key of a YAML file stands.
pub(crate) fn offset_of_key(db: &dyn Db, file: File, key: &str) -> u32 {
    base_db::file_text(db, file).find(&format!("\n{key}:")).map_or(0, |at| at + 1) as u32
}

/// The first document. It has no keys if the file does not parse.
pub(crate) fn yaml(db: &dyn Db, file: File) -> Yaml {
    let text = base_db::file_text(db, file);
    let aliases = ["- *", ": *", ", *", ",*", "[*"].iter().map(|it| text.matches(it).count());
    if aliases.sum::<usize>() > MAX_ALIASES {
        return Yaml::Null;
    }
    // A build fills in `@name@`, which YAML does not allow.
    let documents = YamlLoader::load_from_str(&text.replace(": @", ": _")).unwrap_or_default();
    documents.into_iter().next().unwrap_or(Yaml::Null)
}

/// A string, or the strings of a list or a map.
pub(crate) fn strings(value: &Yaml) -> Vec<&str> {
    match value {
        Yaml::Array(all) => all.iter().filter_map(Yaml::as_str).collect(),
        Yaml::Hash(all) => all.values().filter_map(Yaml::as_str).collect(),
        _ => value.as_str().into_iter().collect(),
    }
}

/// The value of a dotted key, in the files of these names that are nearest to a source file.
pub(crate) fn value<'db>(
    db: &'db dyn Db,
    near: File,
    names: &[&str],
    key: &str,
) -> Option<&'db str> {
    let mut files: Vec<_> =
        names.iter().flat_map(|it| text_search::text_files_named(db, it)).copied().collect();
    files.retain(|&file| !hir_lite::is_test_file(db, file) && !file.path(db).contains("src/test/"));
    let nearest = files.iter().min_by_key(|it| paths::distance(near.path(db), it.path(db)))?;
    let folder = paths::folder(nearest.path(db));
    let beside = files.iter().filter(|it| paths::folder(it.path(db)) == folder);
    let key = comparable(key);
    beside.flat_map(|&file| entries(db, file)).find(|it| it.0 == key).map(|it| it.1.as_str())
}

/// The same for `context-path` and `contextPath`.
fn comparable(key: &str) -> String {
    key.trim().replace(['-', '_'], "").to_lowercase()
}

#[base_db::query]
fn entries(db: &dyn Db, file: File) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    if !file.path(db).ends_with(".properties") {
        flatten("", &yaml(db, file), &mut entries);
        return entries;
    }
    let text = base_db::file_text(db, file);
    let pairs = text.lines().filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(key, value)| (comparable(key), value.trim().to_owned())).collect()
}

fn flatten(key: &str, value: &Yaml, entries: &mut Vec<(String, String)>) {
    match value {
        Yaml::String(text) => entries.push((comparable(key.trim_start_matches('.')), text.clone())),
        Yaml::Hash(all) => {
            for (name, value) in all {
                flatten(&format!("{key}.{}", name.as_str().unwrap_or_default()), value, entries);
            }
        }
        _ => {}
    }
}
