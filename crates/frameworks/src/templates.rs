//! Finds templates by the names that code and other templates give them.

use base_db::{Db, File, Format};
use hir_lite::{Def, paths};
use rustc_hash::FxHashMap;

#[base_db::query]
fn by_stem(db: &dyn Db) -> FxHashMap<String, Vec<File>> {
    let mut by_stem = FxHashMap::<_, Vec<_>>::default();
    for &file in text_search::all_files(db) {
        if Format::is_template(file.path(db)) && !hir_lite::is_test_file(db, file) {
            by_stem.entry(stem(file.path(db)).to_owned()).or_default().push(file);
        }
    }
    by_stem
}

/// What every name of a template has. `None` for any other definition.
pub(crate) fn stem_of(db: &dyn Db, def: Def) -> Option<&str> {
    let path = def.file.path(db);
    (def == Def::root(def.file) && Format::is_template(path)).then(|| stem(path))
}

/// Without any of its endings, or the underscore of a partial.
fn stem(path: &str) -> &str {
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

/// Some frameworks write dots for slashes.
pub(crate) fn by_any_spelling(db: &dyn Db, from: File, name: &str) -> Vec<File> {
    let found = named(db, from, name);
    if found.is_empty() { named(db, from, &name.replace('.', "/")) } else { found }
}
