//! What frameworks connect by strings and conventions: routes, jobs, events and templates.
//!
//! | Module | Its job |
//! |---|---|
//! | `catalog` | One table for each framework |
//! | `rules` | The shapes that those tables fill in |
//! | `framework`, `sign`, `rule` | Which frameworks are in use, and which files each rule reads |
//! | `scan`, `findings` | Runs rules on the sketch of one file, and what they say |
//! | `table` | Joins what the files declare into full routes |
//! | `wires`, `listeners` | Matches what is asked for with what is provided |
//! | `lineage` | What a type inherits |
//! | `clue` | Which files may lead to a definition |
//! | `text` | Reads what is not source: templates, manifests and settings |
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

#![warn(clippy::disallowed_methods)]

mod catalog;
mod clue;
mod findings;
mod framework;
mod lineage;
mod listeners;
mod rule;
mod rules;
mod scan;
mod sign;
mod table;
mod templates;
mod text;
mod wires;

use base_db::{Db, File};
use hir_lite::wiring::{Anchor, RouteTable, Wire, Wiring};
use hir_lite::{Def, EdgeKind, TextRange};

use crate::rule::Phase;

/// Gives a database its frameworks, after its languages and before it is asked anything.
pub fn install(db: &dyn Db) {
    framework::install(db, catalog::ALL.concat());
    hir_lite::wiring::install(db, &Frameworks);
}

struct Frameworks;

impl Wiring for Frameworks {
    fn install(&self, db: &dyn Db) {
        install(db);
    }

    fn wires<'db>(&self, db: &'db dyn Db, file: File) -> Vec<&'db Wire> {
        if framework::in_use(db).is_empty() { Vec::new() } else { wires::in_file(db, file) }
    }

    fn wires_from<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [Wire] {
        if framework::in_use(db).is_empty() { &[] } else { wires::from_def(db, def, Phase::Uses) }
    }

    fn keywords_in<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [Wire] {
        if framework::in_use(db).is_empty() {
            &[]
        } else {
            wires::from_def(db, def, Phase::Keywords)
        }
    }

    fn wires_to<'db>(&self, db: &'db dyn Db, file: File, def: Def) -> Vec<&'db Wire> {
        if framework::in_use(db).is_empty() { Vec::new() } else { wires::to_def(db, file, def) }
    }

    fn files_reaching<'db>(&self, db: &'db dyn Db, def: Def) -> &'db [File] {
        if framework::in_use(db).is_empty() { &[] } else { wires::files_reaching(db, def, ()) }
    }

    fn files_that_may_reach(&self, db: &dyn Db, def: Def) -> Vec<File> {
        let rules = Phase::ASKING.into_iter().flat_map(|phase| rule::all(db, phase, ()));
        rules.flat_map(|&id| clue::admitted_files(db, id, def)).collect()
    }

    fn routes<'db>(&self, db: &'db dyn Db) -> &'db RouteTable {
        table::routes(db)
    }

    fn registration(&self, db: &dyn Db, anchor: Anchor) -> TextRange {
        scan::registration(db, anchor)
    }

    fn registrations(&self, db: &dyn Db, file: File) -> Vec<TextRange> {
        scan::registrations(db, file).iter().filter(|it| it.0 == file).map(|it| it.1).collect()
    }

    fn listeners(&self, db: &dyn Db, kind: EdgeKind) -> Vec<Def> {
        listeners::of_kind(db, kind)
    }

    fn frameworks(&self, db: &dyn Db) -> Vec<&'static str> {
        let in_use = framework::in_use(db).iter().map(|&index| framework::at(db, index).name);
        in_use.filter(|name| !name.is_empty()).collect()
    }

    fn digest(&self, db: &dyn Db) -> u64 {
        base_db::hash_of(framework::in_use(db))
    }

    fn frameworks_in(&self, db: &dyn Db, admits: &dyn Fn(File) -> bool) -> Vec<&'static str> {
        let in_use = framework::in_use(db).iter().map(|&index| framework::at(db, index));
        let shown = in_use.filter(|framework| {
            let mut files = framework.signs.iter().flat_map(|sign| sign.files(db));
            files.any(|file| admits(file) && framework.reads(db, file))
        });
        shown.map(|framework| framework.name).collect()
    }

    fn preludes<'db>(&self, db: &'db dyn Db, ecosystem: &'static str) -> &'db [File] {
        framework::preludes(db).get(ecosystem).map_or(&[], Vec::as_slice)
    }
}
