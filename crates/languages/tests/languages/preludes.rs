use std::fs;

use codegraph_languages::fixture::Fixture;
use hir_lite::{all_files, problem};

/// One syntax error can cost a prelude all of its types, and no edge would say why.
#[test]
fn every_prelude_parses() {
    let mut fixture = Fixture::new("");
    let languages = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    for file in languages.flat_map(|entry| fs::read_dir(entry.unwrap().path())).flatten() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("prelude.") {
            fixture.write(&name, &fs::read_to_string(file.path()).unwrap());
        }
    }
    let db = &fixture.db;
    assert!(!all_files(db).is_empty());
    for &file in all_files(db) {
        assert_eq!(problem(db, file), None, "{}", file.path(db));
    }
}
