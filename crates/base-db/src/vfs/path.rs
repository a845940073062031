//! The root, and paths relative to it: `/` between components, and `""` for the root itself.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Why a folder cannot be a workspace.
#[derive(Debug)]
pub enum RootError {
    Unreadable(io::Error),
    /// A home folder, a folder above one, or the root of a file system.
    TooBroad(PathBuf),
}

/// The absolute path of a project's folder, with no symbolic link in it.
pub fn resolve_root(path: &Path) -> Result<PathBuf, RootError> {
    let root = dunce::canonicalize(path).map_err(RootError::Unreadable)?;
    let home = etcetera::home_dir().ok().and_then(|home| dunce::canonicalize(&home).ok());
    if root.parent().is_none() || home.is_some_and(|home| home.starts_with(&root)) {
        return Err(RootError::TooBroad(root));
    }
    if root.is_file() {
        return Err(RootError::Unreadable(io::ErrorKind::NotADirectory.into()));
    }
    fs::read_dir(&root).map_err(RootError::Unreadable)?;
    Ok(root)
}

/// A caller's path in the engine's form. `None` if it is absolute, leads out of the root, or has
/// control characters.
pub fn clean_path(path: &str) -> Option<String> {
    if Path::new(path).has_root() || path.contains(char::is_control) {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(std::path::is_separator) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ if cfg!(windows) && part.contains(':') => return None,
            _ => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, name].join("/") }
}

/// The folder and the name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The folders above `path`, outermost first, without the root.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// The entries at `path` and below it.
pub(super) fn subtree<'a, V>(
    map: &'a BTreeMap<String, V>,
    path: &str,
) -> impl Iterator<Item = (&'a String, &'a V)> + use<'a, V> {
    let prefix = join(path, "");
    let below = map.range::<str, _>((Bound::Excluded(prefix.as_str()), Bound::Unbounded));
    map.get_key_value(path)
        .into_iter()
        .chain(below.take_while(move |(it, _)| it.starts_with(&prefix)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_cannot_leave_the_root() {
        assert_eq!(clean_path("./a//b/../c.py").as_deref(), Some("a/c.py"));
        for path in ["../a.py", "a/../../b.py", "/etc/a.py", "", "a\x1b.py"] {
            assert_eq!(clean_path(path), None, "{path:?}");
        }
    }

    #[test]
    fn a_subtree_leaves_out_names_that_only_start_alike() {
        let map = BTreeMap::from(["", "a", "a.py", "a/b", "a/b/c", "ab"].map(|it| (it.into(), ())));
        let paths = |path| subtree(&map, path).map(|(it, _)| it.as_str()).collect::<Vec<_>>();
        assert_eq!(paths("a"), ["a", "a/b", "a/b/c"]);
        assert_eq!(paths("").len(), 6);
    }
}
