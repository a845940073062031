//! Matches what code and templates ask for with what is declared, in both directions.

use base_db::{Db, File};
use hir_lite::wiring::{HOLE, Route, Wire};
use hir_lite::{Def, EdgeKind, ItemRef, Kind, Name};

use crate::framework::files_with_words;
use crate::scan::{self, Channel, Listener, Phase, Reach, Scan, Target};
use crate::{table, templates};

/// A key with more listeners than this says nothing of which one is meant.
const MAX_TARGETS: usize = 8;

#[salsa::tracked(lru = 2048)]
pub(crate) fn from_file(db: &dyn Db, file: File) -> Vec<Wire> {
    let mut wires = Vec::new();
    for (from, offset, target) in Scan::run(db, file, Phase::Uses).targets {
        let mut found = resolve(db, &target);
        found.dedup_by_key(|(_, def, _)| *def);
        if found.len() <= MAX_TARGETS {
            wires.extend(
                found.iter().map(|(kind, to, key)| Wire::new(from, offset, *to, *kind, key)),
            );
        }
    }
    wires.sort_by_key(|wire| wire.edge.site);
    wires.dedup();
    wires
}

/// Whether a wire may start in a definition. Finding out for sure means parsing its file again.
pub(crate) fn may_start_in(db: &dyn Db, def: Def) -> bool {
    let rules = scan::marked_rules(db, def.file, Phase::Uses);
    if rules.is_empty() {
        return is_claimed(db, def.file);
    }
    let (item, text) = (def.item(db), base_db::file_text(db, def.file));
    if item.kind == Kind::File || item.is_test(db) || is_claimed(db, def.file) {
        return true;
    }
    let code = item.span(db).range.slice(&text);
    rules.iter().any(|(_, rule)| rule.may_start_in(code))
}

/// The same for a wire from a file to a definition.
pub(crate) fn may_lead_to(db: &dyn Db, file: File, def: Def) -> bool {
    may_lead_without_key(db, file, def) || files_reaching(db, def, ()).contains(&file)
}

fn may_lead_without_key(db: &dyn Db, file: File, def: Def) -> bool {
    let leads = |reach| match reach {
        Reach::Keyed => false,
        Reach::Values => def.item(db).kind.is_value(),
        Reach::Anything => true,
    };
    let rules = scan::marked_rules(db, file, Phase::Uses);
    rules.iter().any(|(_, rule)| leads(rule.reach())) || is_claimed(db, file)
}

fn is_claimed(db: &dyn Db, file: File) -> bool {
    scan::rules(db, Phase::Uses).any(|(_, rule)| rule.claims(file.path(db)))
}

fn resolve(db: &dyn Db, target: &Target) -> Vec<(EdgeKind, Def, String)> {
    let handler = |route: &Route| Some((EdgeKind::Http, route.handler?, route.title()));
    match target {
        Target::Def(kind, def) => vec![(*kind, *def, String::new())],
        Target::Key(channel, key) => {
            let defs = listeners_of(db, *channel, key).into_iter();
            defs.map(|def| (channel.kind, def, key.clone())).collect()
        }
        Target::Request(request) => {
            // A catch-all would take every URL that is meant for another server.
            let is_sure = |route: &&Route| {
                route.is_complete() && (!spelling(route).is_empty() || route.pattern == "/")
            };
            request
                .routes(table::routes(db))
                .into_iter()
                .filter(is_sure)
                .filter_map(handler)
                .collect()
        }
        Target::NamedRoute(name) => {
            let named = table::routes(db).iter().filter(|route| route.name.as_ref() == Some(name));
            named.filter_map(handler).collect()
        }
    }
}

fn listeners_of(db: &dyn Db, channel: Channel, key: &str) -> Vec<Def> {
    let spelling: rustc_hash::FxHashSet<_> = files_with_words(db, key).into_iter().collect();
    let mut files = scan::files(db, Phase::Listeners, ()).clone();
    // A constant may hold the key under other words, so a few files are all read.
    if files.len() > MAX_TARGETS * MAX_TARGETS {
        files.retain(|file| spelling.contains(file));
    }
    let all =
        files.into_iter().flat_map(|file| &scan::declared(db, file, Phase::Listeners).listeners);
    all.filter(|it| it.channel == channel && it.key == Name::new(key)).map(|it| it.def).collect()
}

pub(crate) fn listeners(db: &dyn Db, kind: EdgeKind) -> Vec<Def> {
    let files = scan::files(db, Phase::Listeners, ()).iter();
    let all = files.flat_map(|&file| &scan::declared(db, file, Phase::Listeners).listeners);
    all.filter(|listener| listener.channel.kind == kind).map(|listener| listener.def).collect()
}

/// The index has the words of strings, so it tells which files may spell a definition's keys.
#[salsa::tracked(lru = 1024)]
pub(crate) fn files_reaching(db: &dyn Db, def: Def, _: ()) -> Vec<File> {
    let item = def.item(db);
    let mut files = Vec::new();
    let mut spellings = Vec::new();
    let is_template = item.kind == Kind::File && templates::all(db).contains(&def.file);
    if is_template {
        spellings.push(templates::stem(def.file.path(db)).to_owned());
    } else if !item.is_test(db) {
        for route in table::routes(db).iter().filter(|route| route.handler == Some(def)) {
            spellings.extend([spelling(route)].into_iter().chain(route.name.clone()));
        }
        for Listener { key, spelling, .. } in own_listeners(db, def) {
            files.extend(hir_lite::files_mentioning(db, *key));
            spellings.extend(spelling.clone());
        }
        files.extend(senders_of_type(db, item));
        if crate::rules::default_export(ItemRef::root(db, def.file)) == Some(item) {
            let path = hir_lite::paths::stem(def.file.path(db));
            files.extend(files_with_words(db, &format!("import {path} lazy")));
            files.extend(files_with_words(db, &format!("import {path} dynamic")));
        }
    }
    spellings.sort_unstable();
    spellings.dedup();
    files.extend(spellings.iter().flat_map(|text| files_with_words(db, text)));

    let has_keys = !files.is_empty() || !spellings.is_empty();
    spellings.push(item.text.to_string());
    let words: Vec<_> =
        spellings.iter().filter_map(|it| it.split(' ').max_by_key(|word| word.len())).collect();
    let may_spell_it = |&file: &File| text_search::may_have(db, file, &words).contains(&true);
    let reaches_it = |&file: &File| from_file(db, file).iter().any(|wire| wire.edge.to == def);
    files.extend(templates::all(db).iter().copied().filter(may_spell_it).filter(reaches_it));
    if (has_keys || may_lead_without_key(db, def.file, def)) && reaches_it(&def.file) {
        files.push(def.file);
    }
    files
}

fn own_listeners(db: &dyn Db, def: Def) -> impl Iterator<Item = &Listener> {
    let all = &scan::declared(db, def.file, Phase::Listeners).listeners;
    all.iter().filter(move |listener| listener.def == def)
}

/// A job is sent by the name of its type.
fn senders_of_type(db: &dyn Db, item: ItemRef<'_>) -> Vec<File> {
    let owner = item.parent().filter(|_| crate::rules::JOB_METHODS.contains(&&*item.text));
    owner.map(|owner| hir_lite::files_mentioning(db, owner.name)).unwrap_or_default()
}

/// The words that a request for a route must have. A client may add the first ones by itself.
fn spelling(route: &Route) -> String {
    let literals = route.literals().join("/").replace(HOLE, "");
    let last = literals.rsplit('/').find(|segment| segment.contains(char::is_alphabetic));
    last.unwrap_or_default().to_owned()
}
