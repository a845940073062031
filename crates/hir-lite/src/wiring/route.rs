//! A row of the route table, and a request for one.

use base_db::File;
use base_db::literal::{self, Literal};
use serde::{Deserialize, Serialize};

use super::Constraint;
use super::pattern::{self, HOLE, Pattern};
use crate::Def;

pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Ignores case.
pub fn method_named(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

/// It has no offsets, so the table survives edits to bodies.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// `None` for any.
    #[serde(deserialize_with = "literal::optional")]
    pub method: Option<Literal>,
    /// With all its prefixes, and parameters as the framework spells them.
    pub pattern: String,
    pub handler: Option<Def>,
    /// The definition around a handler that is written in place and has no name.
    pub inline_in: Option<Def>,
    pub registration: Anchor,
    /// The middleware and guards, the outermost first.
    pub guards: Vec<Guard>,
    /// What code calls it to get its URL.
    pub name: Option<String>,
    #[serde(deserialize_with = "literal::one")]
    pub framework: Literal,
    /// What its parameters take, where the pattern does not show it.
    pub constraints: Vec<Constraint>,
    /// Where the first route that fits wins: the statements that lead to it, each by file and position.
    pub order: Vec<(File, u32)>,
    /// Whether its handler gets the requests of other methods too, and refuses them.
    pub gets_any_method: bool,
    /// Whether it is known how its router is joined to the application.
    pub is_mounted: bool,
}

/// A place in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor {
    pub file: File,
    /// The file whose reading found it, and its number among that one's.
    pub found_in: File,
    pub index: u32,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guard {
    pub text: String,
    pub def: Option<Def>,
    /// Whether it is known to run for this route.
    pub is_certain: bool,
}

impl Guard {
    pub fn new(text: impl Into<String>, def: Option<Def>) -> Guard {
        Guard { text: text.into(), def, is_certain: true }
    }

    pub fn doubted(self) -> Guard {
        Guard { is_certain: false, ..self }
    }

    /// Whether its text has a name as whole words, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.has_name(name, |_| true)
    }

    /// The same, where the name is not only the start of one, as `auth` is of `auth.optional`.
    pub fn is_called(&self, name: &str) -> bool {
        self.has_name(name, |rest| !rest.starts_with(['.', '-']))
    }

    fn has_name(&self, name: &str, may_follow: impl Fn(&str) -> bool) -> bool {
        let (text, name) = (self.text.to_lowercase(), name.to_lowercase());
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        text.match_indices(&name).any(|(at, _)| {
            let rest = &text[at + name.len()..];
            !text[..at].ends_with(is_letter) && !rest.starts_with(is_letter) && may_follow(rest)
        })
    }
}

impl Route {
    /// Whether its pattern and its handler could both be worked out.
    pub fn is_complete(&self) -> bool {
        self.runs().is_some() && self.has_whole_pattern()
    }

    pub fn has_whole_pattern(&self) -> bool {
        self.is_mounted && !self.pattern.contains(HOLE)
    }

    /// The definition that has its handler's code.
    pub fn runs(&self) -> Option<Def> {
        self.handler.or(self.inline_in)
    }

    /// Whether its framework tries it before another. Only one file's statements have a known order.
    pub fn precedes(&self, other: &Route) -> bool {
        let mut pairs = self.order.iter().zip(&other.order);
        pairs.find(|(own, other)| own != other).is_some_and(|(a, b)| a.0 == b.0 && a.1 < b.1)
    }

    /// `POST /items/{id}`.
    pub fn title(&self) -> String {
        format!("{} {}", self.method.unwrap_or("ANY"), self.pattern)
    }

    /// The parts of its pattern that every URL of it has.
    pub fn literals(&self) -> Vec<String> {
        Pattern::read(&self.pattern, &self.constraints).literals()
    }

    /// The whole segments among those, in lower case.
    pub fn segments(&self) -> Vec<String> {
        Pattern::read(&self.pattern, &self.constraints).segments()
    }
}

/// A URL, in which a [`HOLE`] stands for any value.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// `None` if it is not known.
    #[serde(deserialize_with = "literal::optional")]
    pub method: Option<Literal>,
    pub path: String,
}

impl Request {
    /// `url` may be a pattern or a full address.
    pub fn new(method: Option<&'static str>, url: &str) -> Request {
        let after_host =
            url.split_once("://").map(|(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
        Request { method, path: pattern::with_holes(after_host.unwrap_or(url)) }
    }
}
