//! The seam for what frameworks connect by strings and conventions instead of by calls.

mod parameter;
mod pattern;
mod route;
mod table;

use std::sync::LazyLock;

use base_db::{Db, File};

pub use self::parameter::Constraint;
pub use self::pattern::{HOLE, covers};
pub use self::route::{Anchor, Guard, METHODS, Request, Route, method_named};
pub use self::table::RouteTable;
use crate::facts::{Access, SiteId, TextRange};
use crate::{Def, Edge, EdgeKind, Resolution};

/// Its methods may resolve names, but must not ask for edges, which are made of what they give.
pub trait Wiring: Sync {
    /// Gives another database these frameworks.
    fn install(&self, db: &dyn Db);

    /// The wires that start in a file, in order.
    fn wires<'db>(&self, db: &'db dyn Db, file: File) -> Vec<&'db Wire>;

    /// Those that start in one definition. What the others ask for is not looked up.
    fn wires_from<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [Wire];

    /// The fields that one definition names by keywords. They are apart, as few questions need them.
    fn keywords_in<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [Wire];

    /// Those of a file that lead to one definition.
    fn wires_to<'db>(&self, db: &'db dyn Db, file: File, def: Def) -> Vec<&'db Wire>;

    /// The files with a wire to a definition, by path.
    fn files_reaching<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [File];

    /// Those and more, in no order. It runs no rule on them.
    fn files_that_may_reach(&self, db: &dyn Db, def: Def) -> Vec<File>;

    fn routes<'db>(&self, db: &'db dyn Db) -> &'db RouteTable;

    fn registration(&self, db: &dyn Db, anchor: Anchor) -> TextRange;

    /// Those of every route that a file declares. This builds no table.
    fn registrations(&self, db: &dyn Db, file: File) -> Vec<TextRange>;

    /// What is registered to run for a job, an event or a command.
    fn listeners(&self, db: &dyn Db, kind: EdgeKind) -> Vec<Def>;

    fn frameworks(&self, db: &dyn Db) -> Vec<&'static str>;

    /// A hash of those in use, with the ones that have no name.
    fn digest(&self, db: &dyn Db) -> u64;

    /// Those that some admitted source file shows a sign of.
    fn frameworks_in(&self, db: &dyn Db, admits: &dyn Fn(File) -> bool) -> Vec<&'static str>;

    /// Files that declare the types of the frameworks in use, as a language's prelude does.
    fn preludes<'db>(&self, db: &'db dyn Db, ecosystem: &'static str) -> &'db [File];
}

/// An edge across a boundary.
#[derive(Clone, PartialEq, Eq)]
pub struct Wire {
    pub edge: Edge,
    /// `http POST /items`, `event saved`, `job`.
    pub how: String,
}

impl Wire {
    /// `offset` is where its name or key starts in the file of `from`.
    pub fn new(from: Def, offset: u32, to: Def, kind: EdgeKind, key: &str) -> Wire {
        let (site, resolution) = (SiteId::at_offset(offset, Access::Read), Resolution::Dispatch);
        let edge = Edge { from, site, to, kind, resolution, through: None, receiver: None };
        Wire { edge, how: format!("{} {key}", kind.as_str()).trim_end().to_owned() }
    }

    /// A keyword or a string that names a field.
    pub fn to_field(from: Def, offset: u32, field: Def, access: Access) -> Wire {
        let mut wire = Wire::new(from, offset, field, EdgeKind::Reference, "");
        wire.edge.site = SiteId::at_offset(offset, access);
        wire.edge.resolution = Resolution::Inferred;
        wire
    }
}

#[salsa::input(singleton)]
struct Installed {
    #[returns(copy)]
    wiring: &'static dyn Wiring,
}

/// Gives a database its frameworks, before it is asked anything. Without this it has none.
pub fn install(db: &dyn Db, wiring: &'static dyn Wiring) {
    _ = Installed::builder(wiring).durability(salsa::Durability::HIGH).new(db);
}

pub fn of(db: &dyn Db) -> Option<&'static dyn Wiring> {
    Some(Installed::try_get(db)?.wiring(db))
}

/// By the path and place of their registrations.
pub fn routes(db: &dyn Db) -> &RouteTable {
    static EMPTY: LazyLock<RouteTable> = LazyLock::new(RouteTable::default);
    of(db).map_or(&EMPTY, |wiring| wiring.routes(db))
}

/// How an edge across a boundary is reached; `None` for any other.
pub fn how<'db>(db: &'db dyn Db, edge: &Edge) -> Option<&'db str> {
    edge.site.offset()?;
    let wire = of(db)?.wires_from(db, edge.from).iter().find(|wire| wire.edge == *edge)?;
    Some(&wire.how)
}

pub fn edges(db: &dyn Db, file: File) -> impl Iterator<Item = Edge> {
    of(db).into_iter().flat_map(move |wiring| wiring.wires(db, file)).map(|wire| wire.edge)
}

pub(crate) fn edges_from(db: &dyn Db, def: Def) -> impl Iterator<Item = Edge> {
    of(db).into_iter().flat_map(move |wiring| wiring.wires_from(db, def)).map(|wire| wire.edge)
}

pub(crate) fn keywords_in(db: &dyn Db, def: Def) -> impl Iterator<Item = Edge> {
    of(db).into_iter().flat_map(move |wiring| wiring.keywords_in(db, def)).map(|wire| wire.edge)
}

/// The files with a wire to a definition, by path.
pub fn files_reaching(db: &dyn Db, def: Def) -> &[File] {
    of(db).map_or(&[], |wiring| wiring.files_reaching(db, def))
}

pub fn edges_to(db: &dyn Db, file: File, def: Def) -> impl Iterator<Item = Edge> {
    of(db).into_iter().flat_map(move |wiring| wiring.wires_to(db, file, def)).map(|wire| wire.edge)
}

impl Anchor {
    /// The first and the last line. Any edit to the file invalidates the caller.
    pub fn lines(self, db: &dyn Db) -> (u32, u32) {
        let range = of(db).map(|wiring| wiring.registration(db, self)).unwrap_or_default();
        let lines = base_db::line_index(db, self.file);
        (lines.line_of(range.start) + 1, lines.line_of(range.end) + 1)
    }
}
