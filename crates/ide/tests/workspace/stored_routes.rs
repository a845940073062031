//! A route table from the cache answers as one that is built anew.

use std::fs;

use codegraph_ide::{CacheLocation, ExploreOptions, RoutesOptions, Workspace};

use crate::{Project, ask};

const VIEWS: &str = "from flask import Flask\nfrom settings import PREFIX\nfrom auth import login_required\n\
    app = Flask('shop')\n@app.post(PREFIX + '/carts/<int:id>')\n@login_required\ndef cart(id): pass\n";

fn answers(workspace: &Workspace) -> String {
    ask(workspace, |it| {
        let routes = it.routes(&RoutesOptions::default())?;
        Ok(format!("{routes:?}{}", it.explore("cart", &ExploreOptions::default())?.markdown))
    })
}

#[test]
fn every_edit_is_seen_by_a_running_process_and_by_the_next() {
    let project = Project::new(&[
        ("views.py", VIEWS),
        ("settings.py", "PREFIX = '/api'\n"),
        ("auth.py", "def login_required(view): return view\n"),
        ("other.py", "def other(): pass\n"),
        ("test_cart.py", "def test(client): client.post('/api/carts/1')\n"),
    ]);
    let open = |cache| {
        let options = project.options().with_watch(false).with_cache(cache);
        Workspace::open(project.root(), &options).unwrap()
    };
    let check = |running: &Workspace, expected: &str| {
        let anew = answers(&open(CacheLocation::Memory));
        assert!(anew.contains(expected), "{anew}");
        assert_eq!(answers(running), anew);
        assert_eq!(answers(&open(project.cache())), anew);
    };
    let edits = [
        ("other.py", "def other(): return 2\n", "/api/carts"),
        ("views.py", &format!("\n\n{VIEWS}"), "/api/carts"),
        ("settings.py", "PREFIX = '/v2'\n", "/v2/carts"),
        ("other.py", "from views import app\n@app.get('/more')\ndef other(): pass\n", "/more"),
        ("new.py", "from views import app\n@app.get('/new')\ndef new(): pass\n", "/new"),
    ];
    for (path, text, expected) in edits {
        let running = open(project.cache());
        answers(&running);
        project.write(path, text);
        check(&running, expected);
    }
    let running = open(project.cache());
    answers(&running);
    fs::remove_file(project.root().join("auth.py")).unwrap();
    check(&running, "/new");
}
