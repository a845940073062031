//! Files that are loaded for their global definitions, as by `require`.

use base_db::{Db, File};
use hir_lite::facts::{Origin, Reach};
use hir_lite::lower::Builder;
use hir_lite::{ItemRef, paths};

/// Notes that the file loads another. Only the end of the path is kept: where it starts depends
/// on the load path, or on code.
pub(super) fn note(builder: &mut Builder<'_>, path: &str) {
    let ending = without_extension(path.trim_start_matches(['.', '/']));
    builder.import(Some(""), Origin::Specifier(ending.into()), &[], Reach::Inside);
}

/// Of several definitions of one global name, one in a file that `from` loads is the nearest.
pub(super) fn distance(db: &dyn Db, from: File, to: ItemRef<'_>) -> u32 {
    /// More than any distance between two paths.
    const NOT_LOADED: u32 = 1 << 16;
    let target = without_extension(to.file.path(db));
    let is_loaded =
        ItemRef::root(db, from).tree.imports.iter().any(|import| match &import.origin {
            Origin::Specifier(ending) => target
                .strip_suffix(ending.as_str())
                .is_some_and(|start| start.is_empty() || start.ends_with('/')),
            _ => false,
        });
    let penalty = if is_loaded || from == to.file { 0 } else { NOT_LOADED };
    penalty + paths::distance(from.path(db), to.file.path(db))
}

fn without_extension(path: &str) -> &str {
    let extension = paths::file_name(path).len() - paths::stem(path).len();
    &path[..path.len() - extension]
}
