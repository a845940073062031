//! What the costly questions run again after an edit, from salsa's event log.

use codegraph_questions::{
    OverviewOptions, RoutesOptions, UnusedOptions, overview, routes, unused,
};
use languages::fixture::Fixture;

const APP: &str = "\
from flask import Flask
from lib.money import total
app = Flask('shop')
@app.post('/pay')
def pay(): total()
";

fn shop() -> Fixture {
    let mut project = Fixture::new("");
    frameworks::install(&project.db);
    project.write("web/app.py", APP);
    project.write("lib/money.py", "def total(): pass\ndef _forgotten(): pass\n");
    project.write("notes.txt", "nothing\n");
    project
}

/// Asks all three questions, and counts the runs of the queries of these names.
fn runs<const N: usize>(project: &Fixture, names: [&str; N]) -> [usize; N] {
    overview(&project.db, &OverviewOptions::default()).unwrap();
    unused(&project.db, &UnusedOptions::default()).unwrap();
    routes(&project.db, &RoutesOptions::default());
    let executed = project.executed();
    names.map(|name| executed.iter().filter(|query| *query == name).count())
}

#[test]
fn a_repeated_question_runs_nothing() {
    let project = shop();
    assert_eq!(runs(&project, ["overview_of", "all_unused", "all_routes"]), [1, 1, 1]);
    assert_eq!(runs(&project, ["overview_of", "all_unused", "all_routes"]), [0, 0, 0]);
    let mut options = UnusedOptions::default();
    options.limit = Some(0);
    let limited = unused(&project.db, &options).unwrap();
    assert_eq!((limited.definitions.len(), limited.total), (0, 1));
    assert_eq!(project.executed(), [""; 0]);
}

#[test]
fn a_body_edit_looks_at_one_file_again() {
    let mut project = shop();
    let queries = ["places_in", "files_used_by", "all_routes"];
    assert_eq!(runs(&project, queries), [2, 2, 1]);
    project.write("web/app.py", &APP.replace("pay(): total()", "pay(): total(total())"));
    // Its imports are the same, and they say which files it uses.
    assert_eq!(runs(&project, queries), [1, 0, 1]);
}

#[test]
fn unused_depends_on_the_text_that_other_threads_read() {
    let mut project = shop();
    let total = |project: &Fixture| unused(&project.db, &UnusedOptions::default()).unwrap().total;
    assert_eq!(total(&project), 1);
    project.write("notes.txt", "forgotten\n");
    assert_eq!(total(&project), 0);
}

#[test]
fn an_overview_follows_what_its_parts_use() {
    let mut project = shop();
    let used = |project: &Fixture| {
        let parts = overview(&project.db, &OverviewOptions::default()).unwrap().parts;
        parts.into_iter().flat_map(|part| part.depends_on).collect::<Vec<_>>()
    };
    assert_eq!(used(&project), ["lib/"]);
    project.write("web/app.py", "def pay(): pass\n");
    assert_eq!(used(&project), [""; 0]);
}
