//! Which file Composer loads for a class.

use base_db::{Db, File};
use hir_lite::{ItemRef, Name, paths, places};
use serde_json::Value;

pub(super) const MANIFEST: &str = "composer.json";

/// Whether a definition is in the file that PSR-4 gives for its name.
pub(super) fn loads(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let path = item.file.path(db);
    let Some(manifest) = places::file_above(db, path, MANIFEST) else { return false };
    let namespace = item.parent().and_then(|parent| parent.namespace);
    prefixes(db, manifest).iter().any(|(prefix, folder)| {
        let Some(inside) = paths::folder(path).strip_prefix(folder.as_str()) else { return false };
        let segments = inside.split('/').filter(|segment| !segment.is_empty());
        Some(segments.map(Name::new).fold(*prefix, Name::join)) == namespace
            && paths::stem(path) == item.text
    })
}

/// Each namespace with its folder.
#[base_db::query]
fn prefixes(db: &dyn Db, manifest: File) -> Vec<(Name, String)> {
    let json: Value = serde_json::from_str(&base_db::file_text(db, manifest)).unwrap_or_default();
    let maps = ["autoload", "autoload-dev"].map(|section| json[section]["psr-4"].as_object());
    let mut prefixes = Vec::new();
    for (prefix, folders) in maps.into_iter().flatten().flatten() {
        let segments = prefix.split('\\').filter(|segment| !segment.is_empty());
        let namespace = segments.map(Name::new).fold(Name::new("php"), Name::join);
        let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
        let folders = folders
            .iter()
            .filter_map(|it| paths::join(paths::folder(manifest.path(db)), it.as_str()?));
        prefixes.extend(folders.map(|folder| (namespace, folder)));
    }
    prefixes
}
