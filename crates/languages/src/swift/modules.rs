//! Which files see each other. A module has no declaration in source, so all files share one
//! namespace, and the layout of folders decides between definitions of one name.

use base_db::{Db, File};
use hir_lite::index::places::{folder_exists, folder_name};
use hir_lite::{Name, paths};

/// Further than any path, so that a module's own definition hides an imported one.
const OTHER_MODULE: u32 = 1 << 20;
const SOURCES: &str = "Sources";

pub(super) fn distance(from: &str, to: &str) -> Option<u32> {
    if from == to {
        return Some(0);
    }
    if in_test_target(to) && !in_test_target(from) {
        return None;
    }
    // Within a module all files are equally near, or a near overload would hide a better one.
    Some(if module(from) == module(to) {
        0
    } else {
        OTHER_MODULE + paths::distance(module(from), module(to))
    })
}

/// Whether a package around `from` has a module of this name, which can qualify its definitions.
pub(super) fn exists(db: &dyn Db, from: File, name: Name) -> bool {
    let sources = |package| folder_name(package).join(Name::new(SOURCES));
    paths::ancestors(from.path(db)).any(|package| folder_exists(db, sources(package).join(name)))
}

pub(super) fn is_test_path(path: &str) -> bool {
    in_test_target(path) || paths::stem(path).ends_with("Tests")
}

fn in_test_target(path: &str) -> bool {
    paths::folder(path).split('/').any(|folder| folder.ends_with("Tests"))
}

/// A package's `Sources/Name` or `Tests/Name`; in other layouts, the top folder.
fn module(path: &str) -> &str {
    let is_target =
        |folder: &&str| matches!(paths::file_name(paths::folder(folder)), SOURCES | "Tests");
    let top = || path.split_once('/').map_or("", |(top, _)| top);
    paths::ancestors(path).find(is_target).unwrap_or_else(top)
}
