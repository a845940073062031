//! What frameworks connect by strings and conventions: routes, jobs, events and templates.
//!
//! | Module | Its job |
//! |---|---|
//! | `catalog` | One table for each framework |
//! | `rules` | The shapes that those tables fill in |
//! | `source` | Calls, strings and names, alike in every language |
//! | `scan` | Runs the rules on one file |
//! | `table` | Joins what the files declare into full routes |
//! | `wires` | Matches what is consumed with what is provided, in both directions |
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

mod catalog;
mod framework;
mod rules;
mod scan;
mod source;
mod table;
mod templates;
mod wires;

use base_db::{Db, File};
use hir_lite::wiring::{Anchor, Route, Wire, Wiring};
use hir_lite::{Def, EdgeKind};

/// Gives a database its frameworks, after its languages and before it is asked anything.
pub fn install(db: &dyn Db) {
    framework::install(db, catalog::ALL.concat());
    hir_lite::wiring::install(db, &Frameworks);
}

struct Frameworks;

impl Wiring for Frameworks {
    fn wires<'db>(&self, db: &'db dyn Db, file: File) -> &'db [Wire] {
        if framework::in_use(db).is_empty() { &[] } else { wires::from_file(db, file) }
    }

    fn may_start_in(&self, db: &dyn Db, def: Def) -> bool {
        !framework::in_use(db).is_empty() && wires::may_start_in(db, def)
    }

    fn may_lead_to(&self, db: &dyn Db, file: File, def: Def) -> bool {
        !framework::in_use(db).is_empty() && wires::may_lead_to(db, file, def)
    }

    fn files_reaching<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [File] {
        if framework::in_use(db).is_empty() { &[] } else { wires::files_reaching(db, def, ()) }
    }

    fn routes<'db>(&self, db: &'db dyn Db) -> &'db [Route] {
        table::routes(db)
    }

    fn lines(&self, db: &dyn Db, anchor: Anchor) -> (u32, u32) {
        scan::lines(db, anchor)
    }

    fn listeners(&self, db: &dyn Db, kind: EdgeKind) -> Vec<Def> {
        wires::listeners(db, kind)
    }

    fn frameworks(&self, db: &dyn Db) -> Vec<&'static str> {
        let in_use = framework::all_in_use(db).map(|framework| framework.name);
        in_use.filter(|name| !name.is_empty()).collect()
    }

    fn preludes<'db>(&self, db: &'db dyn Db, ecosystem: &'static str) -> &'db [File] {
        framework::preludes(db).get(ecosystem).map_or(&[], Vec::as_slice)
    }
}
