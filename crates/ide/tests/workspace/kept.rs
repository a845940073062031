//! Results from the cache answer as those that are worked out anew.

use std::fs;
use std::num::NonZero;

use codegraph_ide::{
    AffectedOptions, CacheLocation, ExploreOptions, RoutesOptions, SymbolQuery, Workspace,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::oracle::{assert_same, fresh};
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

/// Building this table looks for the other names of `Plugin`, which a walk keeps too.
#[test]
fn checking_a_kept_result_does_not_wait_for_the_table_that_asks_for_it() {
    let app = "import express from 'express';\nimport { Plugin } from './plugin';\n\
        export function start(plugin: Plugin) {\n  const api = express.Router();\n  \
        plugin.register(api);\n  express().use('/api', api);\n}\n";
    let users = "import { Router } from 'express';\nimport { Plugin as Base } from './plugin';\n\
        export function load() {}\nexport function list() { load(); }\n\
        export class Users implements Base { register(to: Router) { to.get('/users', list); } }\n";
    let project = Project::new(&[
        ("app.ts", app),
        ("users.ts", users),
        ("plugin.ts", "export interface Plugin { register(router: any): void; }\n"),
    ]);
    // With one thread, a cycle is an error and no deadlock.
    let options = project.options().with_watch(false).with_threads(NonZero::<usize>::MIN);
    let impact = || {
        let workspace = Workspace::open(project.root(), &options).unwrap();
        ask(&workspace, |it| it.impact(&SymbolQuery::new("load"), &Default::default()))
    };
    let before = impact();
    assert!(before.found());
    project.write("app.ts", format!("{app}// edited\n"));
    assert_eq!(impact(), before);
}

/// Each line can be left out. Many a file's meaning then changes through the text of another.
const LINES: &[(&str, &[&str])] = &[
    ("settings.py", &["PREFIX = '/api'", "PREFIX_TOO = '/v2'", "def _unread(): pass"]),
    (
        "shop/models.py",
        &[
            "class Base:\n    def save(self): pass",
            "class Cart(Base):\n    def save(self): pass",
            "class Order:\n    def save(self): pass",
            "def make(): return Cart()",
            "def make(): return Order()",
            "def _helper(): pass",
        ],
    ),
    ("shop/__init__.py", &["from shop.models import make", "from shop.jobs import send as make"]),
    (
        "shop/jobs.py",
        &["from celery import shared_task", "@shared_task\ndef send(): pass", "alias = send"],
    ),
    (
        "views.py",
        &[
            "from flask import Flask, render_template\napp = Flask('shop')",
            "from settings import PREFIX",
            "from settings import PREFIX_TOO as PREFIX",
            "from shop import make, jobs, models",
            "@app.post(PREFIX + '/carts')\ndef buy(): make().save()",
            "@app.get('/page')\ndef page(): render_template('page.html')",
            "def notify(base: models.Base):\n    jobs.send.delay()\n    base.save()",
            "def again():\n    jobs.alias()\n    models._helper()",
        ],
    ),
    ("templates/page.html", &["{{ url_for('buy') }}", "{{ cart.save() }}", "<p>_unread</p>"]),
    (
        "tests/test_shop.py",
        &[
            "import views",
            "def test_buy(client): client.post('/api/carts')",
            "def test_page(client): client.get('/page')",
            "def test_notify(): views.notify(None)",
        ],
    ),
    ("lib/a.h", &["#include \"b.h\"", "#include \"c.h\""]),
    ("lib/b.h", &["static void step(void) {}"]),
    ("lib/c.h", &["static void step(void) {}"]),
    ("lib/main.c", &["#include \"a.h\"", "int main(void) { step(); }"]),
];

/// The answers to the questions whose parts are kept.
fn wide_answers(workspace: &Workspace) -> Vec<String> {
    ask(workspace, |it| {
        let mut answers = vec![
            format!("{:?}", it.routes(&Default::default())),
            format!("{:?}", it.overview(&Default::default())),
            format!("{:?}", it.unused(&Default::default())),
        ];
        for name in ["save", "send", "make", "buy", "step"].map(SymbolQuery::new) {
            answers.push(format!("{:?}", it.impact(&name, &Default::default())));
            let start = SymbolQuery::new("test_buy");
            answers.push(format!("{:?}", it.trace(&start, &name, &Default::default())));
        }
        for (path, _) in LINES {
            let mut options = AffectedOptions::default();
            options.files.push((*path).to_owned());
            answers.push(format!("{:?}", it.affected(&options)));
        }
        Ok(answers)
    })
}

proptest! {
    #![proptest_config(crate::properties::config(12))]

    #[test]
    fn no_edits_between_processes_change_an_answer(edits in prop::collection::vec(any::<(Index, u8)>(), 1..16)) {
        let project = Project::new(&[]);
        let write = |&(path, lines): &(&str, &[&str]), left_out: u8| {
            let kept = lines.iter().zip(0..).filter(|(_, at)| left_out & 1 << at == 0);
            project.write(path, kept.flat_map(|(line, _)| [line, "\n"]).collect::<String>());
        };
        LINES.iter().for_each(|file| write(file, 0));
        let open = || Workspace::open(project.root(), &project.options().with_watch(false)).unwrap();
        let mut running = open();
        wide_answers(&running);
        for (file, bits) in edits {
            // One line in four goes.
            write(file.get(LINES), bits & bits.rotate_left(3));
            let (expected, restarted) = (wide_answers(&fresh(&project.root())), open());
            assert_same(&wide_answers(&restarted), &expected);
            assert_same(&wide_answers(&running), &expected);
            running = restarted;
        }
    }
}
