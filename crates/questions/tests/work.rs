//! Counts the work of a few questions on a generated application, so that none grows unnoticed.

use std::collections::HashSet;
use std::fmt::Write;

use base_db::trace::Read;
use base_db::{Db, RootDatabase, Traced};
use codegraph_questions as questions;
use codegraph_questions::SymbolQuery;
use expect_test::expect;
use languages::fixture::Fixture;

const MODULES: usize = 100;
/// The queries that load a file's facts, and those that each decode a section of them.
const COUNTED: [&str; 5] = ["parse", "item_tree", "bodies", "source_map", "placed_sketch"];

fn application() -> Fixture {
    let mut project = Fixture::new("");
    frameworks::install(&project.db);
    for n in 0..MODULES {
        let model = format!(
            "class Item{n}:\n    count{n} = 0\ndef store{n}(item: Item{n}):\n    item.count{n} += 1\n"
        );
        let view = format!(
            "from flask import Blueprint\nfrom models.m{n} import store{n}\n\
             pages = Blueprint('p{n}', 'p')\n@pages.post('/items{n}')\ndef save{n}(): store{n}(None)\n"
        );
        project.write(&format!("models/m{n}.py"), &model);
        project.write(&format!("views/v{n}.py"), &view);
        project.write(
            &format!("tests/test_{n}.py"),
            &format!("def test(client): client.post('/items{n}')\n"),
        );
    }
    // A workspace has these in its cache, and making them reads every file.
    text_search::load_sieves(&project.db);
    project.executed();
    project.db = project.db.clone().tracing();
    project
}

#[test]
fn a_question_loads_only_the_files_that_it_needs() {
    type Question = fn(&RootDatabase) -> bool;
    let questions: [(&str, Question); 5] = [
        ("callers of a function", |db| callers(db, "store7")),
        ("callers of a field", |db| callers(db, "Item7.count7")),
        ("callers of a handler", |db| callers(db, "save7")),
        ("routes", |db| questions::routes(db, &Default::default()).routes.len() == MODULES),
        ("rename", |db| questions::rename(db, &SymbolQuery::new("store7"), "keep").is_ok()),
    ];
    let mut table = format!("{COUNTED:?}\n");
    for (title, ask) in questions {
        let project = application();
        let answered = Traced::of(&project.db, || assert!(ask(&project.db), "{title}"));
        let executed = project.executed();
        let counts = COUNTED.map(|name| executed.iter().filter(|it| *it == name).count());
        let (queries, bytes) = (executed.len(), bytes_read(&project.db, answered.source));
        writeln!(table, "{title}: {counts:?} of {queries} queries, on {bytes} bytes").unwrap();
    }
    expect![[r#"
        ["parse", "item_tree", "bodies", "source_map", "placed_sketch"]
        callers of a function: [3, 3, 2, 2, 1] of 105 queries, on 209 bytes
        callers of a field: [2, 2, 1, 1, 0] of 90 queries, on 74 bytes
        callers of a handler: [102, 102, 101, 101, 101] of 1004 queries, on 14081 bytes
        routes: [101, 101, 100, 100, 100] of 1061 queries, on 14040 bytes
        rename: [3, 3, 2, 2, 1] of 101 queries, on 209 bytes
    "#]]
    .assert_eq(&table);
}

fn callers(db: &RootDatabase, name: &str) -> bool {
    questions::callers(db, &SymbolQuery::new(name), &Default::default()).unwrap().found()
}

/// The size of the files whose facts were loaded. `last` is the step of the question itself.
fn bytes_read(db: &RootDatabase, last: Option<Read>) -> usize {
    let Some(Read::Step(last)) = last else { panic!("a question reads many things") };
    let steps = db.tracer().unwrap().stop().unwrap();
    let reads = (0..=last).flat_map(|step| steps.reads_of(step));
    let loaded =
        reads.filter_map(|read| if let Read::Items(file) = read { Some(*file) } else { None });
    let own: HashSet<_> = loaded.filter(|file| !file.path(db).is_empty()).collect();
    own.into_iter().map(|file| base_db::file_text(db, file).len()).sum()
}
