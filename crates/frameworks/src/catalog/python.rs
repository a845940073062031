//! Celery, SQLAlchemy and pytest.

use base_db::{Db, File};
use hir_lite::sketch::Expr;
use hir_lite::{Def, EdgeKind, Kind, paths};

use crate::clue::Clue;
use crate::findings::{Channel, Target};
use crate::framework::Framework;
use crate::rules::{Custom, Emits, Key, Keywords, Listens, Runs, Subject};
use crate::scan::Scan;
use crate::sign::Sign;

pub(super) const ALL: &[&Framework] =
    &[&super::flask::FLASK, &super::flask::FASTAPI, &CELERY, &SQLALCHEMY, &RECORDS, &PYTEST];

const TASKS: Channel = Channel { kind: EdgeKind::Job, name: "task" };
const CELERY: Framework = Framework {
    name: "Celery",
    language: "python",
    signs: &[Sign::Import("celery")],
    rules: &[
        &Runs { calls: &["delay", "apply_async", "s", "si"], subject: Subject::Job },
        &Listens {
            channel: TASKS,
            names: &["task", "shared_task"],
            signs: &[Sign::Attribute("task"), Sign::Attribute("shared_task")],
            key: Key::Text,
        },
        &Emits { channel: TASKS, calls: &["send_task", "signature"], key: Key::Text },
    ],
    ..Framework::BLANK
};

/// The libraries that write a class's constructor from its fields.
const RECORDS: Framework = Framework {
    language: "python",
    signs: &[
        Sign::Import("dataclasses"),
        Sign::Import("pydantic"),
        Sign::Import("attr"),
        Sign::Import("attrs"),
        Sign::Name("NamedTuple"),
        Sign::Name("TypedDict"),
    ],
    rules: &[&Keywords { writes: "_replace", ..Keywords::CONSTRUCTIONS }],
    ..Framework::BLANK
};

const SQLALCHEMY: Framework = Framework {
    name: "SQLAlchemy",
    language: "python",
    signs: &[
        Sign::Import("sqlalchemy"),
        Sign::Import("sqlmodel"),
        Sign::Import("flask_sqlalchemy"),
    ],
    rules: &[&Keywords { writes: "values update", reads: "filter_by", ..Keywords::CONSTRUCTIONS }],
    prelude: "
class Query[T](Iterable[T]):
    def first(self) -> T: ...
    def one(self) -> T: ...
    def one_or_none(self) -> T: ...
    def first_or_404(self) -> T: ...
    def scalar_one(self) -> T: ...
    def get(self, key) -> T: ...
    def all(self) -> list[T]: ...
    def scalars(self) -> Query[T]: ...
    def filter(self, *criteria) -> Query[T]: ...
    def filter_by(self) -> Query[T]: ...
    def where(self, *criteria) -> Query[T]: ...
    def order_by(self, *columns) -> Query[T]: ...
    def join(self, *targets) -> Query[T]: ...
    def limit(self, count) -> Query[T]: ...
    def offset(self, count) -> Query[T]: ...

class Session:
    def get[T](self, model: Type[T], key) -> T: ...
    def query[T](self, model: Type[T]) -> Query[T]: ...
    def exec[T](self, statement: Query[T]) -> Query[T]: ...
    def execute[T](self, statement: Query[T]) -> Query[T]: ...
    def scalars[T](self, statement: Query[T]) -> Query[T]: ...
    def scalar[T](self, statement: Query[T]) -> T: ...

type AsyncSession = Session
type Mapped[T] = T

def select[T](model: Type[T]) -> Query[T]: ...
",
    ..Framework::BLANK
};

const PYTEST: Framework = Framework {
    language: "python",
    signs: &[Sign::File("conftest.py")],
    rules: &[&Custom {
        signs: &[Sign::Ending(".py")],
        root: fixtures,
        clues: fixture_clues,
        ..Custom::USES
    }],
    ..Framework::BLANK
};

/// A parameter of a test runs the fixture of its name, in its file or in a `conftest.py` above.
fn fixtures(scan: &mut Scan<'_>, root: Expr<'_>) {
    let (db, file) = (scan.db, scan.file);
    if !hir_lite::is_test_file(db, file) {
        return;
    }
    let conftest = |folder| hir_lite::places::file_at(db, &paths::join(folder, "conftest.py")?);
    let above = paths::ancestors(file.path(db)).filter_map(conftest);
    let visible: Vec<_> =
        [file].into_iter().chain(above).flat_map(|it| fixtures_in(db, it)).collect();
    for parameter in root.descendants().flat_map(Expr::parameters) {
        if let Some(&&fixture) = visible.iter().find(|it| it.item(db).text == parameter.name()) {
            scan.reach(parameter, Target::Def(EdgeKind::Implied, fixture));
        }
    }
}

fn fixture_clues(db: &dyn Db, def: Def) -> Vec<Clue> {
    if !hir_lite::is_test_file(db, def.file) || !fixtures_in(db, def.file).contains(&def) {
        return Vec::new();
    }
    let is_shared = paths::file_name(def.file.path(db)) == "conftest.py";
    vec![if is_shared { Clue::Any } else { Clue::File(def.file) }]
}

#[base_db::query]
fn fixtures_in(db: &dyn Db, file: File) -> Vec<Def> {
    let all = Expr::root(db, file).into_iter().flat_map(Expr::descendants);
    let marks = all.filter(|it| it.is_attribute() && it.name().ends_with("fixture"));
    marks.map(Expr::owner).filter(|it| it.kind == Kind::Function).map(|it| it.def()).collect()
}
