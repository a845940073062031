//! What asks for a route: a client's call with a URL, or a use of the route's name.

use base_db::Db;
use hir_lite::wiring::{HOLE, Request, method_named};

use super::routers::methods_in;
use crate::scan::{Phase, Reach, Rule, Scan, Target};
use crate::source::Expr;

/// Any other host is another server.
const OWN_HOSTS: [&str; 4] = ["://localhost", "://127.0.0.1", "://testserver", "://{…}"];

pub(crate) struct Clients {
    /// Part of the name of something whose `get` makes a request, in lower case.
    pub(crate) receivers: &'static [&'static str],
    /// What takes a URL, or a map with one, and says its method some other way.
    pub(crate) functions: &'static [&'static str],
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
            None => self.functions.contains(&call.name()),
        };
        if !is_request || (call.block().is_some() && verb.is_some()) {
            return None;
        }
        let args = call.args();
        let leading = methods_in(args.first().copied()).pop();
        let url = call.option(&["url"]).or(args.get(usize::from(leading.is_some())).copied())?;
        let optional = call.option(&["method", "type"]);
        let method =
            verb.or(leading).or_else(|| optional.map_or(Some("GET"), |it| methods_in([it]).pop()));
        let mut text = url.text()?;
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

    fn marks(&self) -> &'static [&'static str] {
        &["\"/", "'/", "`/", "}/", "://localhost"]
    }

    fn may_start_in(&self, code: &str) -> bool {
        let is_apart = |it: char| !it.is_alphanumeric() && it != '_' && it != '$';
        let words = code.split_inclusive(is_apart);
        let mut called = words.filter_map(|word| word.strip_suffix(['(', '<', ' ']));
        let lower_case = code.to_ascii_lowercase();
        let has_client = self.receivers.iter().chain(&["url"]).any(|it| lower_case.contains(it));
        called.any(|name| self.functions.contains(&name) || (has_client && verb_of(name).is_some()))
    }

    fn has_targets(&self, db: &dyn Db) -> bool {
        !crate::table::routes(db).is_empty()
    }

    fn reach(&self) -> Reach {
        Reach::Keyed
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

    fn marks(&self) -> &'static [&'static str] {
        self.0
    }

    fn may_start_in(&self, code: &str) -> bool {
        self.0.iter().any(|mark| code.contains(mark))
    }

    fn reach(&self) -> Reach {
        Reach::Keyed
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let is_listed = self.0.iter().any(|mark| mark.strip_suffix('(') == Some(call.name()));
        if let Some(name) = call.arg(0).filter(|_| is_listed).and_then(Expr::text) {
            // A namespace says which application is meant, and a name is seldom in two.
            let name = name.rsplit(':').next().unwrap_or_default().to_owned();
            scan.reach(call, Target::NamedRoute(name));
        }
    }
}
