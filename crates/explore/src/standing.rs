//! Tells the code that a project is about from the code that surrounds it.

use base_db::{Db, File, Format, Genre};
use hir_lite::facts::ItemId;
use hir_lite::search::{self, Term};
use hir_lite::{ItemRef, paths};

const ASSET_FOLDERS: [&str; 6] = ["icons", "i18n", "l10n", "locale", "locales", "translations"];
const ASSET_FILES: [&str; 2] = ["icons", "translations"];
const MIGRATION_FOLDERS: [&str; 4] = ["alembic", "migrate", "migration", "migrations"];

/// Tests, icons and translations, which are left out unless a query asks for them.
pub(crate) fn is_low_value(db: &dyn Db, item: ItemRef<'_>) -> bool {
    item.is_test(db) || is_asset(item.file.path(db))
}

pub(crate) fn is_low_value_file(db: &dyn Db, file: File) -> bool {
    hir_lite::is_test_file(db, file) || is_asset(file.path(db))
}

/// A catalogue of messages, in a format of its own or as source.
pub(crate) fn is_translation(db: &dyn Db, file: File) -> bool {
    Format::of_file(db, file).genre == Genre::Translation || is_asset(file.path(db))
}

pub(crate) fn is_migration(db: &dyn Db, file: File) -> bool {
    in_folder(file.path(db), &MIGRATION_FOLDERS)
}

fn is_asset(path: &str) -> bool {
    ASSET_FILES.contains(&paths::stem(path)) || in_folder(path, &ASSET_FOLDERS)
}

/// Generated, vendored and sample code, and what the project's configuration ranks low.
pub(crate) fn is_peripheral(db: &dyn Db, file: File) -> bool {
    hir_lite::is_peripheral_path(db, file) || has_generator_banner(db, file)
}

/// "Generated ... do not edit", outside any definition.
fn has_generator_banner(db: &dyn Db, file: File) -> bool {
    let terms: Vec<Term> = ["generated", "edit"].into_iter().filter_map(Term::of).collect();
    let found = search::occurrences(db, file, &terms);
    found.iter().filter(|occurrence| occurrence.item == ItemId::ROOT).count() == terms.len()
}

fn in_folder(path: &str, names: &[&str]) -> bool {
    let is_listed = |folder: &str| names.iter().any(|name| name.eq_ignore_ascii_case(folder));
    paths::folder(path).split('/').any(is_listed)
}
