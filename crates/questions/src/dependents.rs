//! Walks from some definitions to all that depends on them, nearest first.

use base_db::{Db, RootDatabase, parallel};
use graph::{Stop, Walk, Work};
use hir_lite::{Def, Gaps, Partial, SiteSpan};
use serde::{Deserialize, Serialize};

use crate::{Location, Symbol, UseKind};

/// A definition that depends on another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Dependent {
    /// The definition.
    pub symbol: Symbol,
    /// How many links it is from where the walk started.
    pub distance: usize,
    /// How it depends on the definition before it.
    pub link: Link,
    /// The qualified name of the definition before it; its own, where the walk started.
    pub on: String,
    /// The site of the link, or the definition's name if the link has no site.
    pub location: Location,
}

/// How one definition depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Link {
    /// It does not: the walk started here.
    Start,
    /// It uses the other.
    Uses(UseKind),
    /// It is a subtype of the other.
    Inherits,
    /// It implements or overrides the other.
    Overrides,
    /// It holds the other, which may run wherever this is used.
    Holds,
    /// Its text or its file name has the other's name. That is a lead, not a resolved use.
    Mentions,
    /// It is in a file that loads the other, which is no definition: data, a mock, a deleted module.
    Loads,
}

#[cfg(feature = "serde")]
impl serde::Serialize for Link {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Link {
    /// A verb for the link, as in "A *calls* B".
    pub fn as_str(self) -> &'static str {
        match self {
            Link::Start => "is",
            Link::Uses(UseKind::Call | UseKind::Implied) => "calls",
            Link::Uses(UseKind::Construct) => "constructs",
            Link::Uses(UseKind::Override) => "may dispatch to",
            Link::Uses(UseKind::Callback) => "passes",
            Link::Uses(UseKind::Component) => "renders",
            Link::Uses(UseKind::Decorator) => "is decorated with",
            Link::Uses(UseKind::Reference) => "uses",
            Link::Uses(UseKind::Import) => "imports",
            Link::Uses(UseKind::Http) => "requests",
            Link::Uses(UseKind::Rpc | UseKind::Event) => "sends to",
            Link::Uses(UseKind::Job) => "enqueues",
            Link::Uses(UseKind::Template) => "renders with",
            Link::Uses(UseKind::Link) => "links to",
            Link::Inherits => "inherits from",
            Link::Overrides => "overrides",
            Link::Holds => "holds",
            Link::Mentions => "mentions",
            Link::Loads => "loads",
        }
    }
}

/// One link, seen from the definition that is depended on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hop {
    pub(crate) def: Def,
    #[serde(with = "StoredLink")]
    pub(crate) link: Link,
    pub(crate) site: Option<SiteSpan>,
}

/// The JSON of a [`Link`] cannot be read back.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Link")]
enum StoredLink {
    Start,
    Uses(#[serde(with = "crate::kinds::as_edge_kind")] UseKind),
    Inherits,
    Overrides,
    Holds,
    Mentions,
    Loads,
}

impl Hop {
    pub(crate) fn to(def: Def, link: Link) -> Hop {
        Hop { def, link, site: None }
    }

    pub(crate) fn along(db: &dyn Db, edge: &hir_lite::Edge) -> Hop {
        let def = graph::named_owner(edge.from.item(db)).def();
        Hop { def, link: Link::Uses(UseKind::new(edge.kind)), site: Some(edge.span(db)) }
    }
}

/// A walk from some definitions to their dependents.
pub(crate) struct Dependents {
    pub(crate) walk: Walk<Hop>,
    pub(crate) gaps: Gaps,
    /// The files that it may still look in, each for one name.
    work: Work,
}

pub(crate) type Reached = Stop<Hop>;

pub(crate) fn link_of(reached: &Reached) -> Link {
    reached.via.map_or(Link::Start, |hop| hop.link)
}

impl Dependents {
    pub(crate) fn new(starts: impl IntoIterator<Item = Def>, work: usize) -> Dependents {
        Dependents { walk: Walk::new(starts), gaps: Gaps::default(), work: Work(work) }
    }

    /// Follows `dependents` until there are no more, or none within `max_distance`.
    pub(crate) fn run(
        &mut self,
        db: &RootDatabase,
        max_distance: usize,
        dependents: impl Fn(&RootDatabase, &Reached, &mut Gaps) -> Vec<Hop> + Sync,
    ) {
        while !self.walk.is_over() {
            self.step(db, max_distance, &dependents);
        }
    }

    /// Goes one link further.
    pub(crate) fn step(
        &mut self,
        db: &RootDatabase,
        max_distance: usize,
        dependents: impl Fn(&RootDatabase, &Reached, &mut Gaps) -> Vec<Hop> + Sync,
    ) {
        let subject = self.walk.stops().first().map(|stop| stop.def);
        let cost = |stop: &Reached| match stop.def {
            _ if stop.distance >= max_distance => None,
            // The question is about it, so it is looked beyond at any price.
            def if Some(def) == subject => Some(0),
            def => Some(hir_lite::mention_count(db, def.item(db).name)),
        };
        let steps = |db: &RootDatabase, stop: &&Reached| {
            Partial::of(|gaps| dependents(db, stop, gaps).iter().map(|&it| (it.def, it)).collect())
        };
        let steps_from = |stops: &[&Reached]| parallel::map(db, stops, steps).collect();
        self.walk.advance(&mut self.work, &mut self.gaps, cost, steps_from);
    }

    pub(crate) fn dependent(&self, db: &dyn Db, reached: &Reached) -> Dependent {
        let symbol = Symbol::new(db, reached.def.item(db));
        let on = self.walk.previous(reached).unwrap_or(reached).def;
        let location = match reached.via.and_then(|hop| hop.site) {
            Some(site) => Location::new(db, reached.def.file, site),
            None => symbol.location.clone(),
        };
        Dependent {
            symbol,
            distance: reached.distance,
            link: link_of(reached),
            on: Symbol::new(db, on.item(db)).qualified_name(),
            location,
        }
    }

    /// From a definition back to where the walk started.
    pub(crate) fn chain(&self, db: &dyn Db, reached: &Reached) -> Vec<Dependent> {
        let chain = std::iter::successors(Some(reached), |it| self.walk.previous(it));
        chain.map(|reached| self.dependent(db, reached)).collect()
    }
}
