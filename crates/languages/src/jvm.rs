//! What Java, Kotlin and Scala share: source sets, and how their tests are named.

use base_db::{Db, File};
use hir_lite::{ItemRef, paths};

pub(super) const ECOSYSTEM: &str = "jvm";

/// Further than any path, so that a test's copy of a class never wins over the real one.
const INTO_TESTS: u32 = 1 << 20;

/// The nearest module and source set wins when several hold one qualified name.
pub(super) fn distance(db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<u32> {
    let (from, to) = (from.path(db), to.file.path(db));
    let penalty = if in_test_source_set(to) && !in_test_source_set(from) { INTO_TESTS } else { 0 };
    Some(paths::distance(from, to) + penalty)
}

/// A build tool's layout decides where there is one; elsewhere, the name of the class.
pub(super) fn is_test_path(path: &str) -> bool {
    let stem = paths::stem(path);
    in_test_source_set(path)
        || (!source_set(path).is_some_and(|set| set == "main" || set.ends_with("Main"))
            && ["Test", "Tests", "TestCase"].iter().any(|suffix| stem.ends_with(suffix)))
}

/// `src/test`, `src/testFixtures`, `src/androidTest`, `src/androidTestDebug`.
fn in_test_source_set(path: &str) -> bool {
    source_set(path).is_some_and(|set| {
        let variant = set.strip_prefix("test");
        set.contains("Test") || variant.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    })
}

fn source_set(path: &str) -> Option<&str> {
    paths::folder(path).split('/').skip_while(|&folder| folder != "src").nth(1)
}
