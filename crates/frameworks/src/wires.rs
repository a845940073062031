//! Matches what code and templates ask for with what is declared.
//!
//! A wire is only ever made forwards, by [`resolve`]. Backwards, clues say which files to ask.

use base_db::{Db, File};
use hir_lite::kept::Volume;
use hir_lite::wiring::{Route, Wire};
use hir_lite::{Def, EdgeKind};

use crate::findings::{Message, Target};
use crate::rule::{self, Phase, RuleId};
use crate::{clue, listeners, scan, table};

pub(crate) fn in_file(db: &dyn Db, file: File) -> Vec<&Wire> {
    let rules = Phase::ASKING.into_iter().flat_map(|it| rule::reading(db, file, it));
    in_order(rules.flat_map(|&id| by_rule(db, file, id)).collect())
}

#[base_db::query(capacity = 4096)]
pub(crate) fn from_def(db: &dyn Db, def: Def, phase: Phase) -> Vec<Wire> {
    let mut wires = Vec::new();
    for &id in rule::reading(db, def.file, phase) {
        if phase == Phase::Keywords {
            wires.extend(scan::asked_by(db, def, id).iter().flat_map(|it| resolve(db, id, it)));
            continue;
        }
        let own = scan::asked(db, def.file, id).iter().filter(|(from, ..)| *from == def);
        wires.extend(own.flat_map(|asked| resolve(db, id, asked)));
    }
    in_order(wires.iter().collect()).into_iter().cloned().collect()
}

pub(crate) fn to_def(db: &dyn Db, file: File, def: Def) -> Vec<&Wire> {
    let mut wires = Vec::new();
    for &id in Phase::ASKING.into_iter().flat_map(|it| rule::reading(db, file, it)) {
        if clue::admits(db, id, file, def) {
            wires.extend(by_rule(db, file, id).iter().filter(|wire| wire.edge.to == def));
        }
    }
    in_order(wires)
}

#[base_db::query(capacity = 1024, kept = Volume::Walks.if_loaded())]
pub(crate) fn files_reaching(db: &dyn Db, def: Def, _: ()) -> Vec<File> {
    let mut files = Vec::new();
    for &id in Phase::ASKING.into_iter().flat_map(|it| rule::all(db, it, ())) {
        let reaches = |&file: &File| by_rule(db, file, id).iter().any(|wire| wire.edge.to == def);
        let admitted = clue::admitted_files(db, id, def);
        let warm = |db: &dyn Db, &file: &File| _ = scan::asked(db, file, id);
        let reaching = || files.extend(admitted.iter().copied().filter(reaches));
        base_db::with_prefetch(db, &admitted, warm, reaching);
    }
    base_db::by_path(db, files)
}

#[base_db::query(capacity = 4096)]
fn by_rule(db: &dyn Db, file: File, id: RuleId) -> Vec<Wire> {
    scan::asked(db, file, id).iter().flat_map(|asked| resolve(db, id, asked)).collect()
}

/// Several frameworks may make one wire, and several routes may have one handler.
fn in_order(mut wires: Vec<&Wire>) -> Vec<&Wire> {
    let mut seen = rustc_hash::FxHashSet::default();
    wires.retain(|Wire { edge, .. }| seen.insert((edge.site, edge.to, edge.kind)));
    wires.sort_by_key(|wire| wire.edge.site);
    wires
}

fn resolve(db: &dyn Db, id: RuleId, &(from, offset, ref target): &(Def, u32, Target)) -> Vec<Wire> {
    let wire = |kind, to, key: &str| Wire::new(from, offset, to, kind, key);
    let to_handler = |kind, route: &Route| Some(wire(kind, route.runs()?, &route.title()));
    let mut wires: Vec<Wire> = match target {
        Target::Def(kind, def) => vec![wire(*kind, *def, "")],
        Target::Field(field, access) => vec![Wire::to_field(from, offset, *field, *access)],
        Target::Message(channel, message) => {
            let key = match message {
                Message::Text(text) => text.as_str(),
                Message::Type(ty) => &ty.item(db).data().text[..],
            };
            let defs = listeners::of(db, *channel, message).into_iter();
            defs.map(|def| wire(channel.kind, def, key)).collect()
        }
        Target::Request(request) => {
            let routes = request.routes(table::routes(db)).into_iter().filter(|it| is_sure(it));
            routes.filter_map(|route| to_handler(EdgeKind::Http, route)).collect()
        }
        Target::NamedRoute(kind, name) => {
            table::routes(db).named(name).filter_map(|route| to_handler(*kind, route)).collect()
        }
    };
    wires.retain(|wire| clue::admits(db, id, from.file, wire.edge.to));
    wires
}

/// A catch-all would take every URL that is meant for another server.
fn is_sure(route: &Route) -> bool {
    let has_word = route.literals().iter().any(|it| it.contains(char::is_alphabetic));
    !route.pattern.contains(hir_lite::wiring::HOLE) && (has_word || route.pattern == "/")
}
