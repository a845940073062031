//! Finds templates by the names that code and other templates give them.

use base_db::{Db, File, Format};
use hir_lite::paths;
use rustc_hash::FxHashMap;

/// Every template of the product, by path.
#[salsa::tracked]
pub(crate) fn all(db: &dyn Db) -> Vec<File> {
    let is_template = |file: &File| Format::is_template(file.path(db));
    let templates = text_search::all_files(db).iter().copied().filter(is_template);
    templates.filter(|&file| !hir_lite::is_test_file(db, file)).collect()
}

#[salsa::tracked]
fn by_stem(db: &dyn Db) -> FxHashMap<String, Vec<File>> {
    let mut by_stem = FxHashMap::<_, Vec<_>>::default();
    all(db)
        .iter()
        .for_each(|&file| by_stem.entry(stem(file.path(db)).to_owned()).or_default().push(file));
    by_stem
}

/// Without any of its endings, or the underscore of a partial.
pub(crate) fn stem(path: &str) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default().trim_start_matches('_')
}

/// The templates whose path ends in a name, which may lack its endings. Of several in different
/// folders, the nearest.
pub(crate) fn named(db: &dyn Db, from: File, name: &str) -> Vec<File> {
    let relative =
        paths::join(paths::folder(from.path(db)), name).filter(|_| name.starts_with('.'));
    let name = relative.as_deref().unwrap_or(name).trim_start_matches('/');
    let folder = format!("/{}", paths::folder(name));
    let own_name = paths::file_name(name);
    let fits = |file: &File| {
        let path = file.path(db);
        let has_ending = !own_name.contains('.') || paths::file_name(path).starts_with(own_name);
        has_ending && format!("/{}", paths::folder(path)).ends_with(folder.trim_end_matches('/'))
    };
    let mut files: Vec<_> =
        by_stem(db).get(stem(name)).into_iter().flatten().copied().filter(fits).collect();
    let distance = |file: &File| paths::distance(from.path(db), file.path(db));
    let nearest = files.iter().map(distance).min();
    files.retain(|file| Some(distance(file)) == nearest);
    files
}
