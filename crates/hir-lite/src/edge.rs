//! A use of one definition by another, and how it is known.

use base_db::{Db, File};
use serde::{Deserialize, Serialize};

use crate::facts::{Access, SiteId, SiteSpan, TextRange};
use crate::{Def, parse};

/// A place where one definition uses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edge {
    /// The innermost item around the site; the file itself for top-level code.
    pub from: Def,
    pub site: SiteId,
    pub to: Def,
    pub kind: EdgeKind,
    pub resolution: Resolution,
    /// For an override or a stored function: the method or the field that the site names.
    pub through: Option<Def>,
    /// For a call that may run an override instead: the type of the receiver.
    pub(crate) receiver: Option<Def>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EdgeKind {
    Call,
    /// To a type. If it has a constructor, a [`EdgeKind::Call`] from the same site goes to that.
    Construct,
    /// A call to a supertype's method, which may run this one.
    Override,
    /// A function is passed or stored here, or called through the variable that holds it.
    Callback,
    Component,
    Decorator,
    /// Syntax that runs a method: a property access, iteration, calling an instance.
    Implied,
    /// A field, a variable, a constant or a type is named.
    Reference,
    Import,
    /// A request that this handles.
    Http,
    /// A command from another process.
    Rpc,
    Job,
    Event,
    /// A view renders this template, or a template includes it or calls this code.
    Template,
    /// A page or some code makes the URL of this handler, and does not request it.
    Link,
}

impl EdgeKind {
    /// Whether control may pass along the edge. Any other only names its target.
    pub fn runs(self) -> bool {
        !matches!(self, EdgeKind::Reference | EdgeKind::Import | EdgeKind::Link)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            EdgeKind::Call => "call",
            EdgeKind::Construct => "construction",
            EdgeKind::Override => "override",
            EdgeKind::Callback => "callback",
            EdgeKind::Component => "component",
            EdgeKind::Decorator => "decorator",
            EdgeKind::Implied => "implied",
            EdgeKind::Reference => "reference",
            EdgeKind::Import => "import",
            EdgeKind::Http => "http",
            EdgeKind::Rpc => "rpc",
            EdgeKind::Job => "job",
            EdgeKind::Event => "event",
            EdgeKind::Template => "template",
            EdgeKind::Link => "link",
        }
    }
}

/// How an edge is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Resolution {
    /// From scopes and imports.
    Exact,
    /// From the receiver's type.
    Inferred,
    /// From a declaration to an implementation, or from where a callback is wired.
    Dispatch,
    /// From the name, which only this definition has nearby, in a language that is read by name.
    ByName,
    /// From the name alone. It may help ranking, and is never shown as a fact.
    Guess,
}

impl Resolution {
    pub fn as_str(self) -> &'static str {
        match self {
            Resolution::Exact => "exact",
            Resolution::Inferred => "inferred",
            Resolution::Dispatch => "dispatch",
            Resolution::ByName => "name",
            Resolution::Guess => "guess",
        }
    }
}

impl Edge {
    pub fn span(&self, db: &dyn Db) -> SiteSpan {
        let mut span = site_span(db, self.from.file, self.site);
        // A keyword may be a path of several fields.
        if self.site.offset().is_some() && self.kind == EdgeKind::Reference {
            let length = self.to.item(db).text.trim_start_matches('$').len() as u32;
            span.name.end = span.name.end.min(span.name.start + length.max(1));
        }
        span
    }

    pub fn is_fact(&self) -> bool {
        self.resolution != Resolution::Guess
    }

    /// The type whose subtypes may run an override in the place of the target.
    pub(crate) fn dispatches_on(&self) -> Option<Def> {
        self.receiver.filter(|_| self.kind.runs() && self.is_fact())
    }

    /// Whether the site reads its target, writes it or does both.
    pub fn access(&self, db: &dyn Db) -> Access {
        let site = || parse::bodies(db, self.from.file).sites.get(self.site.0 as usize);
        self.site.own_access().or_else(|| Some(site()?.access)).unwrap_or(Access::Read)
    }

    pub(crate) fn dispatched_to(&self, to: Def) -> Edge {
        let resolution = self.resolution.max(Resolution::Dispatch);
        let through = Some(self.to);
        Edge { to, kind: EdgeKind::Override, resolution, through, receiver: None, ..*self }
    }
}

/// The edges of some sites, in the order of the sites.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ResolvedSites {
    pub(crate) edges: Vec<Edge>,
    /// Calls that might go to the workspace, but to no definition that is known.
    pub(crate) unresolved: Vec<(Def, SiteId)>,
}

pub(crate) fn site_span(db: &dyn Db, file: File, site: SiteId) -> SiteSpan {
    let Some(start) = site.offset() else {
        return parse::source_map(db, file).sites.get(site.0 as usize).copied().unwrap_or_default();
    };
    let lines = base_db::line_index(db, file);
    let rest = lines.text().get(start as usize..).unwrap_or_default();
    let before = lines.text().get(..start as usize).and_then(|it| it.chars().next_back());
    // The name of a route or a template is all of its string.
    let end = match before {
        Some(quote @ ('"' | '\'' | '`')) => rest.find([quote, '\n']),
        _ => rest.find(|c: char| !c.is_alphanumeric() && c != '_'),
    };
    let word = end.unwrap_or(rest.len());
    SiteSpan { name: TextRange { start, end: start + word as u32 }, line: lines.line_of(start) + 1 }
}
