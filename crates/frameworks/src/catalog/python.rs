//! Flask, FastAPI, Celery, SQLAlchemy and pytest.

use hir_lite::{EdgeKind, Kind, Name, paths};

use crate::framework::{Framework, Sign};
use crate::rules::{
    Callable, CustomFile, Markup, NamedRoutes, Renders, Routers, Runs, Scoping, Subject,
};
use crate::scan::{Phase, Scan, Target};
use crate::source::Expr;

pub(super) const ALL: &[&Framework] = &[&FLASK, &FASTAPI, &CELERY, &SQLALCHEMY, &PYTEST];

const FLASK: Framework = Framework {
    name: "Flask",
    language: "python",
    signs: &[Sign::Source("from flask import"), Sign::Source("import flask")],
    rules: &[
        &Routers {
            marks: &["flask", ".route(", "add_namespace", "register_blueprint"],
            creates: &["Flask", "Blueprint", "Api", "Namespace"],
            routes: &["route", "add_url_rule"],
            mounts: &["register_blueprint", "add_namespace"],
            scoping: Scoping::All,
            ..Routers::BLANK
        },
        &NamedRoutes(&["url_for("]),
        &Renders { marks: &[".html"], calls: &[] },
        &Markup { endings: &[".html", ".j2", ".jinja", ".jinja2"], callable: Callable::Unique },
    ],
    ..Framework::BLANK
};

const FASTAPI: Framework = Framework {
    name: "FastAPI",
    language: "python",
    signs: &[Sign::Source("from fastapi import"), Sign::Source("import fastapi")],
    rules: &[
        &Routers {
            marks: &["fastapi", "router.", "@app."],
            creates: &["FastAPI", "APIRouter"],
            routes: &["api_route", "add_api_route", "websocket"],
            mounts: &["include_router", "mount"],
            guards: &["add_middleware"],
            scoping: Scoping::All,
            ..Routers::BLANK
        },
        &Renders { marks: &[".html"], calls: &[] },
    ],
    ..Framework::BLANK
};

const CELERY: Framework = Framework {
    name: "Celery",
    language: "python",
    signs: &[Sign::Source("from celery import")],
    rules: &[&Runs { calls: &[".delay(", ".apply_async(", ".s(", ".si("], subject: Subject::Job }],
    ..Framework::BLANK
};

const SQLALCHEMY: Framework = Framework {
    name: "SQLAlchemy",
    language: "python",
    signs: &[
        Sign::Source("from sqlalchemy"),
        Sign::Source("from sqlmodel"),
        Sign::Source("flask_sqlalchemy"),
    ],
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
    rules: &[&CustomFile { phase: Phase::Uses, marks: &["def test", ".fixture"], root: fixtures }],
    ..Framework::BLANK
};

/// A parameter of a test runs the fixture of its name, in its file or in a `conftest.py` above.
fn fixtures(scan: &mut Scan<'_>, root: Expr<'_>) {
    let (db, file) = (scan.db, scan.file);
    let lists = root
        .descendants()
        .filter(|it| it.kind() == "parameters" && hir_lite::is_test_file(db, file));
    for parameter in lists.flat_map(Expr::children).map(|it| it.children().next().unwrap_or(it)) {
        let above = paths::ancestors(file.path(db))
            .filter_map(|it| hir_lite::places::file_at(db, &paths::join(it, "conftest.py")?));
        let roots = std::iter::once(file).chain(above).map(|it| hir_lite::ItemRef::root(db, it));
        let mut namesakes = roots.flat_map(|it| it.file_items_named(Name::new(parameter.code())));
        let is_fixture = |item: &hir_lite::ItemRef<'_>| {
            let span = item.span(db);
            let decorators = hir_lite::TextRange { start: span.range.start, end: span.name.start };
            item.kind == Kind::Function
                && decorators.slice(base_db::line_index(db, item.file).text()).contains("fixture")
        };
        if let Some(fixture) = namesakes.find(is_fixture) {
            scan.reach(parameter, Target::Def(EdgeKind::Implied, fixture.def()));
        }
    }
}
