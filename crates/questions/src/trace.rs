//! The shortest call paths from one definition to another, or where the static trail ends.

use std::fmt::Write;

use base_db::{Db, RootDatabase, parallel};
use graph::{Direction, Stop, Walk, Wanted, Work};
use hir_lite::kept::Volume;
use hir_lite::{Def, Edge, Gaps, Partial, wiring};
use rustc_hash::FxHashSet;

use crate::page::{self, Page};
use crate::subject::with_members;
use crate::{Error, Site, Symbol, SymbolQuery, UnresolvedCall, UseKind, uses};

/// Longer than any flow that a person follows, and it bounds a search that finds nothing.
const DEFAULT_MAX_STEPS: usize = 16;
/// The definitions whose calls may be resolved: a few seconds.
const WORK: usize = 40_000;
/// The files that are looked in for callers, each once for every definition that the target may be.
const MAX_CALLER_FILES: usize = 4_000;
/// Equally short paths mostly differ in one step, so a few show the alternatives.
const DEFAULT_MAX_PATHS: usize = 3;
/// How many of the target's callers, or of the unresolved calls, are offered as leads.
const MAX_LEADS_SHOWN: usize = 5;

/// How far `Snapshot::trace` looks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The most calls in a path; 16 by default.
    pub max_steps: usize,
    /// The most paths; 3 by default.
    pub max_paths: usize,
}

impl Default for TraceOptions {
    fn default() -> TraceOptions {
        TraceOptions { max_steps: DEFAULT_MAX_STEPS, max_paths: DEFAULT_MAX_PATHS }
    }
}

/// The answer of `Snapshot::trace`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Trace {
    /// The definitions that the first name means.
    pub from: Vec<Symbol>,
    /// The definitions that the second name means.
    pub to: Vec<Symbol>,
    /// Shortest paths from any of the first to any of the second.
    pub paths: Vec<CallPath>,
    /// How many shortest paths there are without the limit.
    pub total_paths: usize,
    /// If there is no path: paths to the definitions that come closest.
    pub trail_ends: Vec<CallPath>,
    /// If there is no path: calls on the trail that have the target's name and no known target.
    pub unresolved: Vec<UnresolvedCall>,
    /// If there is no path: what does call the target.
    pub target_callers: Vec<Symbol>,
    /// If the search gave up with calls left to follow: after how many steps.
    pub stopped_after: Option<usize>,
    /// What limits on work left out, which may be a shorter path.
    pub gaps: Gaps,
}

/// Definitions of which each calls the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct CallPath {
    /// From the start to the end.
    pub steps: Vec<Step>,
}

/// One definition on a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Step {
    /// The definition.
    pub symbol: Symbol,
    /// Where the step before calls it; `None` for the first.
    pub site: Option<Site>,
}

/// The shortest call paths from one name to another.
pub fn trace(
    db: &RootDatabase,
    from: &SymbolQuery,
    to: &SymbolQuery,
    options: &TraceOptions,
) -> Result<Trace, Error> {
    Ok(Trace::new(db, from.resolve(db)?, to.resolve(db)?, options))
}

impl Trace {
    fn new(db: &RootDatabase, from: Vec<Def>, to: Vec<Def>, options: &TraceOptions) -> Trace {
        let [starts, mut targets] = [&from, &to]
            .map(|defs| defs.iter().flat_map(|&def| with_members(db, def)).collect::<Vec<_>>());
        let mut seen = FxHashSet::default();
        targets.retain(|&def| seen.insert(def));
        let in_tests = [&from, &to].iter().any(|it| it.iter().all(|def| def.item(db).is_test(db)));
        let is_reached =
            |trail: &Walk<Edge>| targets.iter().any(|def| trail.distance(*def).is_some());

        let mut gaps = Gaps::default();
        let mut walk = |links: &[Edge]| {
            let (mut trail, mut work) = (Walk::new(starts.clone()), Work(WORK));
            let steps =
                |db: &RootDatabase, stop: &&Stop<Edge>| steps_from(db, stop.def, in_tests, links);
            while !is_reached(&trail) && !trail.is_over() && trail.depth() < options.max_steps {
                let steps_from = |stops: &[&Stop<Edge>]| parallel::map(db, stops, steps).collect();
                trail.advance(&mut work, &mut gaps, |_| Some(1), steps_from);
            }
            trail
        };
        let mut trail = walk(&[]);
        // A link runs nothing, so it is only ever the last step, where calls lead nowhere.
        if !is_reached(&trail) {
            let mut links = links_to(db, &to);
            links.retain(|link| trail.distance(link.from).is_some());
            if !links.is_empty() {
                trail = walk(&links);
            }
        }
        let paths = targets.iter().flat_map(|&end| paths_to(db, &trail, end, options.max_paths));
        let mut trace = Trace {
            paths: paths.take(options.max_paths).collect(),
            total_paths: trail.count_paths(&targets),
            from: uses::symbols(db, from),
            to: uses::symbols(db, to.iter().copied()),
            trail_ends: Vec::new(),
            unresolved: Vec::new(),
            target_callers: Vec::new(),
            stopped_after: None,
            gaps,
        };
        if !is_reached(&trail) {
            trace.stopped_after = if trail.is_over() { None } else { Some(trail.depth()) };
            trace.explain_miss(db, &trail, &to, options.max_paths);
        }
        trace
    }

    fn explain_miss(
        &mut self,
        db: &RootDatabase,
        trail: &Walk<Edge>,
        to: &[Def],
        max_paths: usize,
    ) {
        let Some(target) = to.first().map(|def| def.item(db)) else { return };
        let calls_of = |&def: &Def| graph::neighbours(db, def, Direction::In, Wanted::CALLS);
        let mut files = 0;
        let is_affordable = |def: &&Def| {
            let has_room = files < MAX_CALLER_FILES;
            files += hir_lite::mention_count(db, def.item(db).name);
            has_room
        };
        let asked: Vec<_> = to.iter().take_while(is_affordable).collect();
        self.gaps.add("lists of the callers of", &target.text, to.len() - asked.len());
        let calls = asked.into_iter().map(calls_of).flat_map(|calls| calls.open(&mut self.gaps));
        let callers: Vec<_> = calls.map(|edge| edge.from.item(db)).collect();
        self.target_callers =
            uses::symbols(db, callers.into_iter().map(|item| graph::named_owner(item).def()));

        let on_trail = |def: Def| {
            def.item(db).ancestors().map(|it| it.def()).find(|&it| trail.distance(it).is_some())
        };
        let mut unresolved = hir_lite::unresolved_calls(db, target.name);
        unresolved.retain(|&(caller, _)| on_trail(caller).is_some());
        let likely: Vec<_> =
            unresolved.iter().filter_map(|&(caller, _)| on_trail(caller)).collect();
        self.unresolved =
            unresolved.into_iter().map(|(def, span)| UnresolvedCall::new(db, def, span)).collect();

        let mut ends = likely;
        if ends.is_empty() {
            ends.extend(trail.ends().map(|end| end.def));
        }
        trail.sort_towards(db, target.file, &mut ends);
        ends.dedup();
        self.trail_ends =
            ends.iter().take(max_paths).flat_map(|&end| paths_to(db, trail, end, 1)).collect();
    }

    /// Whether there is a path.
    pub fn found(&self) -> bool {
        self.total_paths > 0
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        let [from, to] = [&self.from, &self.to]
            .map(|symbols| page::inline(symbols.iter().map(page::located), MAX_LEADS_SHOWN));
        Page::fit(
            max_chars,
            &self.gaps,
            self.paths.len().max(self.trail_ends.len()),
            |page, shown| {
                if self.found() {
                    let paths = page::share(shown, self.total_paths, "shortest path");
                    page.line(format_args!("# {paths} from {from} to {to}"));
                    return self.paths.iter().take(shown).for_each(|path| path.write(page));
                }
                let within =
                    self.stopped_after.map(|it| format!(" within {}", page::count(it, "call")));
                let within = within.unwrap_or_default();
                let none = page.none_or("No static call path", "The search reached no call path");
                page.line(format_args!("# {none}{within} from {from} to {to}"));
                page.paragraph("## Where the trail ends, nearest the target");
                self.trail_ends.iter().take(shown).for_each(|path| path.write(page));
                if !self.unresolved.is_empty() {
                    page.paragraph("## Unresolved calls on the trail, which may go to the target");
                    page.list(&self.unresolved, MAX_LEADS_SHOWN);
                }
                if self.target_callers.is_empty() {
                    let none = page.none_or(
                        "The target has no known caller.",
                        "The search reached no caller of the target.",
                    );
                    return page.paragraph(none);
                }
                page.paragraph("## The target's callers");
                page.list(self.target_callers.iter().map(page::located), MAX_LEADS_SHOWN);
            },
        )
    }

    /// The paths, or else the trail's ends and the target, as the source of a Mermaid flowchart.
    pub fn mermaid(&self) -> String {
        let paths = if self.found() { &self.paths } else { &self.trail_ends };
        let steps = paths.iter().flat_map(|path| &path.steps).map(|step| &step.symbol);
        let mut chart = String::from("flowchart TD\n");
        let mut nodes: Vec<&Symbol> = Vec::new();
        for symbol in steps.chain(self.to.first().filter(|_| !self.found())) {
            if !nodes.contains(&symbol) {
                let (title, path) = (page::title(symbol), &symbol.location.path);
                let (title, path, line) =
                    (mermaid_text(&title), mermaid_text(path), symbol.location.line);
                _ = writeln!(chart, "    n{}[\"{title}<br/>{path}:{line}\"]", nodes.len());
                nodes.push(symbol);
            }
        }
        let id = |step: &Step| nodes.iter().position(|&it| *it == step.symbol).unwrap_or_default();
        for pair in paths.iter().flat_map(|path| path.steps.windows(2)) {
            let arrow = match pair[1].site.as_ref().map(|site| site.kind) {
                None | Some(UseKind::Call | UseKind::Construct) => "-->".to_owned(),
                Some(kind) => format!("-. {kind} .->"),
            };
            let line = format!("    n{} {arrow} n{}\n", id(&pair[0]), id(&pair[1]));
            if !chart.contains(&line) {
                chart.push_str(&line);
            }
        }
        if !self.gaps.is_empty() {
            let gaps = self.gaps.sentences().map(|gap| mermaid_text(&gap));
            let gaps = page::inline(gaps, page::MAX_GAPS_SHOWN);
            _ = writeln!(chart, "    gaps[\"{}<br/>{gaps}\"]", page::NOT_WHOLE);
        }
        chart
    }
}

/// Spells as a character code all that Mermaid, Markdown or HTML could read as markup.
pub(crate) fn mermaid_text(text: &str) -> String {
    // An underscore is no emphasis inside a word.
    let in_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let spell = |(at, it): (usize, char)| {
        let is_plain = it.is_alphanumeric() || " ./-".contains(it) || (it == '_' && in_word(at));
        if is_plain { it.to_string() } else { format!("#{};", u32::from(it)) }
    };
    text.char_indices().map(spell).collect()
}

impl CallPath {
    fn write(&self, page: &mut Page) {
        page.line("");
        for (step, number) in self.steps.iter().zip(1..) {
            if let Some(site) = &step.site {
                page.line(format_args!("     {site}"));
            }
            page.line(format_args!("{number}. {}", page::located(&step.symbol)));
        }
    }
}

/// The calls of a definition, along overrides and callbacks too.
fn steps_from(
    db: &dyn Db,
    def: Def,
    into_tests: bool,
    links: &[Edge],
) -> Partial<Vec<(Def, Edge)>> {
    Partial::of(|gaps| {
        let calls = calls_within(db, def, into_tests).read(gaps).iter();
        let linked = links.iter().filter(|link| link.from == def && !def.item(db).kind.is_type());
        calls.chain(linked).map(|&call| (call.to, call)).collect()
    })
}

#[base_db::query(capacity = 32_768, kept = Volume::Walks)]
fn calls_within(db: &dyn Db, def: Def, into_tests: bool) -> Partial<Vec<Edge>> {
    // Constructing a type does not run its methods.
    if def.item(db).kind.is_type() {
        return Partial::default();
    }
    Partial::of(|gaps| {
        let mut calls = graph::neighbours_within(db, def, Wanted::CALLS).open(gaps);
        calls.retain(|call| into_tests || !call.to.item(db).is_test(db));
        calls
    })
}

fn links_to(db: &dyn Db, targets: &[Def]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for &target in targets {
        let files = wiring::of(db).into_iter().flat_map(|it| it.files_reaching(db, target));
        edges.extend(files.flat_map(|&file| wiring::edges_to(db, file, target)));
    }
    edges.retain(|edge| edge.kind == hir_lite::EdgeKind::Link);
    edges
}

fn paths_to(db: &dyn Db, trail: &Walk<Edge>, end: Def, limit: usize) -> Vec<CallPath> {
    let step = |def: Def, site| Step { symbol: Symbol::new(db, def.item(db)), site };
    let path = |(start, calls): (Def, Vec<Edge>)| {
        let onward = calls.iter().map(|call| step(call.to, Some(Site::new(db, call))));
        CallPath { steps: std::iter::once(step(start, None)).chain(onward).collect() }
    };
    trail.paths(end, limit).into_iter().map(path).collect()
}
