//! What runs again after a change, from salsa's event log.

use codegraph_languages::fixture::Fixture;
use hir_lite::{Name, calls, definitions, family, is_unique};

const SHAPES: &str = "
//- base.py
class Shape:
    def area(self): ...
//- square.py
from base import Shape
class Square(Shape):
    def area(self): return 1
//- circle.py
from base import Shape
class Circle(Shape):
    def area(self): return 3
";
const RING: &str = "from base import Shape\nclass Ring(Shape):\n    def area(self): return 2\n";

/// Whether `area` is unique, and the size of the family of `Shape`.
fn ask(fixture: &Fixture) -> (bool, Option<usize>) {
    let db = &fixture.db;
    let shape = definitions(db, Name::new("Shape"))[0];
    (is_unique(db, Name::new("area")), family(db, shape).map(<[_]>::len))
}

fn runs(executed: &[String], query: &str) -> usize {
    executed.iter().filter(|name| *name == query).count()
}

fn warm(text: &str) -> Fixture {
    let fixture = Fixture::new(text);
    ask(&fixture);
    let executed = fixture.executed();
    assert_eq!(
        ["parse", "def_count", "family_of"].map(|query| runs(&executed, query) > 0),
        [true; 3]
    );
    fixture
}

#[test]
fn a_repeated_question_runs_nothing() {
    let fixture = warm(SHAPES);
    assert_eq!(ask(&fixture), (true, None));
    assert_eq!(fixture.executed(), [""; 0]);
}

#[test]
fn a_body_edit_parses_one_file_and_stops_at_its_item_tree() {
    let mut fixture = warm(SHAPES);
    fixture.write("circle.py", "from base import Shape\n\nclass Circle(Shape):\n    def area(self):\n        return pi()\n");
    assert_eq!(ask(&fixture), (true, None));
    assert_eq!(fixture.executed(), ["item_tree", "parse"]);
}

#[test]
fn an_unrelated_new_file_runs_nothing() {
    let mut fixture = warm(SHAPES);
    fixture.write("notes.py", "def remark(): ...\n");
    assert_eq!(ask(&fixture), (true, None));
    assert_eq!(fixture.executed(), [""; 0]);
}

#[test]
fn a_third_implementer_forms_a_family_and_deleting_it_dissolves_that() {
    let mut fixture = warm(SHAPES);
    fixture.write("ring.py", RING);
    assert_eq!(ask(&fixture), (false, Some(3)));
    let executed = fixture.executed();
    assert_eq!(["parse", "def_count", "family_of"].map(|query| runs(&executed, query)), [1, 1, 1]);

    fixture.delete("ring.py");
    assert_eq!(ask(&fixture), (true, None));
    let executed = fixture.executed();
    assert_eq!(["def_count", "family_of"].map(|query| runs(&executed, query)), [1, 1]);
}

#[test]
fn a_definition_keeps_its_identity_when_another_is_inserted_above() {
    let mut fixture = Fixture::new("//- a.py\ndef first(): ...\n");
    let before = definitions(&fixture.db, Name::new("first")).to_vec();
    fixture.write("a.py", "def zeroth(): ...\ndef first(): ...\n");
    assert_eq!(definitions(&fixture.db, Name::new("first")), before);
    assert_eq!(before[0].item(&fixture.db).span(&fixture.db).name_line, 2);
}

#[test]
fn calls_resolve_again_when_a_missing_module_appears_but_not_after_a_callee_body_edit() {
    let mut fixture =
        Fixture::new("//- main.py\nfrom tools import grind\ndef run():\n    grind()\n");
    let run = definitions(&fixture.db, Name::new("run"))[0];
    assert_eq!(calls(&fixture.db, run).len(), 0);

    fixture.write("tools.py", "def grind(): return 1\n");
    fixture.executed();
    assert_eq!(calls(&fixture.db, run).len(), 1);
    assert_eq!(runs(&fixture.executed(), "outgoing"), 1);

    fixture.write("tools.py", "def grind(): return other()\n");
    assert_eq!(calls(&fixture.db, run).len(), 1);
    assert_eq!(fixture.executed(), ["item_tree", "parse"]);
}
