//! The route table, with its patterns compiled, and the rows that a request goes to.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::pattern::{HOLE, Pattern};
use super::{Request, Route};
use crate::Def;

/// Room for a gateway, a service, `api` and a version. A guess.
const MAX_PREFIX_SEGMENTS: usize = 4;

#[derive(Default)]
pub struct RouteTable {
    routes: Vec<Route>,
    /// Parallel to the routes.
    patterns: Vec<Pattern>,
    /// Each route under the rarest segment that all its URLs have, in lower case, or else under "".
    by_segment: FxHashMap<String, Vec<usize>>,
    by_name: FxHashMap<String, Vec<usize>>,
    by_handler: FxHashMap<Def, Vec<usize>>,
}

impl RouteTable {
    pub fn new(routes: Vec<Route>) -> RouteTable {
        let patterns: Vec<_> =
            routes.iter().map(|it| Pattern::read(&it.pattern, &it.constraints)).collect();
        let mut counts = FxHashMap::<String, usize>::default();
        for segment in patterns.iter().flat_map(Pattern::segments) {
            *counts.entry(segment).or_default() += 1;
        }
        let mut table = RouteTable::default();
        for (row, (route, pattern)) in routes.iter().zip(&patterns).enumerate() {
            let rarest = pattern.segments().into_iter().min_by_key(|segment| counts[segment]);
            table.by_segment.entry(rarest.unwrap_or_default()).or_default().push(row);
            if let Some(name) = &route.name {
                table.by_name.entry(name.clone()).or_default().push(row);
            }
            if let Some(handler) = route.runs() {
                table.by_handler.entry(handler).or_default().push(row);
            }
        }
        RouteTable { routes, patterns, ..table }
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Route> {
        // A namespace may be given in a way that is not understood.
        let bare = || self.by_name.get(name.rsplit_once(':')?.1);
        self.by_name.get(name).or_else(bare).into_iter().flatten().map(|&row| &self.routes[row])
    }

    pub fn handled_by(&self, handler: Def) -> impl Iterator<Item = &Route> {
        self.by_handler.get(&handler).into_iter().flatten().map(|&row| &self.routes[row])
    }

    /// The rows that may take one of some paths, in order.
    fn candidates(&self, paths: &[&str]) -> Vec<usize> {
        let segments = paths.iter().flat_map(|path| path.split('/')).chain([""]);
        let rows = segments.filter_map(|it| self.by_segment.get(&it.to_ascii_lowercase()));
        let mut rows: Vec<_> = rows.flatten().copied().collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Request {
    /// The routes that fit best: a literal wins over a parameter, and that over a catch-all. Where
    /// a framework takes the first route that fits, and that is another, it is listed before them.
    pub fn routes<'r>(&self, table: &'r RouteTable) -> Vec<&'r Route> {
        // As typed, then as frameworks forgive: another last slash, a format, another case.
        let toggled = self.path.strip_suffix('/').map_or(format!("{}/", self.path), str::to_owned);
        let mut spellings = vec![&*self.path, &*toggled];
        spellings.extend(self.without_format());
        let mut fitting = Vec::new();
        for row in table.candidates(&spellings) {
            let (route, pattern) = (&table.routes[row], &table.patterns[row]);
            if (route.gets_any_method || self.has_method_of(route))
                && let Some(slack) = spellings.iter().position(|path| pattern.matches(path))
            {
                fitting.push((self.rank(route, pattern, slack), route, slack));
            }
        }
        let best = fitting.iter().map(|(rank, ..)| rank).max();
        let (best, others): (Vec<_>, Vec<_>) = fitting.iter().partition(|it| Some(&it.0) == best);
        let is_earlier = |route: &&Route| best.iter().all(|it| route.precedes(it.1));
        let as_typed = others.iter().filter(|it| it.2 == 0 && self.has_method_of(it.1));
        let sure = as_typed.map(|it| it.1).filter(|it| it.is_complete() && self.method.is_some());
        let first = sure.filter(is_earlier).reduce(|a, b| if b.precedes(a) { b } else { a });
        first.into_iter().chain(best.iter().map(|it| it.1)).collect()
    }

    fn has_method_of(&self, route: &Route) -> bool {
        self.method.zip(route.method).is_none_or(|(asked, own)| asked == own)
    }

    /// The shortest start of the path without which some routes take it, and those routes. Each has
    /// a whole segment of its own, since a bare parameter would end any URL.
    pub fn routes_behind_prefix<'r>(
        &self,
        table: &'r RouteTable,
    ) -> Option<(&str, Vec<&'r Route>)> {
        let starts = self.path.match_indices('/').skip(1).take(MAX_PREFIX_SEGMENTS);
        starts.map(|(at, _)| self.path.split_at(at)).find_map(|(prefix, rest)| {
            let mut routes = Request { method: self.method, path: rest.to_owned() }.routes(table);
            routes.retain(|route| !route.segments().is_empty());
            (!routes.is_empty()).then_some((prefix, routes))
        })
    }

    /// `slack` is how much had to be forgiven.
    fn rank(&self, route: &Route, pattern: &Pattern, slack: usize) -> impl Ord + use<> {
        let is_exact = pattern.literals().iter().all(|it| self.path.contains(it.trim_matches('/')));
        let is_sure = !route.pattern.contains(HOLE);
        let is_meant = (self.has_method_of(route), self.method.is_some() && route.method.is_some());
        let is_catch_all = pattern.is_catch_all();
        // `stream.{format}` takes `stream.mp4` before `stream` does.
        let spells_format = self.without_format().is_some_and(|stem| {
            slack == 0 && route.pattern.contains(&format!("/{}.", crate::paths::file_name(stem)))
        });
        let precedence = (!is_catch_all, is_sure, spells_format, pattern.precedence());
        (precedence, Reverse(slack), is_exact, is_meant)
    }

    fn without_format(&self) -> Option<&str> {
        let (stem, ending) = self.path.rsplit_once('.')?;
        (!ending.contains('/')).then_some(stem)
    }
}

impl std::ops::Deref for RouteTable {
    type Target = [Route];

    fn deref(&self) -> &[Route] {
        &self.routes
    }
}

/// All else follows from the routes.
impl PartialEq for RouteTable {
    fn eq(&self, other: &RouteTable) -> bool {
        self.routes == other.routes
    }
}

impl Serialize for RouteTable {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.routes.serialize(to)
    }
}

impl<'de> Deserialize<'de> for RouteTable {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<RouteTable, D::Error> {
        Vec::deserialize(from).map(RouteTable::new)
    }
}
