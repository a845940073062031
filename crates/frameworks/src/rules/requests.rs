//! What asks for a route: a client's call with a URL, or a use of the route's name.

use base_db::Db;
use hir_lite::sketch::Expr;
use hir_lite::wiring::{HOLE, Request, Route, method_named};
use hir_lite::{Def, EdgeKind};

use super::methods_in;
use crate::clue::Clue;
use crate::findings::Target;
use crate::rule::{Phase, Rule};
use crate::scan::Scan;
use crate::sign::Sign;

/// Any other host is another server.
const OWN_HOSTS: [&str; 4] = ["://localhost", "://127.0.0.1", "://testserver", "://{…}"];

pub(crate) struct Clients {
    /// Part of the name of something whose `get` makes a request, in lower case.
    pub(crate) receivers: &'static [&'static str],
    /// What takes a URL, or a map with one, and says its method some other way.
    pub(crate) functions: &'static [&'static str],
    /// What sends a test's browser to a URL. In the product, these names mean other things.
    pub(crate) visits: &'static [&'static str],
}

impl Clients {
    fn request(&self, scan: &Scan<'_>, call: Expr<'_>) -> Option<Request> {
        let is_test = hir_lite::is_test_file(scan.db, scan.file);
        let verb = verb_of(call.name());
        let is_client = |receiver: Expr<'_>| {
            self.receivers.iter().any(|it| receiver.name().to_lowercase().contains(it))
        };
        let is_request = match verb {
            Some(_) => {
                (is_test || call.chain().skip(1).any(is_client) || call.option(&["url"]).is_some())
                    && !call.is_attribute()
            }
            None => {
                self.functions.contains(&call.name())
                    || is_test && self.visits.contains(&call.name())
            }
        };
        if !is_request || (call.block().is_some() && verb.is_some()) {
            return None;
        }
        let args = call.args();
        let labelled = call.option(&["url"]);
        // A lone argument is the URL or nothing, and working it out may read other files.
        let may_lead = args.len() > 1 || labelled.is_some();
        let leading = if may_lead { methods_in(args.first().copied()).pop() } else { None };
        let url = labelled.or(args.get(usize::from(leading.is_some())).copied())?;
        let optional = call.option(&["method", "type"]);
        let method =
            verb.or(leading).or_else(|| optional.map_or(Some("GET"), |it| methods_in([it]).pop()));
        // In a test, any `get` may be a request.
        let mut text = Some(url).filter(|it| !is_test || it.may_be_path())?.text()?;
        let base = call
            .receiver()
            .and_then(|client| client.value().option(&["baseURL", "base_url", "prefixUrl"]));
        if let Some(base) = base {
            text = crate::table::joined(&base.text_or_hole(), &text);
        }
        // What is put before a path at run time may be another server, so more of the path must fit.
        let path = text
            .strip_prefix(HOLE)
            .filter(|it| is_test || it.matches('/').count() > 1)
            .unwrap_or(&text);
        let is_own = path.starts_with('/') || OWN_HOSTS.iter().any(|host| path.contains(host));
        is_own.then(|| Request::new(method, path))
    }
}

/// `POST` for `post` and for `PostAsJsonAsync`.
fn verb_of(name: &str) -> Option<&'static str> {
    let endings = ["Async", "Json", "From", "As"];
    method_named(endings.iter().fold(name, |name, ending| name.trim_end_matches(ending)))
}

impl Rule for Clients {
    fn phase(&self) -> Phase {
        Phase::Uses
    }

    fn signs(&self) -> Vec<Sign> {
        vec![Sign::Url]
    }

    fn clues(&self, db: &dyn Db, def: Def) -> Vec<Clue> {
        crate::table::handled_by(db, def).into_iter().map(url_clue).collect()
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        if let Some(request) = self.request(scan, call) {
            scan.reach(call, Target::Request(request));
        }
    }
}

/// Calls that take the name of a route, and give its URL.
pub(crate) struct NamedRoutes(pub(crate) &'static [&'static str]);

impl Rule for NamedRoutes {
    fn phase(&self) -> Phase {
        Phase::Uses
    }

    fn signs(&self) -> Vec<Sign> {
        self.0.iter().copied().map(Sign::Call).collect()
    }

    fn clues(&self, db: &dyn Db, def: Def) -> Vec<Clue> {
        crate::table::handled_by(db, def).into_iter().filter_map(name_clue).collect()
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        if self.0.contains(&call.name())
            && let Some(name) = call.arg(0).and_then(Expr::text)
        {
            let written = call.arg(0).filter(|it| it.is_string()).unwrap_or(call);
            scan.reach(written, named_route(call, &name));
        }
    }
}

/// `url` makes the URL of a route. That is a link, unless a request takes it. A test passes its URLs
/// through fields and helpers, so there it counts as requested.
pub(crate) fn named_route(url: Expr<'_>, name: &str) -> Target {
    let around = url.ancestors().take_while(|it| !it.is_function()).find(|it| it.is_call());
    let is_taken = around.is_some_and(|call| {
        let first = call.arg(0).into_iter().flat_map(Expr::descendants);
        verb_of(call.name()).is_some() && first.into_iter().any(|it| it == url)
    });
    let is_requested = is_taken || url.owner().is_test(url.db());
    Target::NamedRoute(if is_requested { EdgeKind::Http } else { EdgeKind::Link }, name.to_owned())
}

/// The last segment, since a client may add the first ones by itself.
pub(super) fn url_clue(route: &Route) -> Clue {
    route.segments().last().map_or(Clue::Any, |segment| Clue::text(segment))
}

pub(super) fn name_clue(route: &Route) -> Option<Clue> {
    route.name.as_deref()?.rsplit(':').next().map(Clue::text)
}
