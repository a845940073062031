//! Which edits leave a kept route table standing.

use std::collections::BTreeMap;

use hir_lite::wiring;
use hir_lite::witness::Witness;
use languages::fixture::Fixture;

const APPLICATION: &str = "
//- views.py
from flask import Flask
from settings import PREFIX
from shop import guard
app = Flask('shop')
@app.get(PREFIX + '/cart')
@guard
def cart(): return 1
//- settings.py
PREFIX = '/api'
//- other.py
def other(): return 1
//- shop/__init__.py
from shop.guards import guard
def total(): return 1
//- shop/guards.py
def guard(view): return view
";

fn holds_after(path: &str, text: &str) -> bool {
    let mut project = Fixture::new(APPLICATION);
    codegraph_frameworks::install(&project.db);
    // A workspace has the facts of every file in its cache, and a fixture only those that were read.
    hir_lite::all_files(&project.db)
        .iter()
        .for_each(|&file| _ = hir_lite::problem(&project.db, file));
    let alone = hir_lite::variant(&project.db, &BTreeMap::new());
    assert_eq!(wiring::routes(&alone)[0].pattern, "/api/cart");
    let witness = Witness::of(&alone).unwrap();
    assert!(witness.holds(&project.db));
    project.write(path, text);
    witness.holds(&project.db)
}

#[test]
fn it_outlives_an_edit_to_what_was_not_read() {
    assert!(holds_after("other.py", "def other(): return 2\ndef more(): other()\n"));
    assert!(holds_after(
        "shop/__init__.py",
        "from shop.guards import guard\ndef total(): return 2\n"
    ));
}

#[test]
fn it_falls_with_a_text_the_items_a_key_or_the_list_of_files() {
    assert!(!holds_after("settings.py", "PREFIX = '/v2'\n"));
    assert!(!holds_after(
        "shop/__init__.py",
        "from other import other as guard\ndef total(): return 1\n"
    ));
    assert!(!holds_after("other.py", "import flask\ndef other(): return 1\n"));
    assert!(!holds_after("new.py", ""));
}
