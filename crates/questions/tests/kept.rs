//! What a later process takes from the cache, and what it works out again, from salsa's event log.

use std::sync::Arc;

use base_db::FactCache;
use codegraph_questions::{ImpactOptions, SymbolQuery, impact};
use hir_lite::{kept, wiring};
use languages::fixture::Fixture;
use tempfile::TempDir;

const APPLICATION: &str = "
//- views.py
from flask import Flask
from settings import PREFIX
from shop import guard
from shop.money import total
app = Flask('shop')
@app.get(PREFIX + '/cart')
@guard
def cart(): return total()
//- settings.py
PREFIX = '/api'
//- other.py
def other(): return 1
//- report.py
from shop.money import total
def report(): return total()
//- shop/__init__.py
from shop.guards import guard
def version(): return 1
//- shop/guards.py
def guard(view): return view
//- shop/money.py
def total(): return 1
";

/// Asks in one process, and after an edit in another. Returns the second answer, and how often the
/// second process ran a query.
fn second_process<T>(
    (path, text): (&str, &str),
    ask: impl Fn(&Fixture) -> T,
    query: &str,
) -> (T, usize) {
    let folder = TempDir::new().unwrap();
    let cache = Arc::new(FactCache::on_disk(folder.path()));
    let start = || {
        let mut project = Fixture::with_cache(APPLICATION, Arc::clone(&cache));
        frameworks::install(&project.db);
        kept::install(&project.db);
        project.db = project.db.clone().tracing();
        project
    };
    let first = start();
    // A workspace has the facts of every file in its cache, and a fixture only those that were read.
    hir_lite::all_files(&first.db).iter().for_each(|&file| _ = hir_lite::problem(&first.db, file));
    ask(&first);
    kept::plan_save(&first.db).into_iter().for_each(|save| save());

    let mut second = start();
    second.write(path, text);
    let answer = ask(&second);
    (answer, second.executed().iter().filter(|it| *it == query).count())
}

/// With the number of files whose routes were looked at.
fn route_after(path: &str, text: &str) -> (String, usize) {
    let route = |project: &Fixture| {
        let (db, route) = (&project.db, &wiring::routes(&project.db)[0]);
        format!("{} {}", route.pattern, route.guards[0].def.unwrap().file.path(db))
    };
    second_process((path, text), route, "declared")
}

/// With the number of files whose code was decoded.
fn dependents_after(path: &str, text: &str) -> (Vec<String>, usize) {
    let dependents = |project: &Fixture| {
        let found = impact(&project.db, &SymbolQuery::new("total"), &ImpactOptions::default());
        found.unwrap().dependents.iter().map(|it| it.symbol.name.clone()).collect()
    };
    second_process((path, text), dependents, "bodies")
}

#[test]
fn the_route_table_outlives_an_edit_to_what_it_did_not_read() {
    let kept = ("/api/cart shop/guards.py".to_owned(), 0);
    assert_eq!(route_after("other.py", "def other(): return 2\ndef more(): other()\n"), kept);
    let same_items = "from shop.guards import guard\ndef version(): return 2\n";
    assert_eq!(route_after("shop/__init__.py", same_items), kept);
}

#[test]
fn the_route_table_falls_with_a_text_the_items_a_key_or_the_list_of_files() {
    let rebuilt = |route: &str, files| (route.to_owned(), files);
    assert_eq!(
        route_after("settings.py", "PREFIX = '/v2'\n"),
        rebuilt("/v2/cart shop/guards.py", 1)
    );
    let other_items = "from other import other as guard\ndef version(): return 1\n";
    assert_eq!(route_after("shop/__init__.py", other_items), rebuilt("/api/cart other.py", 1));
    let other_key = "import flask\ndef other(): return 1\n";
    assert_eq!(route_after("other.py", other_key), rebuilt("/api/cart shop/guards.py", 2));
    assert_eq!(route_after("new.py", ""), rebuilt("/api/cart shop/guards.py", 1));
}

#[test]
fn a_walk_resolves_again_only_the_file_that_was_edited() {
    let names = |names: &[&str]| names.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    let unrelated = "def other(): return 2\n";
    assert_eq!(dependents_after("other.py", unrelated), (names(&["report", "cart"]), 0));
    let no_call = "from shop.money import total\ndef report(): return 0\n";
    assert_eq!(dependents_after("report.py", no_call), (names(&["cart"]), 1));
    let new_call = "from shop.money import total\ndef other(): return total()\n";
    assert_eq!(dependents_after("other.py", new_call), (names(&["other", "report", "cart"]), 1));
}
