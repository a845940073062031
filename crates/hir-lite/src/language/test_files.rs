//! Which files are test code.

use base_db::{Db, File};

use super::language_of;
use crate::{Flags, ItemRef, paths};

/// Folders that hold tests or their data in any language.
const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "testdata",
    "test-data",
    "fixtures",
    "__fixtures__",
    "e2e",
];

impl ItemRef<'_> {
    pub fn is_test(self, db: &dyn Db) -> bool {
        self.flags.contains(Flags::TEST) || is_test_file(db, self.file)
    }
}

/// Whether the whole file is test code. Inline test modules carry [`Flags::TEST`].
pub fn is_test_file(db: &dyn Db, file: File) -> bool {
    let path = file.path(db);
    paths::folder(path).split('/').any(is_test_folder)
        || language_of(db, file).is_some_and(|language| language.is_test_path(path))
}

pub fn is_test_folder(name: &str) -> bool {
    TEST_FOLDERS.iter().any(|test| test.eq_ignore_ascii_case(name))
}
