//! Finds the repositories that `.gitignore` hides, as a folder of clones often does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::conventions;
use super::gitignore::{self, GIT};
use super::path::join;
use crate::{Db, database, printable};

/// A folder with more entries than this holds data, not clones.
const MAX_ENTRIES: usize = 1000;

/// The ignored folders, and the folders directly in them, that are repositories, by path.
///
/// Ignored folders are not watched, so this looks at the disk now: keep it out of memoized queries.
pub fn hidden_repositories(db: &dyn Db) -> BTreeSet<String> {
    let Some(root) = db.root() else { return BTreeSet::new() };
    let is_repository = |path: &String| {
        let folder = root.join(path);
        folder.join(GIT).exists() && !gitignore::is_worktree(&folder)
    };
    let mut found = BTreeSet::new();
    for path in database::ignored_folders(db) {
        if is_repository(path) {
            found.insert(path.clone());
        } else {
            found.extend(folders_in(root, path).into_iter().filter(is_repository));
        }
    }
    found
}

fn folders_in(root: &Path, path: &str) -> Vec<String> {
    let entries = fs::read_dir(root.join(path)).into_iter().flatten().flatten();
    let entries: Vec<_> = entries.take(MAX_ENTRIES + 1).collect();
    if entries.len() > MAX_ENTRIES {
        return Vec::new();
    }
    let folders = entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let names = folders.map(|entry| printable(&entry.file_name().to_string_lossy()).into_owned());
    let names = names.filter(|name| conventions::skip_by_name(name).is_none());
    names.map(|name| join(path, &name)).collect()
}
