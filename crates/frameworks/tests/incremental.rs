//! What runs again after an edit, from salsa's event log.

use hir_lite::wiring;
use languages::fixture::Fixture;

const VIEWS: &str = "from flask import Flask\napp = Flask('shop')\n\n@app.get('/cart')\ndef cart():\n    return 1\n";

/// The patterns, and how often the file was scanned and the table built for them.
fn table(project: &Fixture) -> (Vec<String>, [usize; 2]) {
    project.executed();
    let patterns = wiring::routes(&project.db).iter().map(|route| route.pattern.clone()).collect();
    let executed = project.executed();
    (patterns, ["placed", "built"].map(|name| executed.iter().filter(|it| *it == name).count()))
}

#[test]
fn an_edit_to_a_body_does_not_rerun_the_route_table_and_one_to_a_path_does() {
    let mut project = Fixture::new("//- other.py\ndef other(): pass\n");
    codegraph_frameworks::install(&project.db);
    project.write("views.py", VIEWS);
    assert_eq!(table(&project), (vec!["/cart".into()], [1, 1]));

    project.write(
        "views.py",
        &format!("\n\n{}", VIEWS.replace("return 1", "total = other()\n    return total")),
    );
    assert_eq!(table(&project), (vec!["/cart".into()], [1, 0]));
    assert_eq!(wiring::routes(&project.db)[0].registration.lines(&project.db), (6, 6));

    project.write("other.py", "def other(): return 2\n");
    assert_eq!(table(&project), (vec!["/cart".into()], [0, 0]));

    project.write("views.py", &VIEWS.replace("/cart", "/basket"));
    assert_eq!(table(&project), (vec!["/basket".into()], [1, 1]));
}

#[test]
fn a_question_that_involves_no_route_builds_no_table() {
    let mut project = Fixture::new("//- other.py\ndef other(): pass\n");
    codegraph_frameworks::install(&project.db);
    project.write("views.py", VIEWS);
    project.write(
        "client.py",
        "from other import other\ndef plain(): other()\ndef load(http): http.get('/cart')\n",
    );
    let db = &project.db;
    let def = |name| hir_lite::definitions(db, hir_lite::Name::new(name))[0];
    let built = || {
        let executed = project.executed();
        ["placed", "built"].map(|name| executed.iter().any(|it| it == name))
    };
    let wiring = wiring::of(db).unwrap();

    assert!(wiring.files_reaching(db, def("other")).is_empty());
    assert!(wiring.wires_from(db, def("plain")).is_empty());
    assert_eq!(wiring::edges_to(db, def("plain").file, def("other")).count(), 0);
    assert_eq!(built(), [false, false]);

    assert_eq!(wiring.files_reaching(db, def("cart")), [def("load").file]);
    assert_eq!(built(), [true, true]);
}
