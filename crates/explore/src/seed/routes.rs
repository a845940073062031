//! Finds the routes that the URLs in a query go to.

use std::sync::LazyLock;

use base_db::Db;
use hir_lite::wiring::{self, Request, Route};
use regex::Regex;

use super::{Doubt, MAX_EXACT_MATCHES, Naming, Seeds};
use crate::lookup;
use crate::query::{Query, Shape, Token, is_one_of};

/// A method if there is one, and a path or a full address.
const REQUEST: &str = r#"(?:^|[\s"'`(])(?:([A-Za-z]+) +["'`]?)?((?:https?://[^\s/]+)?/[^\s"'`]*)"#;
/// No server takes a longer one.
const MAX_URL_BYTES: usize = 2_000;
/// The words of a question that asks for nothing but the route.
#[rustfmt::skip]
const FRAME: &[&str] = &[
    "call", "called", "code", "endpoint", "handle", "handled", "handler", "handles", "happens", "hit",
    "request", "route", "run", "runs", "served", "url", "work", "works",
];

/// A URL of a query, and where it goes.
pub(super) struct Requested<'db, 'q> {
    url: &'q str,
    request: Request,
    routes: Vec<&'db Route>,
}

pub(super) fn requests<'db, 'q>(db: &'db dyn Db, query: &Query<'q>) -> Vec<Requested<'db, 'q>> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(REQUEST).expect("the tests compile it"));
    if !query.text.contains('/') {
        return Vec::new();
    }
    let requested = |found: regex::Captures<'q>| {
        let url = found.get(2)?.as_str().trim_end_matches(['?', '.', ',', ';', '!']);
        let url = if url.contains('(') { url } else { url.trim_end_matches(')') };
        let method = found.get(1).and_then(|word| wiring::method_named(word.as_str()));
        let (path, lines) = lookup::split_anchor(url);
        let is_file = method.is_none()
            && url != "/"
            && !url.contains("://")
            && (lines.is_some() || !lookup::files(db, path).is_empty());
        if is_file || url.len() > MAX_URL_BYTES || wiring::routes(db).is_empty() {
            return None;
        }
        let request = Request::new(method, url);
        let mut routes = request.routes(wiring::routes(db));
        // A slash alone, or what only a catch-all takes, is a URL only if the query says so.
        routes.retain(|route| {
            method.is_some()
                || route.literals().iter().any(|it| it != "/")
                || query.text.contains(&format!("at {url}"))
        });
        (method.is_some() || !routes.is_empty()).then_some(Requested { url, request, routes })
    };
    PATTERN.captures_iter(query.text).filter_map(requested).take(MAX_EXACT_MATCHES).collect()
}

impl Requested<'_, '_> {
    /// Whether a token is part of it.
    pub(super) fn has(&self, token: &Token<'_>) -> bool {
        let is_method = self.request.method.is_some_and(|it| it.eq_ignore_ascii_case(token.text));
        is_method || self.url.as_bytes().as_ptr_range().contains(&token.text.as_ptr())
    }
}

/// Whether the rest of a query only frames its URLs.
pub(super) fn is_frame(rest: &[Token<'_>]) -> bool {
    let is_plain = |it: &Token<'_>| {
        it.shape == Shape::Word && (it.is_stop_word() || is_one_of(it.text, FRAME))
    };
    rest.iter().all(is_plain)
}

impl<'db> Seeds<'db> {
    pub(super) fn add_routes(
        &mut self,
        db: &'db dyn Db,
        Requested { request, routes, .. }: &Requested<'db, '_>,
    ) {
        if routes.is_empty() {
            let asked = format!("{} {}", request.method.unwrap_or_default(), request.path);
            let other_methods =
                Request { method: None, path: request.path.clone() }.routes(wiring::routes(db));
            let distance = |it: &&Route| {
                (!other_methods.contains(it), strsim::levenshtein(&it.title(), &asked))
            };
            let mut all: Vec<_> = wiring::routes(db).iter().collect();
            all.sort_by_cached_key(distance);
            let near = all.iter().take(MAX_EXACT_MATCHES).map(|route| route.title()).collect();
            self.doubts.push(Doubt::UnknownUrl { asked, near });
        }
        for &route in routes.iter().take(2 * MAX_EXACT_MATCHES) {
            self.routes.push(route);
            if let Some(handler) = route.handler.map(|def| def.item(db)) {
                self.spelled.push(handler.text.to_string());
                self.add(db, handler, Naming::Exact, None);
            }
        }
    }
}
