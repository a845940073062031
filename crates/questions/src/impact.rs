//! What depends on a definition, by distance, and the tests nearest to it.

use base_db::{Db, RootDatabase};
use graph::{Direction, Wanted};
use hir_lite::kept::Volume;
use hir_lite::{Def, EdgeKind, Gaps, Kind, Partial};

use crate::affected;
use crate::calls::MAX_UNRESOLVED_BESIDE_CALLERS;
use crate::dependents::{Dependents, Hop, Reached, link_of};
use crate::elsewhere::{Beside, Elsewhere};
use crate::page::{self, Page};
use crate::subject::{MAX_SUBJECTS, with_members};
use crate::{
    AffectedTest, Dependent, Error, Link, Symbol, SymbolQuery, UnresolvedCall, UseKind, uses,
};

/// Callers and their callers: beyond that, most of a project depends on most of it.
const DEFAULT_DEPTH: usize = 2;
/// Tests are looked for this much further, as they reach code through its entry points.
const EXTRA_TEST_DEPTH: usize = 2;
/// The files that may be looked in for dependents, and again for tests: about a second each.
const WORK: usize = 4_000;
/// The nearest tests are the ones to read; `affected` lists the ones to run.
const MAX_TESTS_SHOWN: usize = 15;

/// How far `Snapshot::impact` looks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImpactOptions {
    /// The most links between the definition and what depends on it; 2 by default.
    pub depth: usize,
    /// How many unresolved calls and other lines with the name are rendered; by default, the first.
    pub limit: Option<usize>,
}

impl Default for ImpactOptions {
    fn default() -> ImpactOptions {
        ImpactOptions { depth: DEFAULT_DEPTH, limit: None }
    }
}

/// The answer of `Snapshot::impact`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Impact {
    /// The name that was asked about.
    pub name: String,
    /// Every definition that it means. The answer is about all of them together.
    pub definitions: Vec<Symbol>,
    /// Whether there are too many definitions for that, so that the rest of the answer is empty.
    pub is_ambiguous: bool,
    /// The product code that depends on them, nearest first.
    pub dependents: Vec<Dependent>,
    /// The test files that reach them in at most two links more than the depth, nearest first.
    pub tests: Vec<AffectedTest>,
    /// The calls of this name that have no known target.
    pub unresolved: Vec<UnresolvedCall>,
    /// The other places where the name stands.
    pub elsewhere: Elsewhere,
    /// How many definitions have too many uses for their dependents to be listed too.
    pub not_followed: usize,
    /// What limits on work left out.
    pub gaps: Gaps,
    #[cfg_attr(feature = "serde", serde(skip))]
    limit: Option<usize>,
}

/// What a change to a name's definitions may break: whatever calls, names, overrides or
/// inherits from them, and so on.
pub fn impact(
    db: &RootDatabase,
    query: &SymbolQuery,
    options: &ImpactOptions,
) -> Result<Impact, Error> {
    Ok(Impact::of(db, &query.name, &query.resolve(db)?, options))
}

fn dependents(db: &RootDatabase, reached: &Reached, gaps: &mut Gaps) -> Vec<Hop> {
    // What only links to a view does not pass a change of it on.
    let only_links = link_of(reached) == Link::Uses(UseKind::Link);
    if only_links || (reached.distance > 0 && reached.def.item(db).is_test(db)) {
        return Vec::new();
    }
    hops_from(db, reached.def, reached.distance == 0).read(gaps).clone()
}

#[base_db::query(capacity = 32_768, kept = Volume::Walks)]
fn hops_from(db: &dyn Db, def: Def, is_subject: bool) -> Partial<Vec<Hop>> {
    let (item, mut gaps) = (def.item(db), Gaps::default());
    // An override has to follow a change of the method itself, not of what that method calls.
    let (heirs, link) = match item.kind.is_type() {
        true => (hir_lite::implementers(db, def), Link::Inherits),
        false if is_subject => (hir_lite::implementations(db, def), Link::Overrides),
        false => (&[][..], Link::Overrides),
    };
    let edges = graph::neighbours(db, def, Direction::In, Wanted::USES).open(&mut gaps);
    // Naming a module is only the way to something in it, but a component's file is called.
    let edges = edges.iter().filter(|edge| match item.kind {
        Kind::File => edge.kind.runs(),
        _ if edge.kind == EdgeKind::Link => is_subject,
        _ => edge.kind != EdgeKind::Import,
    });
    let heirs = heirs.iter().map(|&heir| Hop::to(heir, link));
    Partial::new(heirs.chain(edges.map(|edge| Hop::along(db, edge))).collect(), gaps)
}

impl Impact {
    pub(crate) fn of(
        db: &RootDatabase,
        name: &str,
        defs: &[Def],
        options: &ImpactOptions,
    ) -> Impact {
        let is_ambiguous = defs.len() > MAX_SUBJECTS;
        let subjects = if is_ambiguous { &[] } else { defs };
        let start: Vec<_> = subjects.iter().flat_map(|&def| with_members(db, def)).collect();

        let mut search = Dependents::new(start.iter().copied(), WORK);
        search.run(db, options.depth, dependents);
        let reached = search.walk.stops().iter().filter(|reached| reached.distance > 0);
        let mut dependents: Vec<_> = reached.map(|it| search.dependent(db, it)).collect();
        dependents.retain(|dependent| !dependent.symbol.is_test);
        dependents.sort_by(|a, b| a.distance.cmp(&b.distance).then(a.symbol.order(&b.symbol)));

        let test_depth = options.depth.saturating_add(EXTRA_TEST_DEPTH);
        let unresolved = |def: &Def| UnresolvedCall::all(db, def.item(db).name);
        let unresolved = subjects.first().map(unresolved).unwrap_or_default();
        let mut impact = Impact {
            name: name.to_owned(),
            is_ambiguous,
            dependents,
            tests: affected::nearest_tests(db, start, test_depth, WORK).open(&mut search.gaps),
            not_followed: search.walk.left_out(),
            gaps: search.gaps,
            unresolved,
            elsewhere: Elsewhere::default(),
            limit: options.limit,
            definitions: uses::symbols(db, defs.iter().copied()),
        };
        if !is_ambiguous {
            impact.elsewhere = Elsewhere::of(db, subjects, impact.beside());
        }
        impact
    }

    /// Whether anything depends on it, or there is a list of definitions to choose from.
    pub fn found(&self) -> bool {
        self.is_ambiguous || !self.dependents.is_empty() || !self.tests.is_empty()
    }

    fn beside(&self) -> Beside {
        if self.found() { Beside::Uses } else { Beside::Nothing }
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        if self.is_ambiguous {
            return page::ambiguity(&self.name, &self.definitions, max_chars);
        }
        let lists = [self.dependents.len(), self.unresolved.len(), self.elsewhere.entries()];
        Page::fit(
            max_chars,
            &self.gaps,
            lists.into_iter().fold(MAX_TESTS_SHOWN, usize::max),
            |page, shown| {
                let subjects =
                    page::inline(self.definitions.iter().map(page::described), MAX_SUBJECTS);
                page.line(format_args!("# Impact of {subjects}"));
                let is_in_doubt = !self.unresolved.is_empty() || self.elsewhere.casts_doubt();
                if self.dependents.is_empty() && is_in_doubt {
                    page.line("No use outside tests is resolved; it may be used as below.");
                } else if self.dependents.is_empty() {
                    page.line(page.none_or(
                        "Nothing outside tests is known to depend on it.",
                        "The search reached nothing outside tests.",
                    ));
                }
                let mut room = shown;
                for level in self.dependents.chunk_by(|a, b| a.distance == b.distance) {
                    let here = room.min(level.len());
                    room -= here;
                    let definitions = page::share(here, level.len(), "definition");
                    page.paragraph(format_args!(
                        "## Distance {}: {definitions}",
                        level[0].distance
                    ));
                    for Dependent { symbol, link, on, location, .. } in &level[..here] {
                        let (title, link) = (page::title(symbol), link.as_str());
                        page.line(format_args!("  {location}: {title} {link} {on}"));
                    }
                }
                if self.not_followed > 0 {
                    page.paragraph("The impact is wider than this. Ask about one member.");
                }
                if self.tests.is_empty() {
                    page.paragraph(page.none_or(
                        "No test is near it: see affected for those further away.",
                        "The search reached no test: see affected.",
                    ));
                } else {
                    page.paragraph(format_args!(
                        "## Tests: {}",
                        page::count(self.tests.len(), "file")
                    ));
                    page.list(&self.tests, shown.min(MAX_TESTS_SHOWN));
                }
                if !self.unresolved.is_empty() {
                    let calls = page::count(self.unresolved.len(), "unresolved call");
                    page.paragraph(format_args!("# {calls} of this name, which may depend on it"));
                    page.list(
                        &self.unresolved,
                        shown.min(self.limit.unwrap_or(MAX_UNRESOLVED_BESIDE_CALLERS)),
                    );
                }
                self.elsewhere.write(page, self.beside(), self.limit, shown);
            },
        )
    }
}
