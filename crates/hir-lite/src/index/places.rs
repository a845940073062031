//! Finds files by path. These are dependencies like any other: a query that found no file runs
//! again when one appears.

use base_db::{Db, File};
use rustc_hash::FxHashMap;

use super::{Key, count_files, files_with};
use crate::{Name, paths};

pub fn file_at(db: &dyn Db, path: &str) -> Option<File> {
    let files = files_with_stem(db, folder_name(paths::folder(path)), Name::new(paths::stem(path)));
    files.into_iter().find(|file| file.path(db) == path)
}

/// The files of this name in any folder, ignoring case.
pub fn files_named(db: &dyn Db, file_name: &str) -> Vec<File> {
    let mut files = files_with(db, file_name_key(file_name));
    files.retain(|file| paths::file_name(file.path(db)).eq_ignore_ascii_case(file_name));
    files
}

/// The files in any folder that have this name before their extension.
pub fn files_called(db: &dyn Db, stem: &str) -> Vec<File> {
    let mut files = files_with(db, Key::FileStem(Name::new(stem)));
    files.retain(|file| paths::stem(file.path(db)) == stem);
    files
}

/// The files directly in a folder.
pub fn files_in(db: &dyn Db, folder: &str) -> Vec<File> {
    let mut files = files_with(db, Key::In(folder_name(folder)));
    files.retain(|file| paths::folder(file.path(db)) == folder);
    files
}

pub fn manifests_in<'db>(db: &'db dyn Db, folder: &str) -> &'db [File] {
    manifests_by_folder(db).get(folder).map_or(&[], Vec::as_slice)
}

#[base_db::query]
fn manifests_by_folder(db: &dyn Db) -> FxHashMap<String, Vec<File>> {
    let mut by_folder = FxHashMap::<_, Vec<_>>::default();
    for &file in super::all_files(db).iter().filter(|file| file.language(db).is_none()) {
        by_folder.entry(paths::folder(file.path(db)).to_owned()).or_default().push(file);
    }
    by_folder
}

/// The files directly in any folder of this name.
pub fn files_in_folders_named(db: &dyn Db, name: &str) -> Vec<File> {
    let mut files = files_with(db, Key::InNamed(Name::new(name)));
    files.retain(|file| paths::file_name(paths::folder(file.path(db))) == name);
    files
}

/// The nearest file of this name in the folders around `path`.
pub fn file_above(db: &dyn Db, path: &str, file_name: &str) -> Option<File> {
    paths::ancestors(path).find_map(|folder| file_at(db, &paths::join(folder, file_name)?))
}

/// A folder as a name that [`Name::join`] extends by one level.
pub fn folder_name(folder: &str) -> Name {
    let segments = folder.split('/').filter(|segment| !segment.is_empty());
    segments.fold(Name::default(), |outer, segment| outer.join(Name::new(segment)))
}

/// The files in a folder that have this name, whatever their extension.
pub fn files_with_stem(db: &dyn Db, folder: Name, stem: Name) -> Vec<File> {
    let mut files = files_with(db, Key::Stem(folder.join(stem)));
    files.retain(|file| Name::new(paths::stem(file.path(db))) == stem);
    files
}

pub fn folder_exists(db: &dyn Db, folder: Name) -> bool {
    count_files(db, Key::Below(folder)) > 0
}

pub(super) fn keys(path: &str) -> impl Iterator<Item = Key> {
    let folder = folder_name(paths::folder(path));
    let own = [
        Key::Stem(folder.join(Name::new(paths::stem(path)))),
        Key::FileStem(Name::new(paths::stem(path))),
        Key::In(folder),
        Key::InNamed(Name::new(paths::file_name(paths::folder(path)))),
        file_name_key(paths::file_name(path)),
    ];
    let around = paths::ancestors(path).filter(|folder| !folder.is_empty());
    own.into_iter().chain(around.map(|folder| Key::Below(folder_name(folder))))
}

fn file_name_key(file_name: &str) -> Key {
    Key::FileName(Name::new(&file_name.to_ascii_lowercase()))
}
