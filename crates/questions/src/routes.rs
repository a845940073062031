//! The route table: each URL pattern with what handles it.

use std::collections::BTreeSet;

use base_db::Db;
use hir_lite::SiteSpan;
use hir_lite::wiring::{self, Guard, Request, RouteTable};

use crate::page::{self, Page};
use crate::{Location, Symbol};

/// Which routes `Snapshot::routes` lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RoutesOptions {
    /// Keeps those whose method and pattern, or whose handler's name or path, have this text in any
    /// case, and those that it is a URL of.
    pub filter: Option<String>,
    /// Keeps those that are not known to have a guard with this name.
    pub without: Option<String>,
}

/// The answer of `Snapshot::routes`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Routes {
    /// By pattern, and then by method.
    pub routes: Vec<Route>,
    /// The frameworks that the project was found to use.
    pub frameworks: Vec<String>,
    /// What a reader must know to trust the list, in words for a user.
    pub notices: Vec<String>,
    /// Whether the filter is a path that none of them takes, so that they only have its text.
    #[cfg_attr(feature = "serde", serde(skip))]
    are_only_alike: bool,
}

/// One way into an application.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Route {
    /// In upper case; `ANY` if it takes all.
    pub method: String,
    /// With all its prefixes. `{…}` stands for a part that is computed when the program runs.
    pub pattern: String,
    /// `None` if it is outside the project, has no name, or could not be worked out.
    pub handler: Option<Symbol>,
    /// Where it is declared.
    pub registration: Location,
    /// The middleware and guards before the handler, as they are written, the outermost first.
    pub guards: Vec<String>,
    /// Those that may run for it, where that depends on what is only known at run time.
    pub possible_guards: Vec<String>,
    /// What code calls it to get its URL.
    pub name: Option<String>,
    /// The framework that it is declared with.
    pub framework: String,
    /// Whether its pattern and its handler are both known.
    pub is_complete: bool,
    /// Whether it is known how its router is joined to the application. If not, it may have a prefix
    /// and guards that are not listed.
    pub is_mounted: bool,
}

/// Enough to show what else a name was taken for.
const MAX_GUARDS_NAMED: usize = 8;

/// The routes that the project's product code declares.
pub fn routes(db: &dyn Db, options: &RoutesOptions) -> Routes {
    match (options.filter.as_deref().unwrap_or_default(), options.without.as_deref()) {
        ("", None) => all_routes(db).clone(),
        (filter, without) => filtered(db, filter, without),
    }
}

#[base_db::query]
fn all_routes(db: &dyn Db) -> Routes {
    filtered(db, "", None)
}

fn filtered(db: &dyn Db, filter: &str, without: Option<&str>) -> Routes {
    let table = wiring::routes(db);
    let mut notices = Vec::new();
    let mut kept = selected(db, table, filter, &mut notices);
    if let Some(name) = without {
        let is_it = |guard: &Guard| {
            guard.is_called(name) || guard.def.is_some_and(|it| it.item(db).text == name)
        };
        let printable = base_db::printable(name);
        let taken = table.iter().flat_map(|it| &it.guards).filter(|it| is_it(it));
        let taken: BTreeSet<_> =
            taken.map(|it| format!("`{}`", base_db::printable(&it.text))).collect();
        notices.push(match taken.is_empty() {
            false => format!("These are not known to be behind {}. A handler may still check for itself, and so may a proxy.", crate::page::inline(taken.into_iter(), MAX_GUARDS_NAMED)),
            true => format!("No route has a guard named `{printable}`, so all are listed."),
        });
        kept.retain(|route| !route.guards.iter().any(|it| it.is_certain && is_it(it)));
    }
    let mut routes: Vec<_> = kept.into_iter().map(|it| Route::new(db, it)).collect();
    routes.sort_by(|a, b| (&a.pattern, &a.method).cmp(&(&b.pattern, &b.method)));
    let are_only_alike = filter.starts_with('/')
        && notices.is_empty()
        && Request::new(None, filter).routes(table).is_empty();
    Routes { routes, frameworks: frameworks(db), notices, are_only_alike }
}

fn selected<'db>(
    db: &dyn Db,
    table: &'db RouteTable,
    filter: &str,
    notices: &mut Vec<String>,
) -> Vec<&'db wiring::Route> {
    let (method, url) = filter
        .split_once(' ')
        .map_or((None, filter), |(method, url)| (wiring::method_named(method), url));
    let request = Request::new(method, url);
    let matched = if url.contains('/') { request.routes(table) } else { Vec::new() };
    let is_wanted = |route: &&wiring::Route| {
        let handler = route
            .runs()
            .map(|def| format!("{} {}", def.item(db).qualified_name(), def.file.path(db)));
        let text = format!("{} {}", route.title(), handler.unwrap_or_default());
        text.to_lowercase().contains(&filter.to_lowercase()) || matched.contains(route)
    };
    let kept: Vec<_> = table.iter().filter(is_wanted).collect();
    if !kept.is_empty() || table.is_empty() {
        return kept;
    }
    if let Some((prefix, routes)) = request.routes_behind_prefix(table) {
        let prefix = base_db::printable(prefix);
        notices.push(format!(
            "These take the URL only if a proxy or a setting adds the prefix `{prefix}`."
        ));
        return routes;
    }
    let (filter, all) = (base_db::printable(filter), page::count(table.len(), "route"));
    notices.push(format!("The filter `{filter}`, a URL or plain text, keeps none of {all}."));
    kept
}

pub(crate) fn frameworks(db: &dyn Db) -> Vec<String> {
    let names = wiring::of(db).map(|wiring| wiring.frameworks(db)).unwrap_or_default();
    names.into_iter().map(str::to_owned).collect()
}

impl Route {
    pub(crate) fn new(db: &dyn Db, route: &wiring::Route) -> Route {
        let (file, (line, _)) = (route.registration.file, route.registration.lines(db));
        let start = base_db::line_index(db, file).line_range(line - 1).start;
        let span = SiteSpan { name: hir_lite::TextRange { start, end: start }, line };
        let guards = |is_certain| {
            route
                .guards
                .iter()
                .filter(|it| it.is_certain == is_certain)
                .map(|it| it.text.clone())
                .collect()
        };
        Route {
            method: route.method.unwrap_or("ANY").to_owned(),
            pattern: route.pattern.clone(),
            handler: route.handler.map(|def| Symbol::new(db, def.item(db))),
            registration: Location::new(db, file, span),
            guards: guards(true),
            possible_guards: guards(false),
            is_mounted: route.is_mounted,
            name: route.name.clone(),
            framework: route.framework.to_owned(),
            is_complete: route.is_complete(),
        }
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}  ", self.method, base_db::printable(&self.pattern))?;
        match &self.handler {
            Some(handler) => f.write_str(&page::located(handler))?,
            None if self.is_complete => write!(f, "inline at {}", self.registration)?,
            None => write!(f, "declared at {}", self.registration)?,
        }
        match (self.is_complete, self.is_mounted) {
            (true, _) => Ok(()),
            (false, true) => f.write_str("  [incomplete]"),
            (false, false) => {
                f.write_str("  [incomplete: its prefix and its outer guards are not known]")
            }
        }
    }
}

/// `behind a, b; perhaps c`, without those that every route has.
fn guards_text(route: &Route, shared: &[&String]) -> String {
    let own: Vec<_> = route.guards.iter().filter(|it| !shared.contains(it)).cloned().collect();
    let lists = [("behind", own), ("perhaps behind", route.possible_guards.clone())].into_iter();
    let lists = lists
        .filter(|it| !it.1.is_empty())
        .map(|(word, list)| format!("  {word} {}", list.join(", ")));
    base_db::printable(&lists.collect::<Vec<_>>().concat()).into_owned()
}

impl Routes {
    /// Whether there is any.
    pub fn found(&self) -> bool {
        !self.routes.is_empty()
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        let frameworks = if self.frameworks.is_empty() {
            "none that is known".to_owned()
        } else {
            self.frameworks.join(", ")
        };
        let mut shared: Vec<_> = self.routes.get(1).into_iter().flat_map(|it| &it.guards).collect();
        shared.retain(|guard| self.routes.iter().all(|it| it.guards.contains(guard)));
        Page::fit(max_chars, crate::Gaps::NONE, self.routes.len(), |page, shown| {
            let routes = page::share(shown, self.routes.len(), "route");
            page.line(format_args!("# {routes}. Frameworks: {frameworks}"));
            self.notices.iter().for_each(|notice| page.line(notice));
            if !shared.is_empty() {
                let names: Vec<_> = shared.iter().map(|it| base_db::printable(it)).collect();
                page.line(format_args!("All are behind {}.", names.join(", ")));
            }
            let indent = if self.are_only_alike { "  " } else { "" };
            if self.are_only_alike && self.found() {
                page.line("No route takes that as a URL. These have it in their pattern or path:");
            }
            for route in self.routes.iter().take(shown) {
                page.line(format_args!("{indent}{route}{}", guards_text(route, &shared)));
            }
            if shown < self.routes.len() {
                page.line("To see the others, ask again with a part of their pattern.");
            }
        })
    }
}
