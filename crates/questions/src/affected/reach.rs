//! From changed definitions to the tests that may run them.
//!
//! Following every call through a supertype would tie each override to every test of the family.
//! A method runs only if an instance of its type exists, so the walk goes from an override to its
//! type instead, and on to whatever uses that. The same step covers methods that are called by a
//! framework, or on a receiver whose type is not known.

use base_db::{Db, File, Format, RootDatabase};
use graph::{Direction, Wanted};
use hir_lite::kept::Volume;
use hir_lite::sketch::Expr;
use hir_lite::{Def, Edge, EdgeKind, Gaps, ItemRef, Kind, Partial};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::doubts::Doubts;
use super::namers::{self, Fit};
use super::parts::Parts;
use super::runners::ALWAYS_IMPORTED;
use super::selection::Selection;
use super::starts::{self, Starts};
use super::test_files::{TestFiles, ecosystem};
use super::{AffectedTest, leads, loading, requests};
use crate::dependents::{Dependents, Hop, Reached, link_of};
use crate::diff::Edits;
use crate::elsewhere::written_name;
use crate::subject::with_members;
use crate::{Link, UseKind, uses};

/// What starts the name of a method that syntax runs, on whatever holds an instance.
const SPECIAL_METHOD: &str = "__";

pub(crate) struct TestReach {
    pub(crate) tests: Vec<AffectedTest>,
    pub(crate) loose_ends: Vec<Def>,
    /// The files in which something changed, and nothing that changed reaches a test.
    pub(crate) untested: Vec<File>,
    /// Those of the definitions reached from which the walk gets to a test.
    pub(crate) tested: FxHashSet<Def>,
    /// All that depends on the change, the nearest first.
    pub(crate) reached: Vec<Def>,
    /// If the walk ran out of work: the test files that it did not get to.
    pub(crate) not_ruled_out: Option<Vec<String>>,
    pub(crate) gaps: Gaps,
}

pub(crate) fn reach(db: &RootDatabase, changes: &Edits, work: usize) -> TestReach {
    let (test_files, parts) = (TestFiles::new(db), Parts::new(db));
    let mut starts = Starts::of(db, changes, &test_files);
    let mut doubts = Doubts::new(db, &test_files, &parts);
    doubts.add_settings(changes);
    starts.unfollowed.iter().for_each(|path| doubts.add_unfollowed(path));

    let mut uses = Dependents::new(changes.defs.iter().copied(), work);
    starts.uses.iter().for_each(|&hop| uses.walk.add(None, hop.def, hop));
    let unused = follow(db, &mut uses, usize::MAX, &test_files);
    let reached = uses.walk.stops().iter().map(|reached| reached.def).collect();

    let is_whole = uses.walk.left_out() == 0;
    let mut loads = Dependents::new(starts::run_on_load(db, changes), work);
    starts.loads.iter().for_each(|&hop| loads.walk.add(None, hop.def, hop));
    if is_whole {
        loading::run(db, &mut loads);
    }
    doubts.add_reached(&uses.walk, &loads.walk, &unused);
    doubts.add_unrendered(changes, &uses.walk);
    doubts.add_unvisited(&uses.walk);

    // Nothing of this is known to have changed, so it only adds tests.
    for (file, cause) in doubts.exported_files() {
        let root = Def::root(file);
        let (search, defs) = match ALWAYS_IMPORTED.contains(&ecosystem(db, file)) {
            true => (&mut loads, vec![root]),
            false => (&mut uses, with_members(db, root)),
        };
        for def in defs {
            search.walk.add(None, def, Hop::to(def, Link::Loads));
            starts.causes.entry(def).or_insert_with(|| cause.to_owned());
        }
    }
    run(db, &mut uses, usize::MAX, &test_files);
    if uses.walk.left_out() == 0 {
        loading::run(db, &mut loads);
    }

    let mut selection = Selection::new(db, &test_files, &starts.causes);
    selection.add_reached(&uses, &changes.defs);
    selection.add_reached(&loads, &changes.defs);
    selection.add_doubts(&doubts.found);

    let is_whole = uses.walk.left_out() + loads.walk.left_out() == 0;
    let is_test = |def: Def| test_files.runs(db, def.item(db));
    let tested = uses.walk.leading_to(is_test);
    let mut covered = loads.walk.leading_to(is_test);
    covered.extend(uses.walk.leading_to(|def| doubts.is_cause(def.file)));
    let covered = changes.defs.iter().filter(|def| tested.contains(def) || covered.contains(def));
    let covered: FxHashSet<_> = covered.map(|def| def.file).collect();
    let untested = changes.defs.iter().map(|def| def.file).filter(|file| !covered.contains(file));
    let is_loose = |def: &Def| !def.item(db).is_test(db) && !doubts.is_cause(def.file);
    uses.gaps.take_in(&loads.gaps);
    TestReach {
        not_ruled_out: (!is_whole).then(|| selection.others()),
        tests: selection.tests,
        tested,
        loose_ends: unused.into_iter().filter(is_loose).collect(),
        untested: untested.filter(|_| is_whole).collect(),
        reached,
        gaps: uses.gaps,
    }
}

/// The test files within some links of these definitions.
pub(crate) fn nearest_tests(
    db: &RootDatabase,
    defs: Vec<Def>,
    links: usize,
    work: usize,
) -> Partial<Vec<AffectedTest>> {
    let (test_files, causes) = (TestFiles::new(db), Default::default());
    let mut uses = Dependents::new(defs.iter().copied(), work);
    follow(db, &mut uses, links, &test_files);
    let mut selection = Selection::new(db, &test_files, &causes);
    selection.add_reached(&uses, &defs);
    Partial::new(selection.tests, uses.gaps)
}

/// Returns the definitions on the way that have no use and no lead.
fn follow(
    db: &RootDatabase,
    search: &mut Dependents,
    max_distance: usize,
    test_files: &TestFiles,
) -> Vec<Def> {
    let mut unused = Vec::new();
    let mut examined = 0;
    while examined < search.walk.stops().len() {
        run(db, search, max_distance, test_files);
        unused.extend(follow_by_name(db, search, &mut examined, test_files));
    }
    unused
}

/// To render a page does not send its forms. That takes a browser, or a client that acts as one.
fn run(db: &RootDatabase, search: &mut Dependents, max_distance: usize, test_files: &TestFiles) {
    let sends_forms = test_files.may_send_forms(db);
    search.run(db, max_distance, |db, reached, gaps| {
        let is_form = |hop: &Hop| {
            hop.link == Link::Uses(UseKind::Http) && Format::is_template(hop.def.file.path(db))
        };
        let mut hops = dependents(db, reached.def, Arrival::at(reached)).read(gaps).clone();
        hops.retain(|hop| sends_forms || !is_form(hop));
        hops
    });
}

/// Templates, registries and fixtures are wired by name, so that is the one lead left from a dead
/// end. Looks at the stops after those `examined`, and returns the ones that have no lead either.
fn follow_by_name(
    db: &RootDatabase,
    Dependents { walk, gaps, .. }: &mut Dependents,
    examined: &mut usize,
    test_files: &TestFiles,
) -> Vec<Def> {
    // Once the work has run out, every test counts as affected anyway.
    let is_whole = walk.left_out() == 0;
    let mut dead_ends = Vec::new();
    for (position, stop) in walk.stops().iter().enumerate().skip(*examined) {
        let has_no_edge = stop.is_dead_end || is_whole && is_followed_by_name(db, stop, gaps);
        // The walk of what is loaded follows such a file.
        let is_loader = link_of(stop) == Link::Loads && stop.def == Def::root(stop.def.file);
        if has_no_edge && !is_loader && !test_files.runs(db, stop.def.item(db)) {
            dead_ends.push((position, stop.def.item(db)));
        }
    }
    let fresh = walk.stops().iter().enumerate().skip(*examined);
    let fresh = fresh.filter(|(_, stop)| stop.is_dead_end || link_of(stop) == Link::Start);
    let fresh: Vec<_> = fresh.map(|(position, stop)| (position, stop.def)).collect();
    *examined = walk.stops().len();

    let in_templates = leads::in_templates(db, fresh.iter().map(|&(_, def)| def));
    for (position, def) in fresh {
        let hops = in_templates.get(&def).into_iter().flatten();
        hops.for_each(|&hop| walk.add(Some(position), hop.def, hop));
    }

    let names = dead_ends.iter().map(|&(_, item)| written_name(db, item.def())).collect();
    let mentions = test_files.mentions(db, &names);
    let mut loose_ends = Vec::new();
    for (position, item) in dead_ends {
        let name = written_name(db, item.def());
        let mentions = mentions.get(name).map_or(&[][..], Vec::as_slice);
        let mut hops = leads::of_mentions(db, test_files, item, mentions).open(gaps);
        let namesakes = test_files.named_after(name).iter().copied();
        let namesakes = namesakes.filter(|&file| leads::may_mean(db, file, item));
        hops.extend(namesakes.map(|file| Hop::to(Def::root(file), Link::Mentions)));
        if Format::is_template(item.file.path(db)) {
            hops.extend(renderers_by_path(db, item.file));
        }
        let is_loose = walk.stops()[position].is_dead_end
            && hops.is_empty()
            && !in_templates.contains_key(&item.def());
        if is_loose && item.kind != Kind::File {
            loose_ends.push(item.def());
        }
        hops.into_iter().for_each(|hop| walk.add(Some(position), hop.def, hop));
    }
    loose_ends
}

/// Those that put a template's name together, or render it with a library that has no rules.
fn renderers_by_path(db: &dyn Db, template: File) -> impl Iterator<Item = Hop> {
    let namers = namers::of(db, template.path(db)).into_iter();
    namers.filter(|it| it.fit == Fit::Sure).map(|it| {
        let around = uses::definition_around(db, it.file, it.site.name.start);
        let def = around.map_or(Def::root(it.file), ItemRef::def);
        Hop { def, link: Link::Mentions, site: Some(it.site) }
    })
}

/// As much of how a walk got to a definition as decides where it goes on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
enum Arrival {
    Start,
    /// It is top-level code that only names what came before.
    Naming,
    Other,
}

impl Arrival {
    fn at(reached: &Reached) -> Arrival {
        match link_of(reached) {
            Link::Start => Arrival::Start,
            Link::Uses(UseKind::Callback | UseKind::Reference)
                if reached.def == Def::root(reached.def.file) =>
            {
                Arrival::Naming
            }
            _ => Arrival::Other,
        }
    }
}

#[base_db::query(capacity = 32_768, kept = Volume::Walks)]
fn dependents(db: &dyn Db, def: Def, arrival: Arrival) -> Partial<Vec<Hop>> {
    Partial::of(|gaps| hops_from(db, def, arrival, gaps))
}

fn hops_from(db: &dyn Db, def: Def, arrival: Arrival, gaps: &mut Gaps) -> Vec<Hop> {
    let item = def.item(db);
    let Some(parent) = item.parent() else {
        // Top-level code that only names a function does not run it when the file is loaded.
        let runs = arrival != Arrival::Naming;
        let edges = real_uses(db, def, gaps).into_iter().filter(|edge| runs || edge.kind.runs());
        return edges.map(|edge| Hop::along(db, &edge)).collect();
    };
    let edges = if item.is_definition() { real_uses(db, def, gaps) } else { Vec::new() };
    let may_be_guard =
        edges.iter().any(|it| it.kind == EdgeKind::Callback || it.from.item(db).kind == Kind::File);
    let (mut dispatched, direct): (Vec<_>, Vec<_>) =
        edges.into_iter().partition(|edge| edge.kind == EdgeKind::Override);

    let holder = match hir_lite::container(db, def) {
        Some(ty) if ty.item(db).kind.is_type() && !item.kind.is_type() => {
            let runs_unseen = direct.is_empty()
                || !is_member(item)
                || item.text.starts_with(SPECIAL_METHOD)
                || !hir_lite::overridden(db, def).is_empty()
                || !hir_lite::unresolved_calls(db, item.name).is_empty();
            // An instance that is made by reflection leaves only the calls to go by.
            if !dispatched.is_empty() && is_used_outside(db, ty, gaps) {
                dispatched.clear();
            }
            runs_unseen.then_some(ty)
        }
        _ => (parent.kind.is_callable() || parent.kind.is_value() || item.text.is_empty())
            .then(|| parent.def()),
    };
    let edges = direct.iter().chain(&dispatched).map(|edge| Hop::along(db, edge));
    let mut hops: Vec<_> = edges.chain(holder.map(|it| Hop::to(it, Link::Holds))).collect();
    if may_be_guard {
        hops.extend(requests::guarded_handlers(db, def));
    }
    hops.extend(requests::of_twin_routes(db, def, gaps));
    hops.extend(requests::of_spelled_urls(db, def));
    if arrival == Arrival::Start && is_member(item) {
        hops.extend(leads::of_unknown_receivers(db, item).open(gaps));
    }
    hops
}

/// Whether something other than the type's own code may make an instance. An import does not, nor
/// does the use of a static member.
fn is_used_outside(db: &dyn Db, ty: Def, gaps: &mut Gaps) -> bool {
    let is_inside = |from: Def| from == ty || from.item(db).ancestors().any(|it| it.def() == ty);
    let takes_member = |edge: &Edge| {
        let offset = edge.span(db).name.start;
        let phrases = Expr::root(db, edge.from.file).into_iter().flat_map(Expr::descendants);
        phrases.filter_map(Expr::receiver).any(|it| !it.is_call() && it.offset() == offset)
    };
    let may_make = |edge: &Edge| match edge.kind {
        EdgeKind::Import => false,
        EdgeKind::Reference => !takes_member(edge),
        _ => true,
    };
    real_uses(db, ty, gaps).iter().any(|edge| !is_inside(edge.from) && may_make(edge))
}

fn is_member(item: ItemRef<'_>) -> bool {
    matches!(item.kind, Kind::Method | Kind::Property)
}

/// An unused member does lead to its type, and a fixture to the fixtures that take it, but the
/// tests that name them may use neither.
fn is_followed_by_name(db: &dyn Db, reached: &Reached, gaps: &mut Gaps) -> bool {
    let (def, item) = (reached.def, reached.def.item(db));
    let is_changed_member = link_of(reached) == Link::Start && is_member(item);
    leads::may_be_fixture(db, item) && *is_only_implied(db, def, ()).read(gaps)
        || is_changed_member && real_uses(db, def, gaps).is_empty()
}

#[base_db::query(capacity = 32_768, kept = Volume::Walks)]
fn is_only_implied(db: &dyn Db, def: Def, _: ()) -> Partial<bool> {
    Partial::of(|gaps| real_uses(db, def, gaps).iter().all(|edge| edge.kind == EdgeKind::Implied))
}

/// An import only passes a name on, unless a test does it: that test fails with the name. A link
/// stays what it was, whatever becomes of the code behind it, unless it is followed.
fn real_uses(db: &dyn Db, def: Def, gaps: &mut Gaps) -> Vec<Edge> {
    let mut edges = graph::neighbours(db, def, Direction::In, Wanted::USES).open(gaps);
    edges.retain(|edge| match edge.kind {
        EdgeKind::Import => hir_lite::is_test_file(db, edge.from.file),
        EdgeKind::Link => requests::is_redirect(db, edge),
        _ => true,
    });
    edges
}
