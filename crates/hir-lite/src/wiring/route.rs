//! A row of the route table, and the rows that a request goes to.

use base_db::File;

use super::pattern::{self, HOLE, Pattern};
use crate::Def;

pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Ignores case.
pub fn method_named(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

/// It has no offsets, so the table survives edits to bodies.
#[derive(Clone, PartialEq, Eq)]
pub struct Route {
    /// `None` for any.
    pub method: Option<&'static str>,
    /// With all its prefixes, and parameters as the framework spells them.
    pub pattern: String,
    pub handler: Option<Def>,
    pub registration: Anchor,
    /// The middleware and guards, the outermost first.
    pub guards: Vec<Guard>,
    /// What code calls it to get its URL.
    pub name: Option<String>,
    pub framework: &'static str,
    /// Parameters that take slashes too, though the pattern does not show it.
    pub wide: Vec<String>,
}

/// A place in a file, by its number among those that register something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Anchor {
    pub file: File,
    pub index: u32,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Guard {
    pub text: String,
    pub def: Option<Def>,
}

impl Route {
    /// Whether its pattern and its handler could both be worked out.
    pub fn is_complete(&self) -> bool {
        self.handler.is_some() && !self.pattern.contains(HOLE)
    }

    /// `POST /items/{id}`.
    pub fn title(&self) -> String {
        format!("{} {}", self.method.unwrap_or("ANY"), self.pattern)
    }

    /// The parts of its pattern that every URL of it has.
    pub fn literals(&self) -> Vec<String> {
        Pattern::read(&self.pattern, &self.wide).literals()
    }
}

/// A URL, in which a [`HOLE`] stands for any value.
pub struct Request {
    /// `None` if it is not known.
    pub method: Option<&'static str>,
    pub path: String,
}

impl Request {
    /// `url` may be a pattern or a full address.
    pub fn new(method: Option<&'static str>, url: &str) -> Request {
        let after_host =
            url.split_once("://").map(|(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
        Request { method, path: pattern::with_holes(after_host.unwrap_or(url)) }
    }

    /// The routes that fit best: a literal wins over a parameter, and that over a catch-all.
    pub fn routes<'r>(&self, table: &'r [Route]) -> Vec<&'r Route> {
        let takes_method = |route: &&Route| match (self.method, route.method) {
            (Some(asked), Some(own)) => asked == own,
            _ => true,
        };
        // As typed, then as frameworks forgive: another last slash, a format, another case.
        let toggled = self.path.strip_suffix('/').map_or(format!("{}/", self.path), str::to_owned);
        let stem = self.path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/'));
        let spellings = [Some(&*self.path), Some(&*toggled), stem.map(|(stem, _)| stem)];
        let fit = |route: &'r Route| {
            let pattern = Pattern::read(&route.pattern, &route.wide);
            let slack =
                spellings.iter().position(|it| it.is_some_and(|path| pattern.matches(path)))?;
            let is_exact =
                pattern.literals().iter().all(|it| self.path.contains(it.trim_matches('/')));
            let is_sure = !route.pattern.contains(HOLE);
            let is_meant = self.method.is_some() && route.method.is_some();
            // `stream.{format}` takes `stream.mp4` before `stream` does.
            let spells_format = stem.is_some_and(|(stem, _)| {
                let name = format!("/{}.", crate::paths::file_name(stem));
                slack == 0 && route.pattern.contains(&name)
            });
            let particularity = (spells_format, pattern.precedence());
            Some(((is_sure, particularity, std::cmp::Reverse(slack), is_exact, is_meant), route))
        };
        let fitting: Vec<_> = table.iter().filter(takes_method).filter_map(fit).collect();
        let best = fitting.iter().map(|(rank, _)| rank).max();
        fitting.iter().filter(|(rank, _)| Some(rank) == best).map(|&(_, route)| route).collect()
    }
}
