//! Source, manifests and text files as one list.

use base_db::{Db, File};
use hir_lite::{Name, paths};

/// Every file that exists, skipped or not, by path.
#[base_db::query]
pub fn all_files(db: &dyn Db) -> Vec<File> {
    base_db::by_path(db, [hir_lite::all_files(db), base_db::text_files(db)].concat())
}

pub fn file_at(db: &dyn Db, path: &str) -> Option<File> {
    hir_lite::places::file_at(db, path).or_else(|| {
        let files = base_db::text_files(db);
        files.binary_search_by_key(&path, |file| file.path(db)).ok().map(|at| files[at])
    })
}

/// The text file at a path, or those below it.
pub fn text_files_at(db: &dyn Db, path: &str) -> Vec<File> {
    let files = base_db::text_files(db);
    let from = &files[files.partition_point(|file| file.path(db) < path)..];
    let alike = from.iter().copied().take_while(|file| file.path(db).starts_with(path));
    let is_inside = |rest: &str| rest.is_empty() || rest.starts_with('/');
    alike.filter(|file| is_inside(&file.path(db)[path.len()..])).collect()
}

/// The text files of this name in any folder, ignoring case.
pub fn text_files_named<'db>(db: &'db dyn Db, name: &str) -> &'db [File] {
    let ((names, files), wanted) = (by_name(db), Name::caseless(name));
    &files[names.partition_point(|&it| it < wanted)..names.partition_point(|&it| it <= wanted)]
}

/// The names in order, and the file of each.
#[base_db::query]
fn by_name(db: &dyn Db) -> (Vec<Name>, Vec<File>) {
    let named = |&file: &File| (Name::caseless(paths::file_name(file.path(db))), file);
    let mut all: Vec<_> = base_db::text_files(db).iter().map(named).collect();
    all.sort_by_key(|&(name, _)| name);
    all.into_iter().unzip()
}
