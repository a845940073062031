//! Joins the pieces that files declare into routes with all their prefixes and guards.

mod guards;
mod mounts;
mod statements;

use std::sync::LazyLock;

use base_db::{Db, File};
use hir_lite::Def;
use hir_lite::kept::{self, Premise, Volume};
use hir_lite::wiring::{Route, RouteTable};
use rustc_hash::FxHashMap;

use self::mounts::{Mounts, Standing};
use self::statements::{Stated, Statements};
use crate::findings::{Endpoint, Piece, Says};
use crate::rule::{self, Phase};
use crate::{clue, scan};

pub(crate) fn routes(db: &dyn Db) -> &RouteTable {
    static EMPTY: LazyLock<RouteTable> = LazyLock::new(RouteTable::default);
    if rule::all(db, Phase::Routes, ()).is_empty() {
        return &EMPTY;
    }
    Premise::Routes.stands_for(|| built(db))
}

/// The routes that a definition handles. If it is no handler, no table is built that is not kept.
pub(crate) fn handled_by(db: &dyn Db, def: Def) -> Vec<&Route> {
    if !kept::is_kept(db) && !is_handler(db, def, ()) {
        return Vec::new();
    }
    let handled: Vec<_> = routes(db).handled_by(def).collect();
    // The table may know of more than the clues lead to, and the answer must not depend on having it.
    let has_clue =
        |route: &&Route| registering_files(db, def).any(|it| it == route.registration.found_in);
    if handled.iter().any(has_clue) { handled } else { Vec::new() }
}

fn registering_files(db: &dyn Db, def: Def) -> impl Iterator<Item = File> {
    rule::all(db, Phase::Routes, ()).iter().flat_map(move |&id| clue::admitted_files(db, id, def))
}

#[base_db::query(capacity = 4096, returns(copy))]
fn is_handler(db: &dyn Db, def: Def, _: ()) -> bool {
    let is_its = |piece: &Piece| match &piece.says {
        Says::Route(route) => route.handler.or(route.inline_in) == Some(def),
        _ => false,
    };
    let registers = |file| scan::declared(db, file, Phase::Routes).pieces.iter().any(is_its);
    registering_files(db, def).any(registers)
}

#[base_db::query(kept = Volume::RouteTable)]
fn built(db: &dyn Db) -> RouteTable {
    let files = rule::files(db, Phase::Routes, ());
    let warm = |db: &dyn Db, &file: &File| _ = scan::declared(db, file, Phase::Routes);
    let stated_in = |&file: &File| {
        let pieces = scan::declared(db, file, Phase::Routes).pieces.iter().zip(0..);
        pieces.map(move |(piece, position)| Stated { piece, file, position })
    };
    let all: Vec<_> =
        base_db::with_prefetch(db, files, warm, || files.iter().flat_map(stated_in).collect());
    let statements = Statements::new(all);
    let mut mounts = Mounts::new(db, &statements);
    let mut claims = Vec::new();
    for &stated in &statements.routes {
        let Says::Route(endpoint) = &stated.piece.says else { continue };
        for standing in mounts.standings_of(stated) {
            let strength = (
                standing.is_mounted && standing.order.len() > 1,
                !endpoint.is_guessed,
                standing.is_mounted,
            );
            claims.extend(completed(endpoint, standing).into_iter().map(|it| (strength, it)));
        }
    }
    RouteTable::new(strongest(claims))
}

/// One for each method.
fn completed(endpoint: &Endpoint, standing: Standing) -> Vec<Route> {
    let prefix = if endpoint.is_absolute { "" } else { &standing.prefix };
    let path = &endpoint.path;
    let pattern = Some(joined(prefix, path)).filter(|it| !it.is_empty()).unwrap_or("/".to_owned());
    let route = Route {
        method: None,
        guards: guards::for_route(&standing, endpoint, &pattern),
        pattern,
        handler: endpoint.handler,
        inline_in: endpoint.inline_in,
        registration: endpoint.registration,
        name: endpoint.name.as_ref().map(|own| format!("{}{own}", standing.name)),
        framework: endpoint.framework,
        constraints: [&endpoint.constraints[..], &standing.constraints].concat(),
        order: if endpoint.is_ordered { standing.order } else { Vec::new() },
        gets_any_method: endpoint.gets_any_method,
        is_mounted: standing.is_mounted,
    };
    let methods = if endpoint.methods.is_empty() { &standing.methods } else { &endpoint.methods };
    if methods.is_empty() {
        return vec![route];
    }
    methods.iter().map(|&method| Route { method: Some(method), ..route.clone() }).collect()
}

/// Two frameworks of one language may both read a registration. It goes to the one that knows more.
fn strongest<S: Ord + Copy>(claims: Vec<(S, Route)>) -> Vec<Route> {
    let key = |it: &Route| (it.method, it.runs(), it.registration.file);
    let mut winners = FxHashMap::default();
    for (strength, route) in &claims {
        let winner = winners.entry(key(route)).or_insert((*strength, route.framework));
        if *strength > winner.0 {
            *winner = (*strength, route.framework);
        }
    }
    let stands = |(strength, route): &(S, Route)| {
        let (best, framework) = winners[&key(route)];
        framework == route.framework || best == *strength
    };
    let (mut routes, mut rows) = (Vec::<Route>::new(), FxHashMap::default());
    for (_, route) in claims.into_iter().filter(stands) {
        let row = *rows.entry((route.pattern.clone(), key(&route))).or_insert(routes.len());
        match routes.get_mut(row) {
            None => routes.push(route),
            Some(twin) if twin.framework == route.framework => {
                guards::reconcile(&mut twin.guards, route.guards)
            }
            Some(_) => {}
        }
    }
    routes
}

/// With one slash between them, unless the prefix ends in the dot of a procedure's name.
pub(crate) fn joined(prefix: &str, path: &str) -> String {
    let is_optional = ["(/", "{/"].iter().any(|start| path.starts_with(start));
    if path.is_empty() || prefix.ends_with('.') || is_optional {
        return format!("{prefix}{path}");
    }
    format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
}
